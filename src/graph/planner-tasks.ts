import { copy } from "../copy.js";
import { stableOrder } from "../order/stable-order.js";
import { type Format, linkVertices } from "../order/vertices.js";
import { type GraphResult, type RunOptions, type StepContext, schedule } from "./schedule.js";

export interface PlannerTask {
  task_id: string;
  description: string;
  depends_on?: readonly string[];
}

/** `outputs` holds a copy of each direct dependency's output, by id. */
export type Worker<T = PlannerTask> = (
  task: T,
  outputs: Record<string, unknown>,
  context: StepContext,
) => unknown;

const TASKS: Format = { part: "task", whole: "list", id: "task_id", dependencies: "depends_on" };

/** Runs a planner's tasks as `runGraph` runs steps, each through `worker`. */
export async function runTasks<T extends PlannerTask>(
  { tasks }: { tasks: readonly T[] },
  worker: Worker<T>,
  options: RunOptions = {},
): Promise<GraphResult> {
  if (typeof worker !== "function") throw new TypeError("the worker must be a function");
  return schedule<T, Record<string, unknown>>(
    stableOrder(linkVertices(tasks, TASKS), TASKS),
    {
      inputs: ({ dependencies }, outcomes) =>
        Object.fromEntries(dependencies.map((task) => [task.id, copy(outcomes.output(task))])),
      run: ({ node }, outputs, context) => worker(copy(node), outputs, context),
    },
    options,
  );
}

/** The ids by level: 0 without dependencies, else one more than the highest dependency's. */
export function taskLevels({ tasks }: { tasks: readonly PlannerTask[] }): string[][] {
  const vertices = linkVertices(tasks, TASKS);
  const levelOf = new Int32Array(vertices.size);
  for (const { index, dependencies } of stableOrder(vertices, TASKS)) {
    levelOf[index] = dependencies.reduce(
      (level, on) => Math.max(level, (levelOf[on.index] as number) + 1),
      0,
    );
  }
  const count = levelOf.reduce((most, level) => Math.max(most, level + 1), 0);
  const levels = Array.from({ length: count }, (): string[] => []);
  for (const { id, index } of vertices.values()) (levels[levelOf[index] as number] as string[]).push(id);
  return levels;
}
