import { calls, type PlanStepResult, referencedId } from "../../../src/model/plan.js";
import { isValid } from "../../generators/validity.js";
import type { JsonObject } from "../../protocol/messages.js";
import { type ScriptedStep, withArguments } from "./plan-case.js";

/** What the model does with one step. */
export type Outcome = PlanStepResult & {
  step: ScriptedStep;
  /** What its tool is called with. A skipped step has no arguments. */
  arguments: JsonObject;
  /** The step that each reference names, by argument. */
  references: Map<string, ScriptedStep>;
};

const known = new WeakMap<ScriptedStep[], Outcome[]>();

/** The steps in the model's order, or none for an invalid plan. No case is edited, so the answer is kept. */
export function outcomes(steps: ScriptedStep[]): Outcome[] {
  const all = known.get(steps) ?? (isValid(steps) ? runModel(steps) : []);
  known.set(steps, all);
  return all;
}

function runModel(steps: ScriptedStep[]): Outcome[] {
  const called = new Map<ScriptedStep, JsonObject>();
  const run = calls(steps);
  let next = run.next();
  for (; !next.done; next = run.next(next.value.step.output))
    called.set(next.value.step, next.value.arguments);

  const { order, results } = next.value;
  const byId = new Map<string | undefined, ScriptedStep>(steps.map((step) => [step.id, step]));
  return order.map((id) => {
    const step = byId.get(id) as ScriptedStep;
    const references = new Map<string, ScriptedStep>();
    for (const [name, value] of Object.entries(step.arguments)) {
      const source = byId.get(referencedId(value));
      if (source) references.set(name, source);
    }
    return { ...(results[id] as PlanStepResult), step, arguments: called.get(step) ?? {}, references };
  });
}

export function thatRun(all: Outcome[]): Outcome[] {
  return all.filter(({ status }) => status !== "skipped");
}

/** The names of the arguments that the spec leaves open, for each step that has any. */
export function openReferences(steps: ScriptedStep[]): Map<ScriptedStep, string[]> {
  const open = new Map<ScriptedStep, string[]>();
  if (steps.every((step) => Object.keys(step.arguments).length === 0)) return open;
  const ok = new Set<ScriptedStep>();
  for (const { step, status, references } of outcomes(steps)) {
    for (const [name, source] of references) {
      if (!ok.has(source) && !step.depends_on.includes(source.id))
        open.set(step, [...(open.get(step) ?? []), name]);
    }
    if (status === "ok") ok.add(step);
  }
  return open;
}

export function withoutOpenReferences(steps: ScriptedStep[]): ScriptedStep[] {
  const open = openReferences(steps);
  if (open.size === 0) return steps;
  return steps.map((step) => withArguments(step, (name) => !open.get(step)?.includes(name)));
}
