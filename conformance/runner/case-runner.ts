import { keyOf, type TestCase, type Trace } from "../core/case-kind.js";
import type { Profile } from "../core/profile.js";
import { type Requirement, type Terms, unclaimed } from "../core/requirement.js";
import type { AdapterPool } from "../protocol/adapter-pool.js";
import type { Claims } from "../protocol/claims.js";
import { blame, type CaseRun, type Rules, type Trial, timedOut } from "./blame.js";

/** A fault that shows by chance looks like that of a feature for six rounds at most once in 1,024 times. */
const ROUNDS = 6;
const ROUNDS_FOR_A_HANG = 2;
/** Enough for the cases that a slow adapter gets through. Keeping more traces costs a fast one more than it saves. */
const MOST_PASSES_KEPT = 500;
const LONGEST_KEY_KEPT = 2000;

interface Conditions {
  timeout?: number;
  claims?: Claims;
  /** See `blame`. */
  rounds?: number;
}

/** Runs the cases of one profile, on whichever pool is free. */
export class CaseRunner {
  /** How many waits have run to the full time-out. */
  timeouts = 0;
  readonly #rules: Rules;
  /** The requirements that a full time-out has broken, and those of them for which it did so in their own cases. */
  readonly #stalling = new Set<Requirement>();
  readonly #stallingOwn = new Set<Requirement>();
  readonly #passes = new Map<string, Trace>();

  constructor(
    readonly profile: Profile,
    readonly terms: Terms,
  ) {
    const inForce = profile.requirements.filter((each) => unclaimed(each, terms.claims).length === 0);
    this.#rules = { inForce, answersForCrashes: profile.answersForCrashes };
  }

  /** Like `search`, but a small case that has passed is not sent again: every judge has seen its trace. */
  async searchOnce(pool: AdapterPool, underTest: Requirement, testCase: TestCase): Promise<Trial> {
    const key = keyOf(testCase);
    const trace = this.#passes.get(key);
    if (trace) return { testCase, trace, broken: new Map() };
    const trial = await this.search(pool, underTest, testCase);
    const repeatable = !testCase.kind.dependsOnTiming?.(testCase.data);
    const room = key.length <= LONGEST_KEY_KEPT && this.#passes.size < MOST_PASSES_KEPT;
    if (trial.broken.size === 0 && repeatable && room) this.#passes.set(key, trial.trace);
    return trial;
  }

  /**
   * Runs a case in search of a new failure. Once a time-out has broken one requirement, meeting that fault
   * again in the cases of others costs only a brief wait. Any other time-out is waited out in full.
   */
  async search(
    pool: AdapterPool,
    underTest: Requirement,
    testCase: TestCase,
    claims?: Claims,
  ): Promise<Trial> {
    if (this.#stalling.size > 0 && !testCase.kind.patience) {
      const hasty = await this.try(pool, underTest, testCase, { claims, timeout: pool.briefTimeout });
      const nothingNew = [...hasty.broken.keys()].every((broken) =>
        (broken === underTest ? this.#stallingOwn : this.#stalling).has(broken),
      );
      if (!timedOut(hasty) || (hasty.broken.size > 0 && nothingNew)) return hasty;
    }
    const trial = await this.try(pool, underTest, testCase, { claims });
    if (!timedOut(trial)) return trial;
    this.timeouts++;
    for (const broken of trial.broken.keys()) this.#stalling.add(broken);
    if (trial.broken.has(underTest)) this.#stallingOwn.add(underTest);
    return trial;
  }

  /** Runs a case, and whatever else it takes to place the blame. */
  async try(
    pool: AdapterPool,
    underTest: Requirement,
    testCase: TestCase,
    conditions: Conditions = {},
  ): Promise<Trial> {
    const runs: [CaseRun, ...CaseRun[]] = [await this.#run(pool, testCase, conditions)];
    const { rounds = roundsFor(runs[0]) } = conditions;
    for (;;) {
      const verdict = blame(this.#rules, underTest, runs, rounds);
      if (!("needs" in verdict)) return verdict;
      runs.push(await this.#run(pool, verdict.needs, conditions));
    }
  }

  async #run(
    pool: AdapterPool,
    testCase: TestCase,
    { timeout = pool.timeout, claims = this.terms.claims }: Conditions,
  ): Promise<CaseRun> {
    const { kind, data } = testCase;
    pool.begin(claims, timeout * (kind.patience ?? 1));
    const trace = await kind.run(data, pool);
    // This also catches a breakdown just after the last reply, which no wait was left to see.
    const late = await pool.sweep();
    trace.breakdown ??= late;
    return { testCase, trace };
  }
}

/** The longer a failure takes to repeat, the fewer rounds it gets. */
function roundsFor(run: CaseRun): number {
  if (run.testCase.kind.patience) return 1;
  return timedOut(run) ? ROUNDS_FOR_A_HANG : ROUNDS;
}
