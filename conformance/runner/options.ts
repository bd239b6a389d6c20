import type { Report, RequirementResult } from "../core/report.js";
import type { Wiretap } from "../protocol/session.js";
import type { StreamSettings } from "./case-stream.js";
import type { Finding, SavedCase } from "./finding.js";
import type { Acceptance } from "./findings.js";
import type { Filters } from "./select.js";

export interface RunOptions extends Filters {
  /** Fixes the cases. Random by default. */
  seed?: number;
  /** Scales the number of generated cases: 100 by default, and 1,000 if `thorough`. */
  runs?: number;
  /** The wait for one message, in ms: 5,000 by default. */
  timeout?: number;
  /** Exhausts the small cases up to 4 nodes, not 3. */
  thorough?: boolean;
  /** Bounds the whole run, in seconds. */
  budget?: number;
  /** How long a silence must last, in ms, to show that no more steps will start: 100 by default. */
  settle?: number;
  /** How many processes of the adapter run cases at once. The default is 1. */
  jobs?: number;
  /** Ends the run early, with a report of what has been found. */
  signal?: AbortSignal;
}

export interface StoredFiles {
  /** A file of failures that are accepted. */
  baseline?: string;
  /** Writes this run's failures to the baseline. */
  updateBaseline?: boolean;
  /** A folder of cases that run first. New counterexamples are saved there. */
  corpus?: string;
}

export interface Progress {
  profile: string;
  cases: number;
  /** How many of the requirements in force, in all profiles, have met their essential situations or failed. */
  judged: number;
  inForce: number;
}

export interface SuiteOptions
  extends RunOptions,
    Pick<StreamSettings, "shard" | "graph" | "withoutSmall" | "drawn"> {
  saved?: readonly SavedCase[];
  /** Runs the saved cases and no others. */
  replay?: boolean;
  acceptance?: Acceptance;
  /** When the budget began, by `performance.now()`. */
  startedAt?: number;
  wiretap?: Wiretap;
  /** The command that repeats a run of these requirements. */
  again(ids: string[], seed: number): string;
  onHello?(implementation: Report["implementation"], seed: number, limits: Report["limits"]): void;
  onCase?(progress: Progress): void;
  /** Called once a failure has been shrunk and blamed. */
  onFinding?(finding: Finding): void;
  /** Gets each row once: a failure as soon as it is blamed, and the others when their profile has been searched. */
  onRows?(rows: RequirementResult[]): void;
}
