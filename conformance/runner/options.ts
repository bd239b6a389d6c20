import type { Report, RequirementResult } from "../core/report.js";
import type { Wiretap } from "../protocol/session.js";
import type { QueueMaker, QueueSettings } from "./case-queue.js";
import type { Finding } from "./finding.js";
import type { KnownFailures } from "./known-failures.js";
import type { Filters } from "./select.js";

export interface RunOptions extends Filters {
  /** Fixes the cases. Random by default. */
  seed?: number;
  /** Generated cases for each requirement: 100 by default, and 1,000 if `thorough`. */
  runs?: number;
  /** The wait for one message, in ms: 5,000 by default. */
  timeout?: number;
  /** Exhausts the small cases up to 4 nodes, not 3. */
  thorough?: boolean;
  /** Bounds the whole run, in seconds. */
  budget?: number;
  /** How long a silence must last, in ms, to show that no more steps will start: 100 by default. */
  settle?: number;
  /** How many processes of the adapter run cases at once. By default 1, or with `shared` one for each profile. */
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

export interface SuiteOptions
  extends RunOptions,
    Partial<Pick<QueueSettings, "saved" | "replay" | "graph" | "generatedOnly">> {
  shard?: Report["shard"];
  known?: KnownFailures;
  /** With `false`, a failure is reported as it was found. Shrinking changes no verdict. */
  shrink?: boolean;
  /** When the budget began, by `performance.now()`. */
  startedAt?: number;
  wiretap?: Wiretap;
  /** Lets many runs share the work of making and ordering their cases. */
  queueOf?: QueueMaker;
  /** The command that repeats a run of these requirements. */
  again(ids: string[], seed: number): string;
  onHello?(implementation: Report["implementation"], seed: number, limits: Report["limits"]): void;
  onCase?(progress: { id: string; cases: number; position: number; total: number }): void;
  /** Called when a case breaks a requirement, and again after each spell of shrinking it. */
  onFinding?(finding: Finding): void;
  /** Gets rows of one profile as they are decided. */
  onRows?(rows: RequirementResult[]): void;
  /** Called once, early in a run without a budget that looks like taking over a minute. */
  onLongRun?(seconds: number): void;
}
