import { createHash, randomInt } from "node:crypto";
import { UsageError } from "../../text/usage-error.js";
import type { Profile } from "../core/profile.js";
import type { Report, RequirementResult } from "../core/report.js";
import { profileOf, type Requirement } from "../core/requirement.js";
import { VERSION } from "../core/version.js";
import { AdapterPool, type PoolOptions } from "../protocol/adapter-pool.js";
import { type Introduction, meet } from "../protocol/hello.js";
import type { Launch } from "../protocol/peer.js";
import type { Session } from "../protocol/session.js";
import { Budget, type Phase, Stopped } from "./budget.js";
import { CaseQueue } from "./case-queue.js";
import { DEFAULT_RUNS, DEFAULT_SETTLE, DEFAULT_TIMEOUT, THOROUGH_RUNS } from "./defaults.js";
import { GivingUp } from "./giving-up.js";
import { defaultLanes, openLanes } from "./lanes.js";
import type { SuiteOptions } from "./options.js";
import { ProfileCheck, type Run } from "./profile-check.js";
import { Progress } from "./progress.js";
import { skippedRow } from "./rows.js";
import { Scheduler } from "./scheduler.js";
import { select } from "./select.js";

/** Runs the suite on an adapter, and gives the report. */
export async function runSuite(
  profiles: readonly Profile[],
  launch: Launch,
  options: SuiteOptions,
): Promise<Report> {
  const { startedAt = performance.now(), budget: seconds = Infinity, signal } = options;
  const budget = new Budget(startedAt, seconds * 1000, signal);
  try {
    return await runWithin(budget, profiles, launch, options);
  } catch (error) {
    throw error instanceof Stopped ? new UsageError(`${error.message} before the adapter's hello`) : error;
  } finally {
    budget.release();
  }
}

async function runWithin(
  budget: Budget,
  profiles: readonly Profile[],
  launch: Launch,
  options: SuiteOptions,
): Promise<Report> {
  const {
    seed = randomInt(1_000_000),
    thorough = false,
    runs = thorough ? THOROUGH_RUNS : DEFAULT_RUNS,
  } = options;
  const { timeout = DEFAULT_TIMEOUT, settle = DEFAULT_SETTLE, saved = [], graph, shard, replay } = options;
  const requirements = profiles.flatMap((profile) => profile.requirements);
  const run: Run = {
    settings: {
      seed,
      runs,
      thorough,
      saved,
      graph,
      replay,
      generatedOnly: options.generatedOnly,
      frugal: options.budget !== undefined,
    },
    queueOf: options.queueOf ?? ((...given) => new CaseQueue(...given)),
    selection: select(requirements, options, shard),
    again: (ids) => options.again(ids, seed),
    givingUp: new GivingUp(),
    known: options.known,
    refines: options.shrink !== false && !replay,
    onFinding: options.onFinding,
  };

  let requests = 0;
  const callbacks = profiles.flatMap((profile) => profile.callbacks ?? []);
  const sessions = { timeout, callbacks, wiretap: options.wiretap, onRequest: () => void requests++ };
  const introduction = await meet(launch, profiles, { ...sessions, signal: budget.search.signal });
  const { claims, limits = {} } = introduction;
  const adapter = describe(introduction);
  // The lines of a wiretap do not say whose they are, so it listens to one lane unless more are asked for.
  const lanes =
    options.jobs || options.wiretap
      ? openLanes(requirements, options.jobs ?? 1)
      : defaultLanes(requirements, claims);

  /** Does the work of one phase on pools of its own, so that no case which was stopped leaves anything behind. */
  async function inPhase(
    { signal }: Phase,
    work: (pools: AdapterPool[]) => Promise<void>,
    first?: Session,
  ): Promise<void> {
    const shared: PoolOptions = { ...sessions, limits, settle, signal, pools: lanes.length };
    const pools = lanes.map((_, lane) => new AdapterPool(launch, shared, lane === 0 ? first : undefined));
    try {
      await work(pools);
    } finally {
      const graceMs = options.signal?.aborted ? 0 : budget.shrinking.end - performance.now();
      await Promise.all(pools.map((pool) => pool.close(graceMs)));
    }
  }

  const checks = new Map<string, ProfileCheck>();
  const row = (requirement: Requirement): RequirementResult | undefined => {
    const check = checks.get(profileOf(requirement));
    if (check) return check.row(requirement, (budget.search.signal.reason as Stopped | undefined)?.message);
    return run.selection.toRun.has(requirement)
      ? skippedRow(requirement, `${profileOf(requirement)} not claimed`)
      : undefined;
  };
  const progress = new Progress(requirements, checks, lanes, row, options);
  const scheduler = new Scheduler(checks, lanes, budget, (examination) => progress.onCase(examination));

  await inPhase(
    budget.search,
    (pools) => {
      options.onHello?.(adapter.implementation, seed, adapter.limits);
      for (const profile of profiles) {
        const claimed = claims.get(profile.name);
        if (claimed) checks.set(profile.name, new ProfileCheck(profile, { claims: claimed, limits }, run));
      }
      return progress.duringSearch(scheduler.search(pools));
    },
    introduction.session,
  );
  await inPhase(budget.shrinking, (pools) => progress.during(scheduler.finishRefining(pools)));
  progress.finish();

  const casesLeft = [...checks.values()].some(({ searched }) => !searched);
  return {
    report: 1,
    dagcheck: VERSION,
    seed,
    ...adapter,
    settings: {
      runs,
      thorough,
      only: [...(options.only ?? [])],
      skip: options.skip?.length ? [...options.skip] : undefined,
      graph: graph && createHash("sha256").update(JSON.stringify(graph)).digest("hex").slice(0, 16),
      budget: options.budget,
    },
    shard,
    requests,
    incomplete: casesLeft ? (options.signal?.aborted ? "interrupted" : "budget") : undefined,
    requirements: requirements.flatMap((requirement) => row(requirement) ?? []),
    problems: run.givingUp.problems,
    ms: Math.round(performance.now() - budget.started),
  };
}

function describe({ hello, claims, limits }: Introduction): Pick<Report, "implementation" | "limits"> {
  const profiles = Object.fromEntries([...claims].map(([profile, claimed]) => [profile, [...claimed]]));
  return {
    implementation: { name: hello.name, version: `${hello.version}`, profiles },
    limits: limits && ({ ...limits, ...(limits.avoid && { avoid: [...limits.avoid] }) } as Report["limits"]),
  };
}
