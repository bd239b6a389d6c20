import {
  type GraphState,
  hasFailed,
  inFlight,
  inputsOf,
  type Reply,
  type StepState,
  stepOf,
  unmetDependencies,
} from "../../../src/model/graph.js";
import { follow, referenceIn } from "../../../src/model/graph-references.js";
import type { Coverage } from "../../core/case-kind.js";
import { isValid } from "../../generators/validity.js";
import type { Json } from "../../protocol/messages.js";
import { roughly, shapeSituations } from "../nodes/situations.js";
import { type Prediction, predict } from "./prediction.js";
import type { Script, ScriptedStep } from "./script.js";

type Moment = Prediction["moments"][number];

/** A larger graph is described by its shape alone, since a prediction takes time that grows with the square. */
const LARGEST_PREDICTED = 30;
/** In messages. */
const COSTS = { start: 1, reply: 2, cancel: 1, kill: 40, result: 1, settle: 30 };

export function coverage(data: Script): Coverage {
  const { nodes, settle } = data;
  const shape = shapeSituations(nodes);
  if (!isValid(nodes)) return { situations: shape, cost: 1 };
  if (nodes.length > LARGEST_PREDICTED) return { situations: shape, cost: 2 * nodes.length };

  const { moments, last } = predict(data);
  const instant = new Set(nodes.filter(({ pace }) => pace).map(({ id }) => id));
  const costs = moments.map(({ event }) =>
    event.type === "reply" && instant.has(event.id) ? 0 : COSTS[event.type],
  );
  return {
    situations: [
      ...shape,
      ...moments.flatMap(situationsAt),
      ...orderedPairs(moments.flatMap(rulesAt)),
      ...missingPaths(last),
      ...(settle ? ["settle"] : []),
    ],
    cost: costs.reduce((sum, cost) => sum + cost, settle ? COSTS.settle : 0),
  };
}

/** The rules that come into play at a moment, besides those of a plain start and a plain output. */
function rulesAt({ state, event }: Moment): string[] {
  if (event.type !== "start" && event.type !== "reply") return event.type === "result" ? [] : [event.type];
  const answered = stepOf(state, event.id) as StepState;
  const { step, starts } = answered;
  const rules =
    event.type === "start"
      ? [step.always && "an always step", state.resumes && "a resumed run", state.run.targets && "targets"]
      : [
          !("output" in event.reply) &&
            `${replyName(answered, event.reply)}${step.always ? " of an always step" : ""}`,
          "output" in event.reply && starts > 1 && "an output at a further attempt",
          waitsForSlot(state) && "a step waiting for a slot",
        ];
  return rules.filter((rule) => typeof rule === "string");
}

/** One rule can undo what another has done, so each that follows another is a situation. */
function orderedPairs(rules: string[]): string[] {
  return rules.flatMap((rule, place) =>
    [...new Set(rules.slice(0, place))].map((earlier) => `${earlier}, then ${rule}`),
  );
}

function replyName({ step, starts }: StepState, reply: Reply): string {
  if (!("error" in reply)) return `${Object.keys(reply)}`;
  if (starts < (step.attempts ?? 1)) return "error with attempts left";
  return `${step.allow_failure ? "allowed" : "last"} error`;
}

function waitsForSlot(state: GraphState): boolean {
  return state.steps.some((step) => step.status === "waiting" && unmetDependencies(state, step).length === 0);
}

function situationsAt({ state, event }: Moment): string[] {
  const context = [
    state.resumes && `resuming ${state.resumes}`,
    state.cancelled && "cancelled",
    hasFailed(state) && "after a failure",
    state.run.targets && "with targets",
  ].filter(Boolean);
  const inContext = (situation: string): string => [...context, situation].join(", ");
  if (event.type !== "start" && event.type !== "reply") {
    const statuses = new Set(state.steps.map(({ status, kept, starts }) => `${status} ${kept} ${starts}`));
    return [inContext(`${event.type} with ${[...statuses].sort()}`)];
  }
  const step = stepOf(state, event.id) as StepState;
  return event.type === "start"
    ? [...atStart(state, step).map(inContext), ...inputSituations(state, step)]
    : [
        ...atReply(state, step, event.reply).map(inContext),
        ...("output" in event.reply ? [`output ${kindOf(event.reply.output)}`] : []),
      ];
}

