import { isHigher, prerequisites, type Task } from "../../../src/model/tracker.js";
import { quote } from "../../../text/excerpt.js";
import { listOf, type Row } from "../../core/lines.js";
import type { DrawnNode } from "../../core/report.js";
import { avoids } from "../../protocol/limits.js";
import { isRefusal } from "../../protocol/method.js";
import { historyKind } from "../histories/history-kind.js";
import { changes, type Rules } from "../histories/rules.js";
import { aspectOfBreakdown } from "./aspects.js";
import {
  allows,
  type Call,
  call,
  definesForcing,
  isClaimed,
  type Made,
  nameOf,
  refsIn,
  request,
  type State,
  sent,
  step,
} from "./calls.js";
import { FEATURES } from "./features.js";
import { type Answer, isShownAs, judge } from "./judge.js";
import { METHODS, tracker } from "./protocol.js";
import { situations } from "./situations.js";

/** Whether a call breaks one of these limits depends on the calls before it. */
const AVOIDED_BY_STATE = ["bad-moves", "repeats", "partial-cycles", "fan-out"] as const;

const writes = ({ op }: Call): boolean => ["add", "change", "retry", "link", "claim"].includes(op);

export const rules: Rules<State, Call> = {
  profile: tracker,
  call,
  methods: { new: METHODS["tracker.new"], open: METHODS["tracker.open"] },
  pipelined: true,
  view: { op: "list" },

  init: { tasks: [], names: [], refusals: 0 },
  writes,
  taskOf: (call) => (call.op === "add" ? call.name : refsIn(call)[0]),
  suits: (_, call, claims) => isClaimed(call, claims),
  allows,
  request,
  step,
  needsAnswer: (made) => made.call.op === "add" && made.before.refusals > 0 && changes(made),
  judge,
  aspectOf: aspectOfBreakdown,
  // The answer to an `add` shows the new task.
  isWatched: (made) => changes(made) && (made.call.op !== "add" || made.call.parent !== undefined),

  looksAlike: (one, other) => isShownAs(one.tasks, other.tasks),
  mayRace,
  mayRaceFreely(calls, { claims, limits }) {
    const isClaimRace = calls.every(({ op }) => op === "claim");
    const isLimited = limits.nodes || AVOIDED_BY_STATE.some((name) => avoids(limits, name));
    const mayForce = calls.some((call) => call.op === "change" && call.status !== "FAILED");
    return isClaimRace || (!isLimited && mayRace(calls) && (definesForcing(claims) || !mayForce));
  },
  sortOfRace: (calls) =>
    calls.length > 1 && calls.every(({ op }) => op === "claim") ? "races to claim" : undefined,

  features: FEATURES,
  situations,

  graph: (state) =>
    state.tasks.map((task) => ({
      id: nameOf(state, task.id),
      depends_on: prerequisites(task).map((id) => nameOf(state, id)),
    })),
  callsFor,
  *simpler(call) {
    if (call.op !== "add") return;
    if (call.priority !== undefined) yield { ...call, priority: undefined };
    // A task of the user's graph keeps its name.
    if (call.description === undefined || call.description === call.name) return;
    yield { ...call, description: undefined };
    const characters = [...call.description];
    const half = Math.floor(characters.length / 2);
    if (half === 0) return;
    for (const part of [characters.slice(0, half), characters.slice(half)])
      yield { ...call, description: part.join("") };
  },

  describe,
  draw,
};

export const histories = historyKind(rules);

/** An unknown id may come to be known. A subtask may come to be refused, and use up an id while another add picks one. */
function mayRace(calls: Call[]): boolean {
  const adds = calls.filter((call) => call.op === "add");
  const namesUnknown = calls.flatMap(refsIn).some((ref) => typeof ref === "number");
  return !namesUnknown && (adds.length < 2 || adds.every(({ parent }) => parent === undefined));
}

function callsFor(state: State): Call[] {
  const { tasks } = state;
  const name = (id: number): string => nameOf(state, id);
  const adds = tasks.map(({ id, depends_on, priority }): Call => {
    const parent = tasks.find(({ subtasks }) => subtasks.includes(id));
    const on = depends_on.filter((other) => other < id).map(name);
    return {
      op: "add",
      name: name(id),
      on,
      parent: parent && name(parent.id),
      priority: priority || undefined,
    };
  });
  const links = tasks.flatMap(({ id, depends_on }) =>
    depends_on.filter((on) => on > id).map((on): Call => ({ op: "link", task: name(id), on: name(on) })),
  );
  const isByHand = (task: Task): boolean =>
    task.status === "FAILED" ? task.failedByHand : isHigher(task.status, "READY_TO_EXECUTE");
  const moves = tasks
    .filter(isByHand)
    .map(({ id, status }): Call => ({ op: "change", task: name(id), status }));
  return [...adds, ...links, ...moves];
}

function describe(made: Made): Row {
  const call = sent(made);
  const fields =
    call.op === "add"
      ? [
          quote(call.description),
          call.depends_on.length > 0 && `on ${listOf(call.depends_on)}`,
          call.parent !== undefined && `under ${call.parent}`,
          call.priority !== undefined && `priority ${call.priority}`,
        ]
      : [
          "id" in call && `${call.id}`,
          call.op === "change" && call.status,
          call.op === "link" && `on ${call.on}`,
        ];
  const text = [call.op, ...fields].filter(Boolean).join(" ");
  return [text, made.answer === undefined ? "no answer" : answerInWords(call.op, made.answer as Answer)];
}

/** Nothing for an answer that only says "done", or that the drawing shows. */
function answerInWords(op: Call["op"], answer: Answer): string | undefined {
  if (op === "add") return isRefusal(answer) ? "refused" : `${answer.task?.id}`;
  if (op === "get") return answer.task?.status ?? "null";
  if (op === "causes") return quote(answer.causes);
  if (op === "next" || op === "claim") return `${answer.id ?? null}`;
  if (op === "list" || op === "render" || answer.changed) return undefined;
  return op === "link" && answer.cycle ? `unchanged, cycle ${quote(answer.cycle)}` : "unchanged";
}

function draw({ call, after, answer }: Made): DrawnNode[] {
  const listed = call.op === "list" ? (answer as Answer | undefined)?.tasks : undefined;
  const statuses = new Map(listed?.map(({ id, status }) => [id, status]));
  return after.tasks.map(({ id, depends_on, subtasks, status }) => ({
    id: `${id}`,
    dependsOn: depends_on.map(String),
    subtasks: subtasks.length > 0 ? subtasks.map(String) : undefined,
    expected: status,
    actual: listed && (statuses.get(id) ?? "absent"),
  }));
}
