import { z } from "zod";
import { PROTOCOLS } from "../profiles/registry.js";
import { AdapterPool } from "../protocol/adapter-pool.js";
import { meet } from "../protocol/hello.js";
import { AVOIDABLE, type Limits, limitsOf } from "../protocol/limits.js";
import type { Launch } from "../protocol/peer.js";
import { DEFAULT_SETTLE, DEFAULT_TIMEOUT } from "../runner/defaults.js";
import type { SuiteOptions } from "../runner/options.js";
import { findAvoided } from "./avoided.js";
import { findClaims } from "./claims.js";
import { type Finding, MOST_RUNS, OutOfRuns, Prober } from "./prober.js";

export const probeFile = z.object({
  probe: z.literal(1),
  profiles: z.record(z.string(), z.array(z.string())),
  limits: z.object({
    workers: z.int().min(2).optional(),
    nodes: z.int().min(4).optional(),
    avoid: z.array(z.enum(AVOIDABLE)).readonly().optional(),
  }),
});

export interface Probed {
  proposal: z.infer<typeof probeFile>;
  /** What turns the adapter's `hello` into the proposal, as the options of a check. */
  changes: Pick<Limits, "avoid" | "workers"> & { claim: string[] };
  runs: number;
}

interface ProbeOptions extends Pick<SuiteOptions, "timeout" | "settle" | "wiretap"> {
  onFinding?(finding: Finding): void;
}

/** Finds the strongest claims and the fewest limits that a few small cases bear out. */
export async function probe(launch: Launch, options: ProbeOptions = {}): Promise<Probed> {
  const { timeout = DEFAULT_TIMEOUT, settle = DEFAULT_SETTLE, wiretap, onFinding = () => {} } = options;
  const sessions = { timeout, wiretap, callbacks: PROTOCOLS.flatMap(({ callbacks = [] }) => callbacks) };
  const { claims: claimed, limits: given = {}, session } = await meet(launch, PROTOCOLS, sessions);
  const limits = { ...given };
  const claims = new Map([...claimed].map(([profile, each]) => [profile, new Set(each)]));
  const pool = new AdapterPool(launch, { ...sessions, limits, settle, pools: 1 }, session);
  const prober = new Prober(pool, claims, limits, onFinding);
  try {
    const working: string[] = [];
    for (const profile of claims.keys()) if (await findClaims(prober, profile)) working.push(profile);
    await findAvoided(prober, working);
  } catch (error) {
    if (!(error instanceof OutOfRuns)) throw error;
    const saw = `${MOST_RUNS} runs were too few to try every input. Leave out a profile, as in --claim=-${[...claims.keys()][0]}.`;
    onFinding({ conclusion: "not finished", saw });
  } finally {
    await pool.close();
  }

  const claim = PROTOCOLS.flatMap(({ name }) => {
    const [before = [], after = []] = [claimed, claims].map((all) => [...(all.get(name) ?? [])]);
    const lost = before.filter((each) => !after.includes(each));
    const gained = after.filter((each) => !before.includes(each));
    const prefix = claims.size > 1 ? `${name}:` : "";
    return [...gained.map((each) => prefix + each), ...lost.map((each) => `-${prefix}${each}`)];
  });
  const avoid = limits.avoid?.filter((name) => !given.avoid?.includes(name));
  return {
    proposal: {
      probe: 1,
      profiles: Object.fromEntries([...claims].map(([profile, each]) => [profile, [...each]])),
      limits: limitsOf({ ...limits, avoid: [...(limits.avoid ?? [])] }) ?? {},
    },
    changes: { claim, avoid, workers: limits.workers === given.workers ? undefined : limits.workers },
    runs: prober.runs,
  };
}
