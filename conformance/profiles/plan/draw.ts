import { isError } from "../../../src/model/plan.js";
import type { Scope } from "../../core/profile.js";
import { awkwardText, awkwardValue } from "../../generators/awkward.js";
import type { Random } from "../../generators/random.js";
import { LARGEST_DENSE, plainName } from "../../generators/shapes.js";
import type { Json, Node } from "../../protocol/messages.js";
import { failingIds } from "../nodes/draw.js";
import { withoutOpenReferences } from "./outcomes.js";
import { barePlan, type PlanCase, type ScriptedStep } from "./plan-case.js";
import * as texts from "./texts.js";

const REFERENCE_NAMES = ["x", "y", "z", "w"];
const LITERAL_NAMES = ["p", "q", "id", "tool", "constructor", "a b", "", "$a"];
/** Waiting takes time, so few cases of the body do it. */
const PAUSE_ODDS = { opening: 0.2, body: 0.02 };

type Addition = (random: Random, step: ScriptedStep, steps: ScriptedStep[]) => Partial<ScriptedStep>;

/** One to three more arguments. */
function adding(
  random: Random,
  step: ScriptedStep,
  names: string[],
  value: () => Json,
): Partial<ScriptedStep> {
  const added = random.some(names, random.int(1, 3)).map((name) => [name, value()]);
  return { arguments: { ...step.arguments, ...Object.fromEntries(added) } };
}

/** A number as people and programs write one. Only some of these are JSON. */
function numberText(random: Random): string {
  const before = random.pick(["", "", "0", "00", "+", "-", "."]);
  return `${before}${random.int(0, 99)}${random.pick(["", "", "", ".", ".0", "e1"])}`;
}

/** What a case may switch on, each as a change to one step. */
const ADDITIONS = {
  oddOutputs: (random, { output }) => ({
    output: isError(output)
      ? random.pick(texts.ERRORS)
      : random.weighted<() => string>([
          [3, () => random.pick(texts.JSON_TEXTS)],
          [3, () => random.pick(texts.NOT_JSON)],
          [2, () => JSON.stringify(awkwardValue(random))],
          [2, () => numberText(random)],
          [1, () => awkwardText(random)],
        ])(),
  }),
  nearErrors: (random, { output }) => ({
    output: random.pick(isError(output) ? texts.ERRORS : texts.NEAR_ERRORS),
  }),
  dollarOutputs: (random, { output, depends_on }, steps) =>
    isError(output)
      ? {}
      : { output: random.pick(texts.referenceLike(depends_on[0] ?? random.pick(steps).id)) },
  references: (random, step) =>
    step.depends_on.length === 0
      ? {}
      : adding(random, step, REFERENCE_NAMES, () => `$${random.pick(step.depends_on)}`),
  // Those that turn out to be open are dropped.
  anyReferences: (random, step, steps) =>
    adding(random, step, REFERENCE_NAMES, () => `$${random.pick(steps).id}`),
  literals: (random, step, steps) =>
    adding(random, step, LITERAL_NAMES, () => {
      const id = (random.chance(0.7) && step.depends_on.at(-1)) || random.pick(steps).id;
      return random.weighted<() => Json>([
        [6, () => random.pick(texts.nearReferences(id))],
        [2, () => random.pick(texts.DOLLAR_TEXTS)],
        [2, () => awkwardValue(random)],
        // No step of this plan has this id, but a step of a longer plan has had it.
        [1, () => `$${plainName(steps.length)}${id.slice(1)}`],
      ])();
    }),
  sharedTools: (random) => ({ tool: random.pick(["t0", "t0", "t0", "t0", "T0", "web.getPage"]) }),
  equalCalls: (random, _, steps) => {
    const { tool, arguments: args } = random.pick(steps);
    return { tool, arguments: args };
  },
} satisfies Record<string, Addition>;
type AdditionName = keyof typeof ADDITIONS;

/** A plan on valid nodes. Each addition goes to a part of the steps that is drawn for it. */
export function planWith(random: Random, nodes: Node[], failing: string[], names: AdditionName[]): PlanCase {
  const steps = names.reduce((all, name) => {
    const odds = random.pick([0.3, 0.6, 1]);
    return all.map((step) =>
      random.chance(odds) ? { ...step, ...ADDITIONS[name](random, step, all) } : step,
    );
  }, barePlan(nodes, failing).nodes);
  return { nodes: withoutOpenReferences(steps) };
}

export function drawPlan(random: Random, nodes: Node[], { opening }: Scope): PlanCase {
  const isSmall = nodes.length <= LARGEST_DENSE;
  const odds = opening ? 0.5 : isSmall ? random.pick([0.15, 0.3, 0.6]) : 0.15;
  const names = (Object.keys(ADDITIONS) as AdditionName[]).filter((name) =>
    random.chance(name === "references" ? 0.7 : odds),
  );
  const data = planWith(
    random,
    nodes,
    random.chance(isSmall ? 0.65 : 0.9) ? failingIds(random, nodes) : [],
    names,
  );
  if (!isSmall || !random.chance(PAUSE_ODDS[opening ? "opening" : "body"])) return data;
  return { ...data, pauses: true, ...(opening && { settles: true }) };
}
