// The situations of a run: those that a requirement needs, and many more that only steer the order of the cases.
import {
  type GraphState,
  hasFailed,
  inFlight,
  type Reply,
  type StepState,
  stepOf,
  unmetDependencies,
} from "../../../../src/model/graph.js";
import { follow, referenceIn } from "../../../../src/model/graph-references.js";
import type { Json } from "../../../protocol/messages.js";
import { roughly } from "../../nodes/situations.js";
import { FEATURES, marksOf } from "../features/index.js";
import { type GraphRequirement, testOf } from "../requirement.js";
import { REQUIREMENTS } from "../requirements.js";
import { above, below, type Moment, type RunRecord, waitsForSlot } from "../run-record.js";
import type { ScriptedStep } from "../script.js";

export const RUN_REQUIREMENTS: GraphRequirement[] = [
  ...REQUIREMENTS,
  ...Object.values(FEATURES).flatMap(({ requirements = [] }) => requirements),
];

export function essentialSituations(run: RunRecord): string[] {
  const met: string[] = [];
  for (const { needs = [], situations } of RUN_REQUIREMENTS) {
    if (!needs.every((claim) => run.first.claims.has(claim))) continue;
    for (const [name, situation] of Object.entries(situations)) if (testOf(situation)(run)) met.push(name);
  }
  return met;
}

export function otherSituations({ moments, last }: RunRecord): string[] {
  const fates = last.steps
    .filter(({ starts }) => starts === 0)
    .map((step) => `${nameOf(step)} after ${statesAbove(last, step)}`);
  return [
    ...fates,
    ...moments.flatMap(situationsAt),
    ...orderedPairs([...new Set(moments.flatMap(rulesAt))]),
  ];
}

const marks = ({ step }: StepState): string[] => marksOf(step as ScriptedStep);

function nameOf(step: StepState): string {
  const { status, passedOver, kept, starts } = step;
  return [
    passedOver ? "passed over" : status,
    ...(kept && starts === 0 ? ["kept"] : []),
    ...marks(step),
  ].join(" ");
}

function statesAbove(state: GraphState, step: StepState): string {
  return [
    ...new Set(above(state, step).map(({ status, passedOver }) => (passedOver ? "passed over" : status))),
  ]
    .sort()
    .join();
}

function replyName({ step, starts }: StepState, reply: Reply): string {
  if (!("error" in reply)) return `${Object.keys(reply)}${starts > 1 ? " at a further attempt" : ""}`;
  if (starts < (step.attempts ?? 1)) return "error with attempts left";
  return `${step.allow_failure ? "allowed" : "last"} error`;
}

/** The rules that come into play at a moment, besides those of a plain start and a plain output. */
function rulesAt({ state, event }: Moment): string[] {
  if (event.type === "result") return [];
  if (event.type !== "start" && event.type !== "reply") return [event.type];
  const step = stepOf(state, event.id) as StepState;
  if (event.type === "start")
    return [...marks(step).filter((mark) => !/\d/.test(mark)), ...(state.resumes ? ["resumed"] : [])];
  const reply = replyName(step, event.reply);
  return [...(reply === "output" ? [] : [reply]), ...(waitsForSlot(state) ? ["no slot free"] : [])];
}

/** One rule can undo what another has done, so each that follows another is a situation. */
function orderedPairs(rules: string[]): string[] {
  return rules.flatMap((rule, place) => rules.slice(0, place).map((earlier) => `${earlier}, then ${rule}`));
}

function situationsAt({ state, event }: Moment): string[] {
  const context = `${state.resumes ?? ""}${state.cancelled ? " cancelled" : ""}${hasFailed(state) ? " failed" : ""}`;
  if (event.type !== "start" && event.type !== "reply")
    return state.steps.map(
      (step) => `${event.type} with ${nameOf(step)}${step.starts > 1 ? " again" : ""}; ${context}`,
    );
  const step = stepOf(state, event.id) as StepState;
  if (event.type === "start")
    return [
      `start ${step.starts + 1} ${marks(step)} after ${statesAbove(state, step)}; ${context}`,
      ...inputSituations(state, step),
    ];

  const { reply } = event;
  const what = replyName(step, reply);
  return [
    `${what} of ${marks(step)}; ${context}`,
    `${what}, ${(step.step as ScriptedStep).pace}`,
    `${what} with ${roughly(inFlight(state).length)} in flight, ${waitsForSlot(state) ? "no" : "a"} slot free`,
    ...below(state, step).map((dependent) => {
      const { depends_on } = dependent.step;
      const place =
        depends_on.length === 1
          ? "only"
          : depends_on[0] === step.step.id
            ? "first"
            : depends_on.at(-1) === step.step.id
              ? "last"
              : "middle";
      const others = unmetDependencies(state, dependent).length > 1 ? "not last" : "last";
      return `${what} of the ${place} dependency, ${others}, of a ${dependent.status} ${dependent.step.always ? "always" : dependent.step.join ? "join" : "step"}`;
    }),
    ...("output" in reply ? [`output ${kindOf(reply.output)}`] : []),
  ];
}

function inputSituations(state: GraphState, { step, starts }: StepState): string[] {
  return Object.values(step.input_map ?? {}).flatMap((value) => {
    const reference = referenceIn(value);
    if (!reference) return `literal ${typeOf(value)}`;
    const { source, path } = reference;
    const whole = source === "input" ? state.run.input : stepOf(state, source)?.output;
    const relation =
      source === "input" ? "the input" : step.depends_on.includes(source) ? "a direct" : "an indirect";
    return [
      `reference to ${relation}${stepOf(state, source)?.starts === 0 ? " kept" : ""}${starts > 0 ? ", again" : ""}`,
      `${typeOf(follow(whole, path))} through a ${path.length > 0 ? "path" : "bare reference"}`,
      `a path of ${roughly(path.length)} parts`,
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
  return type === "a string" ? `text like ${`${value}`.slice(0, 3).replace(/\d+/g, "0")}` : type;
}
