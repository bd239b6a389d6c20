import type { Dag } from "../order/dag.js";
import type { Vertex } from "../order/edges.js";
import { alternatives, quote } from "../order/wording.js";
import type { RunOptions, StepOptions } from "./options.js";
import { failure, type StepResult, satisfies } from "./results.js";
import type { Stamps } from "./stamps.js";

/** The targets and their direct and indirect dependencies, in the stable order. */
export function stepsOfRun(dag: Dag, { targets }: RunOptions): readonly Vertex[] {
  if (!targets) return dag.order;
  const needed = new Set(targets.map((id) => stepNamed(dag, id, "target")));
  for (const step of needed) dag.dependencies.each(step, (dependency) => needed.add(dependency));
  return dag.order.filter((step) => needed.has(step));
}

export function changedSteps(dag: Dag, { changed = [] }: RunOptions): Set<Vertex> {
  return new Set(changed.map((id) => stepNamed(dag, id, "changed step")));
}

function stepNamed(dag: Dag, id: string, role: string): Vertex {
  const step = dag.vertices.get(id);
  if (step !== undefined) return step;
  throw new RangeError(`unknown ${role} ${quote(id)}${alternatives(id, dag.ids, "ids")}`);
}

export function earlierResult(id: string, { resume }: RunOptions): StepResult | undefined {
  return resume && Object.hasOwn(resume, id) ? resume[id] : undefined;
}

/** The earlier result, if it still stands. Ask for a step's dependencies first. */
export function keptResult(
  step: Vertex,
  earlier: StepResult | undefined,
  { allowFailure }: StepOptions,
  stamps: Stamps,
): StepResult | undefined {
  if (!earlier || !satisfies(earlier) || (earlier.status === "error" && !allowFailure)) return undefined;
  const stamp = stamps.keep(step, earlier.stamp ?? undefined);
  if (stamp === undefined) return undefined;
  return earlier.status === "error"
    ? failure(earlier.error, { stamp })
    : { ...earlier, status: "ok", output: earlier.output, stamp };
}
