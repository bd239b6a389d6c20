import type { Case } from "../workloads/case.js";

/** One timing of a case, on a list built for it, whose outcome was right. Times are in nanoseconds. */
export interface Trial {
  time: number;
  /** Through the protocol: timings of as many round trips that do no work. */
  roundTrips?: number[];
  /** The memory that the list holds, descriptions aside. */
  bytes?: number;
}

/** An implementation to measure, in a process of its own that starts when it is first needed. */
export interface Subject {
  /** Stays the same from run to run, for `--compare`. */
  id: string;
  name: string;
  via: "process" | "protocol";
  supports(action: Case["action"]["kind"]): boolean;
  warmUp(small: Case): Promise<void>;
  /** Throws a `WrongAnswer`, or a `Crash` if no answer came. */
  trial(built: Case): Promise<Trial>;
  /** Ends the process, also in the middle of a trial. */
  stop(): Promise<void>;
}

export class Crash extends Error {
  override readonly name = "Crash";
}
