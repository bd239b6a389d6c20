import type { Limits } from "../../conformance/protocol/limits.js";
import type { Via } from "../results/results.js";
import type { Case } from "../workloads/case.js";
import type { Phase, Workload } from "../workloads/workload.js";

/** One timing of one phase. Times are in nanoseconds. */
export interface Timing {
  /** Left out if the system does not tell it, or if the subject mostly waited for work that was done elsewhere. */
  processor?: number;
  elapsed: number;
  /** The step in which the processor time was counted, if it was a coarse one. */
  tick?: number;
  /** The memory that a list holds, descriptions aside. */
  bytes?: number;
  /** The resident memory of an adapter's processes, if it reached a new height. */
  peakBytes?: number;
}

/** The timings of one case whose outcome was right. */
export type Trial = Partial<Record<Phase, Timing>>;

/** An implementation to measure, in a process of its own. */
export interface Subject {
  /** Stays the same from run to run, for `--compare`. A subject's tracker and runner share it. */
  id: string;
  name: string;
  via: Via;
  limits?: Limits;
  supports(workload: Workload): boolean;
  /** Starts its process if need be, and gets it ready for cases like this one. Throws as `trial` does. */
  warmUp(small: Case): Promise<void>;
  /** Throws a `WrongAnswer`, or a `Crash` if no answer came. */
  trial(built: Case): Promise<Trial>;
  /** Ends the process, also in the middle of a trial. */
  stop(): Promise<void>;
}

export class Crash extends Error {
  override readonly name = "Crash";
}

/** Nanoseconds from an arbitrary moment. */
export function now(): number {
  return 1e6 * performance.now();
}

/** The nanoseconds of processor time that this process has used. */
export function ownProcessorTime(): number {
  const { user, system } = process.cpuUsage();
  return 1000 * (user + system);
}
