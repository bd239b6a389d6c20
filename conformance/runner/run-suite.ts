import { createHash, randomInt } from "node:crypto";
import { UsageError } from "../../text/usage-error.js";
import type { Profile } from "../core/profile.js";
import type { Report, RequirementResult } from "../core/report.js";
import { profileOf, type Requirement } from "../core/requirement.js";
import { Stopped } from "../core/stopped.js";
import { withVerdict } from "../core/verdict.js";
import { VERSION } from "../core/version.js";
import { AdapterPool } from "../protocol/adapter-pool.js";
import { type Introduction, meet } from "../protocol/hello.js";
import type { Launch } from "../protocol/peer.js";
import { Budget } from "./budget.js";
import { budgetNeeded } from "./budget-needed.js";
import { DEFAULT_RUNS, DEFAULT_SETTLE, DEFAULT_TIMEOUT, THOROUGH_RUNS } from "./defaults.js";
import type { Finding, SavedCase } from "./finding.js";
import type { Progress, SuiteOptions } from "./options.js";
import { ProfileCheck, type Run } from "./profile-check.js";
import { findingRow, plainRow, rowOf } from "./rows.js";
import { replayRow, whyNotSent } from "./saved-cases.js";
import { search } from "./search.js";
import { select } from "./select.js";

export interface SuiteResult {
  report: Report;
  /** The faults behind the report's rows, of which one requirement may have several. */
  findings: Finding[];
  outcomes: Run["outcomes"];
  /** Why a saved case may not be sent. */
  unsent: Map<SavedCase, string>;
}

