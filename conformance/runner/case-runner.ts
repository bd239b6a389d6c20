import { setTimeout } from "node:timers/promises";
import { type Mismatch, mismatchOf, type TestCase, type Trace } from "../core/case-kind.js";
import type { Terms } from "../core/requirement.js";
import type { AdapterPool } from "../protocol/adapter-pool.js";

/** A silence is unusual if it is this many times the longest that ended in an answer, and no shorter than `leastMs`. */
const UNUSUAL = { factor: 3, leastMs: 200 };
/** Stderr is a pipe of its own, so what was written just before an answer can arrive just after it. */
const LOG_DELAY_MS = 2;

/** One run of a case. */
export interface Trial {
  testCase: TestCase;
  trace: Trace;
  /** What the adapter wrote to stderr meanwhile. */
  log: string;
  ms: number;
}

export interface Failure extends Trial {
  trace: Trace & { mismatch: Mismatch };
}

export function failed(trial: Trial): trial is Failure {
  return trial.trace.mismatch !== undefined;
}

export function timedOut({ trace }: Trial): boolean {
  return trace.stalled === true || trace.breakdown?.kind === "timeout";
}

/** Runs the cases of one profile, on whichever pool is free. */
export class CaseRunner {
  #longestSilence = 0;
  #hasLogged = false;

  /** `terms` loses the claims that have been disproved. */
  constructor(public terms: Terms) {}

  /** How long a silence must last to look like a hang, going by this adapter's answers so far. */
  unusualSilence(timeoutFactor = 1): number {
    return Math.ceil(Math.max(UNUSUAL.leastMs, UNUSUAL.factor * this.#longestSilence * timeoutFactor));
  }

  /** A `brief` run takes an unusual silence for a time-out. No verdict rests on one. */
  async run(pool: AdapterPool, testCase: TestCase, { brief = false } = {}): Promise<Trial> {
    const { kind, data } = testCase;
    const timeoutFactor = kind.timeoutFactor?.(data) ?? 1;
    const started = performance.now();
    pool.begin(
      this.terms.claims,
      Math.min(
        Math.ceil(pool.timeout * timeoutFactor),
        brief ? this.unusualSilence(timeoutFactor) : Infinity,
      ),
    );
    const trace = await kind.run(data, pool);
    // This also catches a breakdown just after the last reply, which no wait was left to see.
    const late = await pool.sweep();
    trace.breakdown ??= late;
    trace.mismatch = mismatchOf(trace);

    const { traffic } = pool;
    this.#longestSilence = Math.max(this.#longestSilence, traffic.longestSilence / timeoutFactor);
    this.#hasLogged ||= traffic.log !== "";
    if (trace.mismatch && this.#hasLogged) await setTimeout(LOG_DELAY_MS);
    return {
      testCase,
      trace,
      log: traffic.log || (trace.breakdown?.stderr ?? ""),
      ms: performance.now() - started,
    };
  }
}
