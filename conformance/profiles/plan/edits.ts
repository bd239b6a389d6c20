import { isError, referencedId } from "../../../src/model/plan.js";
import { eachSimpler, smallerGraphs, smallerObjects } from "../../generators/smaller.js";
import type { Json } from "../../protocol/messages.js";
import { renamed } from "../nodes/node-profile.js";
import { withoutOpenReferences } from "./outcomes.js";
import { isPlainOutput, type PlanCase, plainOutput, type ScriptedStep, withArguments } from "./plan-case.js";

/** The same plan under other ids. References follow, and so do outputs that look like one. */
export function renamePlan(data: PlanCase, name: (id: string) => string): PlanCase {
  const spelling = new Map<Json, string>(data.nodes.map(({ id }) => [`$${id}`, `$${name(id)}`]));
  const steps = data.nodes.map((step) => ({
    ...renamed(step, name),
    arguments: Object.fromEntries(
      Object.entries(step.arguments).map(([key, value]) => [key, spelling.get(value) ?? value]),
    ),
    output: spelling.get(step.output) ?? step.output,
  }));
  return { ...data, nodes: withoutOpenReferences(steps) };
}

/** Plans with fewer steps, then with fewer edges, arguments and unusual outputs. */
export function* smallerPlans(steps: ScriptedStep[]): Generator<ScriptedStep[]> {
  for (const fewer of smallerGraphs(steps)) yield withoutLostReferences(steps, fewer);
  yield* eachSimpler(steps, function* (step) {
    const position = steps.indexOf(step);
    for (const fewer of smallerObjects(step.arguments)) yield { ...step, arguments: fewer };
    if (isError(step.output)) yield { ...step, output: plainOutput(position) };
    if (!isPlainOutput(step.output)) yield { ...step, output: plainOutput(position, isError(step.output)) };
  });
}

/** A reference that has lost its step or its edge would test something else, so it goes too. */
export function withoutLostReferences(before: ScriptedStep[], after: ScriptedStep[]): ScriptedStep[] {
  const [earlier, left] = [
    new Map(before.map((step) => [step.id, step])),
    new Set(after.map(({ id }) => id)),
  ];
  const isLost = (step: ScriptedStep, id = ""): boolean =>
    earlier.get(step.id)?.depends_on.includes(id)
      ? !step.depends_on.includes(id)
      : earlier.has(id) && !left.has(id);
  return withoutOpenReferences(
    after.map((step) => withArguments(step, (_, value) => !isLost(step, referencedId(value)))),
  );
}
