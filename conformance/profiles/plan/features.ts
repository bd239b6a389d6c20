import { isError } from "../../../src/model/plan.js";
import { type Feature, type Features, nodeFeatures } from "../nodes/features.js";
import type { NodeProfile } from "../nodes/node-profile.js";
import { renamePlan } from "./edits.js";
import { outcomes, withoutOpenReferences } from "./outcomes.js";
import {
  barePlan,
  isPlainOutput,
  type PlanCase,
  plainOutput,
  plainTool,
  type ScriptedStep,
  withArguments,
} from "./plan-case.js";

export const profile: NodeProfile<PlanCase> = {
  name: "plan",
  validates: [],
  sizes: { depth: 130, width: 270, scale: 2000 },
  bare: barePlan,
  rename: renamePlan,
  tidy: (data) => ({ ...data, nodes: withoutOpenReferences(data.nodes) }),
  allowsId: () => true,
};

/** `source` is the step that an argument refers to, if it is a reference. */
function ofArguments(
  has: (source: ScriptedStep | undefined, step: ScriptedStep) => boolean,
): Feature<PlanCase> {
  return {
    isIn: ({ nodes }) =>
      outcomes(nodes).some(({ step, references }) =>
        Object.keys(step.arguments).some((name) => has(references.get(name), step)),
      ),
    without(data) {
      const sources = new Map(outcomes(data.nodes).map(({ step, references }) => [step, references]));
      const rest = (step: ScriptedStep) =>
        withArguments(step, (name) => !has(sources.get(step)?.get(name), step));
      return [{ ...data, nodes: data.nodes.map(rest) }];
    },
  };
}

function ofOutputs(
  has: (output: string) => boolean,
  instead: (position: number, output: string) => string,
): Feature<PlanCase> {
  const rest = (step: ScriptedStep, position: number): ScriptedStep =>
    has(step.output) ? { ...step, output: instead(position, step.output) } : step;
  return {
    isIn: ({ nodes }) => nodes.some(({ output }) => has(output)),
    without: (data) => [{ ...data, nodes: data.nodes.map(rest) }],
  };
}

function ofTools(has: (tools: string[]) => boolean): Feature<PlanCase> {
  return {
    isIn: ({ nodes }) => has(nodes.map(({ tool }) => tool)),
    without: (data) => [{ ...data, nodes: data.nodes.map((step, at) => ({ ...step, tool: plainTool(at) })) }],
  };
}

/** Each step depends on those that it refers to, which changes nothing about how the plan runs. */
function withDirectReferences(data: PlanCase): PlanCase {
  const sources = new Map(
    outcomes(data.nodes).map(({ step, references }) => [step, [...references.values()]]),
  );
  const direct = (step: ScriptedStep): ScriptedStep => ({
    ...step,
    depends_on: [...new Set([...step.depends_on, ...(sources.get(step) ?? []).map(({ id }) => id)])],
  });
  return { ...data, nodes: data.nodes.map(direct) };
}

const earlier = ofArguments((source, step) => !!source && !step.depends_on.includes(source.id));
const hasDollar = (output: string): boolean => output.includes("$");
const { first, last } = nodeFeatures(profile);

export const FEATURES: Features<PlanCase> = {
  ...first,
  "shared tools": ofTools((tools) => new Set(tools).size < tools.length),
  "odd tools": ofTools((tools) => !tools.every((tool) => /^t\d+$/.test(tool))),
  literals: ofArguments((source) => !source),
  "dollar outputs": ofOutputs(hasDollar, (_, output) => output.replaceAll("$", "#")),
  "earlier references": {
    ...earlier,
    without: (data) => [withDirectReferences(data), ...earlier.without(data)],
  },
  "odd inputs": ofArguments(
    (source) => !!source && !isPlainOutput(source.output) && !hasDollar(source.output),
  ),
  "odd outputs": ofOutputs(
    (output) => !isPlainOutput(output),
    (position, output) => plainOutput(position, isError(output)),
  ),
  references: ofArguments((source) => !!source),
  pauses: {
    isIn: ({ pauses, settles }) => !!(pauses || settles),
    without: ({ nodes }) => [{ nodes }],
  },
  failures: ofOutputs(isError, (position) => plainOutput(position)),
  ...last,
};
