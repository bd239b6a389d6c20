import type { GraphState, StepState } from "../../../../src/model/graph.js";
import type { Terms } from "../../../core/requirement.js";
import type { Random } from "../../../generators/random.js";
import { range } from "../../../generators/shapes.js";
import type { Feature } from "../../nodes/features.js";
import type { Outlook } from "../outlook.js";
import type { GraphCapability } from "../protocol.js";
import type { GraphRequirement } from "../requirement.js";
import { FAILED, type Script, type ScriptedReply, type ScriptedStep, withSteps } from "../script.js";

/** All that the suite knows of one thing that a run can have. One line of `index.ts` brings it in. */
export interface GraphFeature extends Feature<Script> {
  /** The capability that it takes, if any. */
  needs?: GraphCapability;
  /** The features that the spec leaves open together with it. */
  excludes?: string[];
  /** The part of the usual odds with which the body has it, where it takes time. */
  rarity?: number;
  /** Brings it into a script, which has at least one step. What it leaves open is taken out afterwards. */
  add?(random: Random, data: Script, terms: Terms): Script;
  /** The script without those of its uses that the spec leaves open, or nothing if there are none. */
  withoutOpen?(data: Script, outlook: Outlook): Script | undefined;
  /** What a counterexample says of a step that has it. */
  mark?(step: ScriptedStep): string | false | undefined;
  /** Whether a mismatch in this state, at this step or one that it depends on, seems to be its doing. */
  isSuspect?(state: GraphState, near: StepState[]): unknown;
  requirements?: GraphRequirement[];
}

type Change = Partial<ScriptedStep>;

/** What a skip, an allowed failure or a retried one becomes in a script that does without it. */
export const STAND_INS = [{ output: "out" }, FAILED];
/** In a larger graph, a feature comes to about as many steps as in one of this size. */
const LARGEST_DENSE = 40;

export function anyStep(test: (step: ScriptedStep) => unknown): (data: Script) => boolean {
  return ({ nodes }) => nodes.some(test);
}

/** Changes one of these steps, and each of the others with this probability. */
export function changeSome(
  random: Random,
  data: Script,
  probability: number,
  change: (step: ScriptedStep) => Change,
  among = data.nodes,
): Script {
  const certain = random.pick(among);
  const odds = probability * Math.min(1, LARGEST_DENSE / among.length);
  const chosen = new Set(among.filter((step) => step === certain || random.chance(odds)));
  return withSteps(data, (step) => (chosen.has(step) ? change(step) : {}));
}

/** The script with each step changed for which `change` gives something, or nothing if there is none. */
export function changeAny(
  data: Script,
  change: (step: ScriptedStep) => Change | false | undefined,
): Script | undefined {
  const changes = new Map(data.nodes.map((step) => [step, change(step) || undefined]));
  return [...changes.values()].some(Boolean) ? withSteps(data, (step) => changes.get(step)) : undefined;
}

/** A step's replies with each one changed. */
export function eachReply(
  { before, reply }: ScriptedStep,
  change: (reply: ScriptedReply["reply"]) => ScriptedReply["reply"],
): Change {
  return { before: before?.map((each) => ({ ...each, reply: change(each.reply) })), reply: change(reply) };
}

export function errors(random: Random, count: number, { nodes }: Script): ScriptedReply[] {
  return range(count).map(() => ({ reply: FAILED, turn: random.int(0, nodes.length) - 0.5 }));
}

export function leavesOf({ nodes }: Script): ScriptedStep[] {
  const needed = new Set(nodes.flatMap(({ depends_on }) => depends_on));
  return nodes.filter(({ id }) => !needed.has(id));
}

/** The steps that pass a test or, if none does, all. */
export function preferably({ nodes }: Script, test: (step: ScriptedStep) => unknown): ScriptedStep[] {
  return nodes.some(test) ? nodes.filter(test) : nodes;
}
