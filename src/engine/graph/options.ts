import { inspect } from "node:util";
import { isPlainObject } from "../copy/copy.js";
import { alternatives, quote } from "../order/wording.js";
import type { StepResult } from "./results.js";

export interface RunOptions {
  /** `"eager"` (the default) starts a step once its dependencies are done; `"levels"`, once the level below is. */
  schedule?: "eager" | "levels";
  /** The most steps in flight at once. No limit by default. */
  concurrency?: number;
  /** `"continue"` (the default) skips only a failed step's dependents; `"stop"` starts nothing more. */
  onFailure?: "continue" | "stop";
  /** Ends the run at once: running steps fail with the signal's reason, and the rest are skipped. */
  signal?: AbortSignal;
  /** Runs only these steps and their direct and indirect dependencies. */
  targets?: readonly string[];
  /** The `results` of an earlier run, whole or in part. A success is kept if what it was made from is unchanged. */
  resume?: Readonly<Record<string, StepResult>>;
  /** These steps and their direct and indirect dependents keep nothing from `resume`. */
  changed?: readonly string[];
  /** Called just before each attempt at a step. If it throws or rejects, so does the run. */
  onStart?(id: string): unknown;
  /**
   * Called with the result of every step of the run, also one that never started. The step's dependents wait
   * for it, and if it throws or rejects, so does the run. A step in `changed` is first reported as skipped.
   */
  onFinish?(id: string, result: StepResult): unknown;
}

/** How one step treats failures and skips. */
export interface StepOptions {
  /** The most times that the step is started. 1 by default. */
  attempts?: number;
  /** If the step fails, its dependents run all the same, and the run can still be `ok`. */
  allowFailure?: boolean;
  /** The step runs once its dependencies have ended, even if they failed or were skipped. */
  always?: boolean;
  /** The step runs although `SKIP` took some of its dependencies, if another gave an output and none failed. */
  join?: boolean;
}

export const STEP_OPTIONS = ["attempts", "allowFailure", "always", "join"] as const;

export const RUN_OPTIONS = [
  "input",
  "schedule",
  "concurrency",
  "onFailure",
  "signal",
  "targets",
  "resume",
  "changed",
  "onStart",
  "onFinish",
] as const;

const STATUSES: readonly unknown[] = ["ok", "error", "skipped"];

export function checkOptionNames(options: object, known: readonly string[]): void {
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new TypeError(`unknown option ${quote(unknown)}${alternatives(unknown, known, "options")}`);
}

export function checkRunOptions(options: RunOptions): void {
  const { schedule = "eager", onFailure = "continue", concurrency = 1, signal } = options;
  const { targets, resume, changed = [] } = options;
  if (schedule !== "eager" && schedule !== "levels") {
    throw new RangeError(`schedule must be "eager" or "levels", not ${inspect(schedule)}`);
  }
  if (onFailure !== "continue" && onFailure !== "stop") {
    throw new RangeError(`onFailure must be "continue" or "stop", not ${inspect(onFailure)}`);
  }
  if (concurrency !== Infinity && !isCount(concurrency)) {
    throw new RangeError(`concurrency must be a whole number of 1 or more, not ${inspect(concurrency)}`);
  }
  if (signal !== undefined && typeof signal?.addEventListener !== "function") {
    throw new TypeError("signal must be an AbortSignal, such as the `signal` of an AbortController");
  }
  for (const name of ["onStart", "onFinish"] as const) {
    if (options[name] == null || typeof options[name] === "function") continue;
    throw new TypeError(`${name} must be a function, not ${inspect(options[name])}`);
  }
  if (targets !== undefined && !(isListOfIds(targets) && targets.length > 0)) {
    throw new TypeError(`targets must be an array of one or more ids, not ${inspect(targets)}`);
  }
  if (!isListOfIds(changed)) throw new TypeError(`changed must be an array of ids, not ${inspect(changed)}`);
  if (resume !== undefined) checkResume(resume);
}

function checkResume(resume: unknown): void {
  const expected = "resume must be the `results` of an earlier run";
  if (!isPlainObject(resume)) throw new TypeError(`${expected}, which is an object of results by id`);
  for (const [id, result] of Object.entries(resume)) {
    if (isPlainObject(result) && STATUSES.includes(result.status) && typeof (result.stamp ?? "") === "string")
      continue;
    throw new TypeError(`${expected}, but its entry ${quote(id)} is not a step's result`);
  }
}

export function checkStepOptions(id: string, options: StepOptions, { onFailure }: RunOptions): void {
  const { attempts = 1, always } = options;
  if (!isCount(attempts)) {
    throw new RangeError(
      `attempts of ${quote(id)} must be a whole number of 1 or more, not ${inspect(attempts)}`,
    );
  }
  for (const name of ["allowFailure", "always", "join"] as const) {
    if (options[name] === undefined || typeof options[name] === "boolean") continue;
    throw new TypeError(`${name} of ${quote(id)} must be true or false, not ${inspect(options[name])}`);
  }
  if (always && onFailure === "stop") {
    throw new RangeError(
      `${quote(id)} is to run always, but onFailure: "stop" starts nothing after a failure; remove one of them`,
    );
  }
}

function isCount(value: number): boolean {
  return Number.isInteger(value) && value >= 1;
}

function isListOfIds(value: unknown): boolean {
  return Array.isArray(value) && value.every((id) => typeof id === "string");
}
