import { copy } from "../copy/copy.js";
import { DuplicateIdError } from "../order/refusals.js";
import { alternatives, quote } from "../order/wording.js";
import { checkOptionNames, type RunOptions, STEP_OPTIONS } from "./options.js";
import type { Inputs } from "./references.js";
import type { GraphResult } from "./results.js";
import { type GraphStep, runGraph } from "./run-graph.js";

type StepFunction = GraphStep["run"];
type TaskFunction = { run(args: Inputs): AsyncIterable<unknown> }["run"];

interface NamedStep extends Omit<GraphStep, "id" | "run"> {
  name: string;
}

/** Named steps that run as a graph or one by one, and tasks that combine them. A run keeps no state here. */
export class Agent {
  readonly #steps = new Map<string, GraphStep>();
  readonly #tasks = new Map<string, TaskFunction>();

  /** Steps may be registered in any order. One without an `inputMap` is given the run's input. */
  step({ name, ...options }: NamedStep, run: StepFunction): this {
    checkNew("step", name, run, this.#steps);
    checkOptionNames(options, ["name", "dependsOn", "inputMap", ...STEP_OPTIONS]);
    this.#steps.set(name, { id: name, ...copy(options), run });
    return this;
  }

  /** A task is an async generator: it calls `executeStep` as it likes, and yields results. */
  task({ name }: { name: string }, run: TaskFunction): this {
    checkNew("task", name, run, this.#tasks);
    this.#tasks.set(name, run);
    return this;
  }

  /** Runs every step, as `runGraph` does. */
  run(input: Inputs = {}, options: RunOptions = {}): Promise<GraphResult> {
    const steps = [...this.#steps.values()].map((step) => (step.inputMap ? step : givenTheInput(step)));
    return runGraph(steps, { ...options, input: copy(input) });
  }

  /** Runs one step once on a copy of `args`, without its dependencies. Rejects if the step throws. */
  async executeStep(
    name: string,
    args: Inputs = {},
    { signal = new AbortController().signal }: Pick<RunOptions, "signal"> = {},
  ): Promise<unknown> {
    signal.throwIfAborted();
    return registered("step", name, this.#steps).run(copy(args), { id: name, signal, attempt: 1 });
  }

  /** Runs one task on a copy of `args`, and yields what it yields. */
  executeTask(name: string, args: Inputs = {}): AsyncIterable<unknown> {
    return registered("task", name, this.#tasks)(copy(args));
  }
}

function givenTheInput(step: GraphStep): GraphStep {
  return {
    ...step,
    inputMap: { input: "$input" },
    run: ({ input }, context) => step.run(input as Inputs, context),
  };
}

function checkNew(part: string, name: string, run: unknown, known: Map<string, unknown>): void {
  if (typeof name !== "string" || name === "" || typeof run !== "function") {
    throw new TypeError(`a ${part} is registered as agent.${part}({ name: "…" }, function)`);
  }
  if (known.has(name)) throw new DuplicateIdError(name, { part, whole: "agent" });
}

function registered<T>(part: string, name: string, known: Map<string, T>): T {
  const found = known.get(name);
  if (found) return found;
  throw new RangeError(`unknown ${part} ${quote(name)}${alternatives(name, [...known.keys()], `${part}s`)}`);
}
