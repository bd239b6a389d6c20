import { isPlainObject } from "../copy/copy.js";
import { Dag, type Format } from "../order/dag.js";
import type { Vertex } from "../order/edges.js";
import { quote } from "../order/wording.js";
import { type Arguments, describeThrown, dispatch, type Tools } from "./dispatch.js";
import { parseOutput } from "./exact-json.js";
import { sandbox } from "./sandbox.js";

export interface PlanStep {
  id: string;
  tool: string;
  /** A value that is exactly `$` and a step's id stands for that step's output. */
  arguments?: Arguments;
  depends_on?: readonly string[];
}

export type PlanStepResult = { status: "ok" | "error"; output: string } | { status: "skipped"; output: null };

export interface PlanResult {
  order: string[];
  results: Record<string, PlanStepResult>;
}

const STEPS: Format = {
  part: "step",
  whole: "plan",
  id: "id",
  dependencies: "depends_on",
  optional: ["arguments"],
};

/**
 * Runs the steps one at a time in the stable order, skipping those with a dependency that is not `ok`.
 *
 * @throws {RefusalError} before any tool is called, for a duplicate id, an unknown dependency or a cycle.
 */
export async function executePlan(plan: readonly PlanStep[], tools: Tools = sandbox): Promise<PlanResult> {
  const dag = new Dag(plan, STEPS);
  const results = new Map<string, PlanStepResult>();

  async function run({ tool, arguments: given }: PlanStep): Promise<string> {
    if (!isPlainObject(given)) return dispatch(tools, tool, given ?? {});
    const args = { ...given };
    for (const [key, value] of Object.entries(given)) {
      if (typeof value !== "string" || !value.startsWith("$")) continue;
      if (!dag.vertices.has(value.slice(1))) continue;
      const source = results.get(value.slice(1));
      if (source?.status !== "ok") {
        const state = source ? `whose status is ${source.status}` : "which has not run";
        return `error: argument ${quote(key)} refers to step ${quote(value.slice(1))}, ${state}; add it to depends_on`;
      }
      args[key] = parseOutput(source.output);
    }
    return dispatch(tools, tool, args);
  }

  const isOk = (step: Vertex) => results.get(dag.id(step))?.status === "ok";
  for (const step of dag.order) {
    const id = dag.id(step);
    if (dag.dependencies.of(step).every(isOk)) {
      const output = await run(dag.node(step)).catch(asErrorOutput);
      results.set(id, { status: output.startsWith("error:") ? "error" : "ok", output });
    } else {
      results.set(id, { status: "skipped", output: null });
    }
  }
  return { order: [...results.keys()], results: Object.fromEntries(results) };
}

/** A value may exceed a limit of the runtime, such as the longest string. That fails only its step. */
function asErrorOutput(error: unknown): string {
  return `error: the step's arguments or output cannot be handled: ${describeThrown(error)}`;
}
