import { copy } from "../copy/copy.js";
import { Dag, type Format } from "../order/dag.js";
import type { Vertex } from "../order/edges.js";
import { checkOptionNames, RUN_OPTIONS, type RunOptions, STEP_OPTIONS, type StepOptions } from "./options.js";
import type { Outcomes } from "./outcomes.js";
import type { GraphResult } from "./results.js";
import { Scheduler, type StepContext } from "./scheduler.js";

export interface PlannerTask {
  task_id: string;
  description: string;
  depends_on?: readonly string[];
}

/** `outputs` holds a copy of the output of each direct dependency that gave one, by id. */
export type Worker<T = PlannerTask> = (
  task: T,
  outputs: Record<string, unknown>,
  context: StepContext,
) => unknown;

/**
 * Each option of a step is a value for all tasks, or a function of the task. They are not read from the task,
 * whose other fields are the planner's own.
 */
export type TaskOptions<T = PlannerTask> = RunOptions & {
  [Name in keyof StepOptions]: StepOptions[Name] | ((task: T) => StepOptions[Name]);
};

const TASKS: Format = { part: "task", whole: "list", id: "task_id", dependencies: "depends_on" };

/** Runs a planner's tasks as `runGraph` runs steps, each through `worker`. */
export async function runTasks<T extends PlannerTask>(
  { tasks }: { tasks: readonly T[] },
  worker: Worker<T>,
  options: TaskOptions<T> = {},
): Promise<GraphResult> {
  if (typeof worker !== "function") throw new TypeError("the worker must be a function");
  if (!Array.isArray(tasks)) throw new TypeError("expected the planner's object, { tasks: [...] }");
  const dag = new Dag<T>(tasks, TASKS);
  checkOptionNames(options, [...RUN_OPTIONS, ...STEP_OPTIONS]);
  const stepOptions = tasks.map((task) => stepOptionsOf(task, options));
  return new Scheduler<Record<string, unknown>>(
    dag,
    {
      stepOptions: (task) => stepOptions[task] as StepOptions,
      ownInputs: (task) => dag.node(task),
      inputs: (task, outcomes) => outputsFor(task, dag, outcomes),
      run: (task, outputs, context) => worker(copy(dag.node(task)), outputs, context),
    },
    options,
  ).run();
}

function stepOptionsOf<T>(task: T, { attempts, allowFailure, always, join }: TaskOptions<T>): StepOptions {
  return {
    attempts: typeof attempts === "function" ? attempts(task) : attempts,
    allowFailure: typeof allowFailure === "function" ? allowFailure(task) : allowFailure,
    always: typeof always === "function" ? always(task) : always,
    join: typeof join === "function" ? join(task) : join,
  };
}

function outputsFor(task: Vertex, dag: Dag, outcomes: Outcomes): Record<string, unknown> {
  const outputs: [id: string, output: unknown][] = [];
  dag.dependencies.each(task, (dependency) => {
    const result = outcomes.get(dependency);
    if (result?.status === "ok") outputs.push([dag.id(dependency), result.output]);
  });
  return copy(Object.fromEntries(outputs));
}

/** The ids by level: 0 without dependencies, else one more than the highest dependency's. */
export function taskLevels({ tasks }: { tasks: readonly PlannerTask[] }): string[][] {
  const { ids, order, dependencies } = new Dag(tasks, TASKS);
  const levelOf = new Int32Array(ids.length);
  for (const task of order) {
    levelOf[task] = dependencies
      .of(task)
      .reduce((level, on) => Math.max(level, (levelOf[on] as number) + 1), 0);
  }
  const count = levelOf.reduce((most, level) => Math.max(most, level + 1), 0);
  const levels = Array.from({ length: count }, (): string[] => []);
  for (const [task, id] of ids.entries()) (levels[levelOf[task] as number] as string[]).push(id);
  return levels;
}