function atStart(state: GraphState, { step, starts, dependencies }: StepState): string[] {
  const statuses = new Set(dependencies.map((position) => state.steps[position]?.status));
  return [`start ${starts + 1}${step.always ? " of an always step" : ""} after ${[...statuses].sort()}`];
}

function atReply(state: GraphState, answered: StepState, reply: Reply): string[] {
  const { step, starts, dependents } = answered;
  const what = `${replyName(answered, reply)} at attempt ${starts}`;
  const busy = inFlight(state).length;
  const forDependent = (position: number): string => {
    const dependent = state.steps[position] as StepState;
    const { depends_on, always } = dependent.step;
    const place = `dependency ${roughly(depends_on.indexOf(step.id) + 1)} of ${roughly(depends_on.length)}`;
    const unmet = roughly(unmetDependencies(state, dependent).length);
    return `${what} of ${place}, ${unmet} unmet, for a ${dependent.status}${always ? " always" : ""} step`;
  };
  return [
    `${what}, ${(step as ScriptedStep).pace ?? "alone"}`,
    `${what} with ${roughly(busy)} in flight${waitsForSlot(state) ? " and a step waiting for a slot" : ""}`,
    ...dependents.map(forDependent),
  ];
}

function sourceOf(state: GraphState, name: string): Json | undefined {
  return name === "input" ? state.run.input : stepOf(state, name)?.output;
}

function inputSituations(state: GraphState, { step, starts }: StepState): string[] {
  return Object.values(step.input_map ?? {}).flatMap((value) => {
    const reference = referenceIn(value);
    if (!reference) return `literal ${kindOf(value)}`;
    const { source, path } = reference;
    const relation =
      source === "input" ? "the input" : step.depends_on.includes(source) ? "a direct" : "an indirect";
    return [
      `reference to ${relation}${stepOf(state, source)?.starts === 0 ? " kept" : ""}, ${roughly(path.length)} deep, attempt ${starts + 1}`,
      `${typeOf(follow(sourceOf(state, source), path))} through a ${path.length > 0 ? "path" : "bare reference"}`,
      ...path.map(
        (part, at) =>
          `part ${part.replace(/[1-9]/g, "1")} of ${typeOf(follow(sourceOf(state, source), path.slice(0, at)))}`,
      ),
    ];
  });
}

function missingPaths(state: GraphState): string[] {
  return state.steps.flatMap(({ step, status, starts, dependents }) => {
    const resolved = status === "error" && starts === 0 ? inputsOf(state, step) : undefined;
    const reference = resolved && "missing" in resolved ? referenceIn(resolved.missing) : undefined;
    if (!reference) return [];
    const parent = follow(sourceOf(state, reference.source), reference.path.slice(0, -1));
    return [
      `missing path with ${roughly(dependents.length)} dependents${step.allow_failure ? ", allowed" : ""}`,
      `missing part ${reference.path.at(-1)} of ${typeOf(parent)}`,
    ];
  });
}

/** A value's type, or the value itself if it could pass for missing. */
function typeOf(value: Json | undefined): string {
  if (!value) return JSON.stringify(value) ?? "nothing";
  if (typeof value !== "object") return `a ${typeof value}`;
  if (Object.keys(value).length === 0) return JSON.stringify(value);
  return Array.isArray(value) ? "an array" : "an object";
}

/** Enough of a value to tell those apart that an implementation might treat differently. */
function kindOf(value: Json | undefined): string {
  const type = typeOf(value);
  if (type === "an object") return `an object with ${Object.keys(value as object)[0]}`;
  return type === "a string" ? `text like ${`${value}`.slice(0, 5).replace(/\d+/g, "0")}` : type;
}