export async function runSuite(
  profiles: readonly Profile[],
  launch: Launch,
  options: SuiteOptions,
): Promise<SuiteResult> {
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
): Promise<SuiteResult> {
  const {
    seed = randomInt(1_000_000),
    thorough = false,
    runs = thorough ? THOROUGH_RUNS : DEFAULT_RUNS,
  } = options;
  const {
    timeout = DEFAULT_TIMEOUT,
    settle = DEFAULT_SETTLE,
    jobs = 1,
    saved = [],
    graph,
    shard,
    withoutSmall,
    drawn,
  } = options;
  const requirements = profiles.flatMap((profile) => profile.requirements);
  const selection = select(requirements, options);
  const checks = new Map<string, ProfileCheck>();
  const again = (ids: string[]): string => options.again(ids, seed);

  function row(requirement: Requirement): RequirementResult | undefined {
    if (!selection.chosen.has(requirement)) return undefined;
    const profile = profileOf(requirement);
    const check = checks.get(profile);
    if (run.replay) return (check && findingRow(check, requirement, again)) ?? replayRow(requirement, run);
    return check
      ? rowOf(check, requirement, selection, again)
      : plainRow(requirement, "skipped", `${profile} not claimed`);
  }
  const announced = new Map<string, RequirementResult["status"]>();
  function announce(some: readonly Requirement[], only?: RequirementResult["status"]): void {
    const rows = (options.onRows ? some : []).flatMap((requirement) => row(requirement) ?? []);
    const news = rows.filter(({ id, status }) => status === (only ?? status) && announced.get(id) !== status);
    for (const { id, status } of news) announced.set(id, status);
    if (news.length > 0) options.onRows?.(news);
  }

  const run: Run = {
    settings: {
      seed,
      runs,
      thorough,
      shard,
      graph,
      withoutSmall,
      drawn,
      hasBudget: options.budget !== undefined,
    },
    selection,
    budget,
    saved,
    replay: options.replay === true,
    baseline: options.acceptance,
    problems: [],
    givenUp: false,
    outcomes: new Map(),
    onFinding(finding) {
      options.onFinding?.(finding);
      announce([finding.requirement], "failed");
    },
  };

  let requests = 0;
  const callbacks = profiles.flatMap((profile) => profile.callbacks ?? []);
  const sessions = {
    timeout,
    callbacks,
    wiretap: options.wiretap,
    onRequest: () => void requests++,
    signal: budget.signal,
  };
  const introduction = await meet(launch, profiles, sessions);
  const { claims, limits = {}, session } = introduction;
  const adapter = describe(introduction);
  const pools = Array.from(
    { length: jobs },
    (_, job) =>
      new AdapterPool(launch, { ...sessions, limits, settle, pools: jobs }, job === 0 ? session : undefined),
  );

  let doubts: string[];
  try {
    options.onHello?.(adapter.implementation, seed, adapter.limits);
    for (const profile of profiles) {
      const claimed = claims.get(profile.name);
      if (claimed) checks.set(profile.name, new ProfileCheck(profile, { claims: claimed, limits }, run));
    }
    doubts = await search([...checks.values()], pools, run, (check) => {
      options.onCase?.(progressOf(check, [...checks.values()]));
      if (check.ended && jobs === 1) announce(check.profile.requirements);
    });
  } finally {
    const graceMs = options.signal?.aborted ? 0 : budget.end - performance.now();
    await Promise.all(pools.map((pool) => pool.close(graceMs)));
  }
  announce(requirements);

  const all = [...checks.values()];
  const chosenIds = [...selection.chosen].map(({ id }): string => id);
  const unsent = new Map<SavedCase, string>();
  for (const each of saved.filter(({ requirement }) => chosenIds.includes(requirement))) {
    const why = whyNotSent(each, checks.get(profileOf({ id: each.requirement })));
    if (why) unsent.set(each, why);
    // A baseline's own case is kept back only by narrower claims or limits, which the baseline reports itself.
    if (why && !each.known) doubts.push(`The saved case ${each.path} was not sent: ${why}.`);
    else if (!why && !run.outcomes.has(each) && !run.givenUp)
      doubts.push(`A saved case of ${each.path} was not reached.`);
  }
  const findings = all.flatMap((check) => check.findings.all);
  for (const { requirement, confirmed, shrunk, known } of findings) {
    if (selection.chosen.has(requirement) || known) continue;
    if (!confirmed || !shrunk)
      doubts.push(
        `A failure may be that of ${requirement.id}, which is not chosen, but that could not be made sure.`,
      );
  }

  const casesLeft = !run.givenUp && all.some(({ ended, leftOut }) => !ended || leftOut > 0);
  const incomplete = options.signal?.aborted ? "interrupted" : casesLeft ? "budget" : undefined;
  const report = withVerdict({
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
    cases: all.reduce((sum, { totals }) => sum + totals.cases, 0),
    requests,
    incomplete,
    requirements: requirements.flatMap((requirement) => row(requirement) ?? []),
    problems: run.problems,
    doubts: doubts.length > 0 ? [...new Set(doubts)] : undefined,
    ms: Math.round(performance.now() - budget.started),
  });
  if (report.verdict === "inconclusive" && incomplete === "budget")
    report.budgetNeeded = budgetNeeded(all, report, timeout);
  return { report, findings, outcomes: run.outcomes, unsent };
}

function progressOf({ profile, totals }: ProfileCheck, all: ProfileCheck[]): Progress {
  const judged = all.flatMap(({ evidence, stream }) =>
    [...evidence.accounts.keys()].map(
      (each) => stream.failed.has(each) || evidence.missing(each).length === 0,
    ),
  );
  return {
    profile: profile.name,
    cases: totals.cases,
    judged: judged.filter(Boolean).length,
    inForce: judged.length,
  };
}

function describe({ hello, claims, limits }: Introduction): Pick<Report, "implementation" | "limits"> {
  const profiles = Object.fromEntries([...claims].map(([profile, claimed]) => [profile, [...claimed]]));
  return {
    implementation: { name: hello.name, version: `${hello.version}`, profiles },
    limits: limits && ({ ...limits, ...(limits.avoid && { avoid: [...limits.avoid] }) } as Report["limits"]),
  };
}
