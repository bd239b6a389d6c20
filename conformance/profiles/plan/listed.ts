// The plans that are run in full, since a draw can miss any one text.
import { LONG_TEXT, TEXTS, VALUES } from "../../generators/awkward.js";
import { acyclicGraphs, subsets } from "../../generators/exhaustive.js";
import { chain, named } from "../../generators/shapes.js";
import type { Json, Node } from "../../protocol/messages.js";
import { outcomes } from "./outcomes.js";
import { barePlan, type PlanCase } from "./plan-case.js";
import * as texts from "./texts.js";

/** Under every limit these ids are sent as they are, so a text can mention them. */
const name = (position: number): string => `s${position + 1}`;
/** With the step that reads the last of them, this many outputs fit within any `limits.nodes`. */
const OUTPUTS_IN_A_PLAN = 3;

const numbered = (values: Json[]) => Object.fromEntries(values.map((value, at) => [`x${at + 1}`, value]));

/** A plan in which each step refers to its dependencies, and the first steps give these outputs. */
export function referring(nodes: Node[], outputs: string[] = []): PlanCase {
  return {
    nodes: barePlan(nodes).nodes.map((step, position) => ({
      ...step,
      arguments: numbered(step.depends_on.map((id) => `$${id}`)),
      output: outputs[position] ?? step.output,
    })),
  };
}

/** A chain that gives these outputs, and reads each. */
export function passingOn(...outputs: string[]): PlanCase {
  return referring(named(chain(outputs.length + 1), name), outputs);
}

export function* awkwardOutputs(): Generator<PlanCase> {
  const long = [LONG_TEXT, ...[VALUES, [LONG_TEXT]].map((value) => JSON.stringify(value))];
  const left = [...new Set([...texts.JSON_TEXTS, ...texts.NOT_JSON, ...TEXTS]), ...long];
  while (left.length > 0) yield passingOn(...left.splice(0, OUTPUTS_IN_A_PLAN));
}

export function errorLikeOutputs(): PlanCase[] {
  return [...texts.NEAR_ERRORS, ...texts.ERRORS].map((output) => passingOn(output));
}

export function referenceLikeOutputs(): PlanCase[] {
  return texts.referenceLike(name(0)).map((output) => passingOn("out1", output));
}

/** Every awkward argument, after a step that is mentioned in some has succeeded, and after it has failed. */
export function* awkwardArguments(): Generator<PlanCase> {
  const id = name(0);
  const near = { ...numbered(texts.nearReferences(id)), [`$${id}`]: "a name is no reference" };
  for (const args of [near, numbered([...VALUES, ...texts.DOLLAR_TEXTS])]) {
    for (const { nodes } of [barePlan(named(chain(2), name)), barePlan(named([[], []], name), [id])])
      yield { nodes: nodes.map((step) => (step.id === id ? step : { ...step, arguments: args })) };
  }
}

/** Every DAG of up to `size` steps, with every set of failures among the steps that run. */
export function* smallPlans(size: number): Generator<PlanCase> {
  for (const nodes of acyclicGraphs(size)) {
    for (const failing of subsets(nodes.map(({ id }) => id))) {
      const data = barePlan(nodes, failing);
      if (outcomes(data.nodes).filter(({ status }) => status === "error").length === failing.length)
        yield data;
    }
  }
}
