import { inspect } from "node:util";
import type { Vertex } from "../order/vertices.js";
import { Outcomes, type StepResult } from "./outcomes.js";

export interface RunOptions {
  /** `"eager"` (the default) starts a step once its own dependencies are done; `"levels"` waits for its whole level. */
  schedule?: "eager" | "levels";
  /** The most steps in flight at once. No limit by default. */
  concurrency?: number;
  /** `"continue"` (the default) skips only a failed step's dependents; `"stop"` starts nothing more. */
  onFailure?: "continue" | "stop";
  /** Ends the run at once: running steps fail with the signal's reason, and the rest are skipped. */
  signal?: AbortSignal;
  /** Called just before a step's function is. */
  onStart?(id: string): void;
  /** Called once for every step, also for one that never started. */
  onFinish?(id: string, result: StepResult): void;
}

export interface StepContext {
  id: string;
  /** The run's signal, or one that never aborts. */
  signal: AbortSignal;
}

export interface GraphResult {
  /** Whether every step is `ok`. */
  ok: boolean;
  results: Record<string, StepResult>;
}

/** How a step is run. If `inputs` throws, the step fails without starting. */
interface Work<T, I> {
  inputs(step: Vertex<T>, outcomes: Outcomes): I;
  run(step: Vertex<T>, inputs: I, context: StepContext): unknown;
}

/** Runs `order`, in which every step comes after its dependencies. */
export async function schedule<T, I>(
  order: readonly Vertex<T>[],
  work: Work<T, I>,
  options: RunOptions,
): Promise<GraphResult> {
  checkOptions(options);
  const { concurrency = Infinity, signal = new AbortController().signal } = options;
  const outcomes = new Outcomes(order.length);
  const pending = new Int32Array(order.length);
  for (const { index, dependencies } of order) pending[index] = dependencies.length;

  // Steps join `ready` when their last dependency finishes, and are taken from `taken` up to `released`.
  const ready = order.filter(({ dependencies }) => dependencies.length === 0);
  let taken = 0;
  let released = 0;
  const started = new Uint8Array(order.length);
  let running = 0;
  const stoppedBy: string[] = [];

  // Steps only ever add to `arrived`. All else happens in the loop below, so nothing is re-entered.
  let arrived: [Vertex<T>, StepResult][] = [];
  let wake = () => {};
  const onAbort = () => wake();

  function arrive(step: Vertex<T>, result: StepResult): void {
    if (signal.aborted) return;
    if (arrived.push([step, result]) === 1) wake();
  }

  function finish(step: Vertex<T>, result: StepResult): void {
    outcomes.set(step, result);
    if (result.status === "error" && options.onFailure === "stop" && stoppedBy.length === 0) {
      stoppedBy.push(step.id);
    }
    for (const dependent of step.dependents) {
      if (--(pending[dependent.index] as number) === 0) ready.push(dependent);
    }
    options.onFinish?.(step.id, result);
  }

  function start(step: Vertex<T>): void {
    let inputs: I;
    try {
      inputs = work.inputs(step, outcomes);
    } catch (error) {
      finish(step, { status: "error", error });
      return;
    }
    options.onStart?.(step.id);
    started[step.index] = 1;
    running++;
    try {
      Promise.resolve(work.run(step, inputs, { id: step.id, signal })).then(
        (output) => arrive(step, { status: "ok", output }),
        (error: unknown) => arrive(step, { status: "error", error }),
      );
    } catch (error) {
      queueMicrotask(() => arrive(step, { status: "error", error }));
    }
  }

  function startWhatMay(): void {
    while (running < concurrency && stoppedBy.length === 0 && !signal.aborted) {
      // Once nothing runs or waits, the steps that have become ready are exactly the next level.
      if (options.schedule !== "levels" || (running === 0 && taken === released)) released = ready.length;
      if (taken === released) return;
      const step = ready[taken++] as Vertex<T>;
      if (step.dependencies.every(outcomes.isOk)) start(step);
      else finish(step, outcomes.skipped(step, stoppedBy));
    }
  }

  signal.addEventListener("abort", onAbort);
  try {
    for (startWhatMay(); running > 0 && !signal.aborted; startWhatMay()) {
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
      running -= arrived.length;
      for (const [step, result] of arrived) finish(step, result);
      arrived = [];
    }
  } finally {
    signal.removeEventListener("abort", onAbort);
  }

  // Only an abort leaves a step running.
  const cutShort = order.filter((step) => started[step.index] && !outcomes.get(step));
  for (const step of cutShort) finish(step, { status: "error", error: signal.reason });
  for (const step of order) if (!outcomes.get(step)) finish(step, outcomes.skipped(step, stoppedBy));
  return {
    ok: order.every(outcomes.isOk),
    results: Object.fromEntries(order.map((step) => [step.id, outcomes.get(step) as StepResult])),
  };
}

function checkOptions({ schedule = "eager", onFailure = "continue", concurrency = 1 }: RunOptions): void {
  if (schedule !== "eager" && schedule !== "levels") {
    throw new RangeError(`schedule must be "eager" or "levels", not ${inspect(schedule)}`);
  }
  if (onFailure !== "continue" && onFailure !== "stop") {
    throw new RangeError(`onFailure must be "continue" or "stop", not ${inspect(onFailure)}`);
  }
  if (concurrency !== Infinity && !(Number.isInteger(concurrency) && concurrency >= 1)) {
    throw new RangeError(`concurrency must be a whole number of 1 or more, not ${inspect(concurrency)}`);
  }
}
