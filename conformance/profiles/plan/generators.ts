import { awkwardText, awkwardValue, LONG_TEXT, TEXTS, VALUES } from "../../graphs/awkward.js";
import type { Dice } from "../../graphs/dice.js";
import { acyclicGraphs, subsets } from "../../graphs/exhaustive.js";
import { chain, named, plainName } from "../../graphs/shapes.js";
import type { Json, Node } from "../../protocol/messages.js";
import { failingIds, renamed } from "../node-profile.js";
import type { PlanCase } from "./execution.js";
import { outcomes, type ScriptedStep, withoutOpenReferences } from "./oracle.js";
import { ERRORS, JSON_TEXTS, NEAR_ERRORS, NOT_JSON } from "./outputs.js";

const ARGUMENT_NAMES = ["x", "y", "z", "w"];
const OTHER_NAMES = ["p", "q", "id", "tool", "constructor", "a b", "", "$a"];

export function barePlan(nodes: Node[], failing: string[] = []): PlanCase {
  const failed = new Set(failing);
  return {
    nodes: nodes.map(({ id, depends_on }, position) => ({
      id,
      depends_on,
      tool: `t${position + 1}`,
      arguments: {},
      output: failed.has(id) ? `error: ${position + 1}` : `out${position + 1}`,
    })),
  };
}

/** A change to a plan that brings in one feature. */
export type Feature = (dice: Dice, steps: ScriptedStep[]) => ScriptedStep[];

function eachStep(
  change: (dice: Dice, step: ScriptedStep, steps: ScriptedStep[]) => Partial<ScriptedStep>,
): Feature {
  return (dice, steps) => steps.map((step) => ({ ...step, ...change(dice, step, steps) }));
}

export function featuring(dice: Dice, { nodes }: PlanCase, ...features: Feature[]): PlanCase {
  const steps = features.reduce((all, feature) => feature(dice, all), nodes);
  return { nodes: withoutOpenReferences(steps) };
}

function adding(step: ScriptedStep, names: string[], value: () => Json): Partial<ScriptedStep> {
  return { arguments: { ...step.arguments, ...Object.fromEntries(names.map((name) => [name, value()])) } };
}

export const failures: Feature = (dice, steps) => {
  const failing = failingIds(dice, steps);
  return steps.map((step) =>
    failing.includes(step.id) ? { ...step, output: `error: ${step.tool} failed` } : step,
  );
};

export const references: Feature = eachStep((dice, step) =>
  step.depends_on.length === 0
    ? {}
    : adding(step, dice.some(ARGUMENT_NAMES, dice.int(1, 3)), () => `$${dice.pick(step.depends_on)}`),
);

/** References to any step. Those that turn out to be open are dropped. */
export const anyReferences: Feature = eachStep((dice, step, steps) =>
  adding(step, dice.some(ARGUMENT_NAMES, dice.int(1, 3)), () => `$${dice.pick(steps).id}`),
);

export const awkwardOutputs: Feature = eachStep((dice) => ({
  output: dice.pick([
    () => dice.pick(JSON_TEXTS),
    () => dice.pick(NOT_JSON),
    () => JSON.stringify(awkwardValue(dice)),
    () => (dice.chance(0.5) ? awkwardText(dice) : dice.pick(NOT_JSON)),
  ])(),
}));

export const errorLikeOutputs: Feature = eachStep((dice) => ({
  output: dice.pick(dice.chance(0.75) ? NEAR_ERRORS : ERRORS),
}));

export const referenceLikeOutputs: Feature = eachStep((dice, _, steps) => {
  const text = `$${dice.pick(steps).id}`;
  return dice.chance(0.5)
    ? {}
    : {
        output: dice.pick([
          text,
          text,
          "$& $1 $$ \\1",
          JSON.stringify(text),
          JSON.stringify({ x: text }),
          `["${text}"]`,
        ]),
      };
});

export const literals: Feature = eachStep((dice, step, steps) =>
  adding(step, dice.some(OTHER_NAMES, dice.int(1, 3)), () => {
    const id =
      step.depends_on.length > 0 && dice.chance(0.7) ? dice.pick(step.depends_on) : dice.pick(steps).id;
    const near = [
      `$${id} `,
      ` $${id}`,
      `$${id}\n`,
      `$${id}x`,
      `$${id}.x`,
      `$${id}0`,
      // No step of this plan, but one of many before it.
      `$${plainName(steps.length)}`,
      `x $${id}`,
      `$${id} and $${id}`,
    ];
    const unlike = [
      `#${id}`,
      `@${id}`,
      `$$${id}`,
      `\${${id}}`,
      `$${id.toUpperCase()}`,
      `$ ${id}`,
      `\\$${id}`,
      id,
    ];
    return dice.pick<() => Json>([
      () => dice.pick(near),
      () => dice.pick(unlike),
      () => dice.pick(["$", "$$", "$5 off", "$ghost", "$constructor", "$__proto__", "$input", "$0"]),
      () => dice.pick<Json>([[`$${id}`], { x: `$${id}` }, { x: [{ y: `$${id}` }] }]),
      () => awkwardValue(dice),
    ])();
  }),
);

export const sharedTools: Feature = eachStep((dice) => ({
  tool: dice.pick(["t", "t", "t", "T", "web.getPage"]),
}));

/** One step with this output, and one that refers to it. */
export function passingOn(output: string): PlanCase {
  const [first, second] = barePlan(named(chain(2))).nodes as [ScriptedStep, ScriptedStep];
  return {
    nodes: [
      { ...first, output },
      { ...second, arguments: { x: `$${first.id}` } },
    ],
  };
}

/** Each text that is, or nearly is, JSON, and each awkward one. */
export function doubtfulOutputs(): PlanCase[] {
  return [
    ...new Set([...JSON_TEXTS, ...NOT_JSON, ...TEXTS]),
    JSON.stringify(VALUES),
    JSON.stringify([LONG_TEXT]),
  ].map(passingOn);
}

/** Each text that is, or nearly is, an error. */
export function doubtfulErrors(): PlanCase[] {
  return [...NEAR_ERRORS, ...ERRORS].map(passingOn);
}

/** One step with every awkward value as an argument. */
export function everyLiteral(): PlanCase {
  const args = Object.fromEntries(VALUES.map((value, at) => [`v${at}`, value]));
  return { nodes: barePlan(named(chain(1))).nodes.map((step) => ({ ...step, arguments: args })) };
}

export function renamePlan(data: PlanCase, name: (id: string) => string): PlanCase {
  const spelling = new Map<Json, string>(data.nodes.map(({ id }) => [`$${id}`, `$${name(id)}`]));
  const steps = data.nodes.map((step) => ({
    ...renamed(step, name),
    arguments: Object.fromEntries(
      Object.entries(step.arguments).map(([key, value]) => [key, spelling.get(value) ?? value]),
    ),
  }));
  return { ...data, nodes: withoutOpenReferences(steps) };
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
