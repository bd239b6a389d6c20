import {
  blockers,
  dependents,
  find,
  mayRefuse,
  mustRefuse,
  type Task,
  UNKNOWN,
} from "../../../src/model/board.js";
import { stableOrder } from "../../../src/model/order.js";
import { excerpt, quote } from "../../../text/excerpt.js";
import type { Row } from "../../core/lines.js";
import type { DrawnNode } from "../../core/report.js";
import type { Claims } from "../../protocol/claims.js";
import { isRefusal } from "../../protocol/method.js";
import { historyKind } from "../histories/history-kind.js";
import {
  changes,
  type Feature,
  type Call as KitCall,
  type Rules,
  repeatsDependency,
} from "../histories/rules.js";
import { judge } from "./aspects.js";
import {
  allows,
  type Call,
  call,
  isLinked,
  isWrite,
  type Made,
  moveOf,
  namesUnknown,
  request,
  type State,
  standing,
  step,
  titleOf,
} from "./calls.js";
import { type Answer, flawsIn, inWords } from "./judge.js";
import { type BoardId, board, METHODS } from "./protocol.js";
import { situations } from "./situations.js";

const calls = (move: string): Feature<State, Call> => ({
  name: `${move} calls`,
  has: (made) => moveOf(made) === move,
});
const editingAdd = (fields: (on: string[]) => object) => (call: Call) =>
  call.op === "add" ? { ...call, ...fields(call.on) } : undefined;
const withoutRepeats = editingAdd((on) => ({ on: [...new Set(on)] }));

/** Whether the call would give some task a second dependent, even if it is refused. */
function fansOut({ call, before }: Made): boolean {
  if (call.op !== "add" && call.op !== "link") return false;
  return [call.on].flat().some((on) => dependents(before.tasks, on).some(({ id }) => id !== call.id));
}

/** Whether the call would close a cycle while some other task has no dependency. */
function closesPartialCycle(made: Made): boolean {
  const isRoot = ({ id, depends_on }: Task): boolean =>
    depends_on.length === 0 && id !== rules.taskOf(made.call);
  return moveOf(made) === "cyclic link" && made.before.tasks.some(isRoot);
}

/** The first three and the last two are values of `limits.avoid`. */
const features: Feature<State, Call>[] = [
  { name: "self-loops", has: ({ call }) => call.op === "link" && call.id === call.on },
  {
    name: "repeats",
    has: ({ call, before }) => repeatsDependency(call) || isLinked(before.tasks, call),
    without: withoutRepeats,
  },
  {
    name: "unknown",
    has: ({ call }) => namesUnknown(call),
    without: editingAdd((on) => ({ on: on.filter((id) => id !== UNKNOWN) })),
  },
  { name: "repeated dependencies", has: ({ call }) => repeatsDependency(call), without: withoutRepeats },
  {
    name: "subtasks",
    has: (made) => moveOf(made) === "subtask",
    without: editingAdd(() => ({ parent: undefined })),
  },
  ...[
    "next",
    "list",
    "blocked start",
    "blocked finish",
    "cyclic link",
    "remove",
    "unlink",
    "reopen",
    "cancel",
    "hold",
    "start",
    "link",
  ].map(calls),
  {
    name: "refused calls",
    has: ({ call, before, claims }) => isWrite(call) && mustRefuse(before.tasks, call, claims),
  },
  { name: "partial-cycles", has: closesPartialCycle },
  { name: "fan-out", has: fansOut, without: editingAdd(() => ({ on: [] })) },
];

export const rules: Rules<State, Call> = {
  profile: board,
  call,
  methods: METHODS,
  pipelined: false,
  view: { op: "ready" },

  init: { tasks: [], ids: new Map() },
  writes: isWrite,
  taskOf: (call) => (isWrite(call) ? call.id : undefined),
  // A history still means something without the views that are not claimed.
  suits: (state, call, claims) => !isWrite(call) || allows(state, call, claims),
  allows,
  request,
  step,
  needsAnswer: ({ call }) => isWrite(call),
  mayRefuse: (made) => isWrite(made.call) && changes(made) && mayRefuse(made.before.tasks, made.call),
  judge,
  aspectOf: moveOf,
  // A run of adds or of refusals is read once, at its end.
  isWatched: (made, next) =>
    isWrite(made.call) && !(next?.op === made.call.op && (next.op === "add" || !changes(made))),

  looksAlike: (one, other, claims) => mustBeListed(one, claims) === mustBeListed(other, claims),
  lostAnswer(call, listing) {
    if (call.op !== "add") return undefined;
    return (listing as Answer).tasks.find(({ title }) => title === call.id) ?? { refused: true };
  },

  features,
  situations,

  graph: ({ tasks }) => tasks.map(({ id, depends_on }) => ({ id, depends_on: [...depends_on] })),
  callsFor({ tasks }) {
    const ordered = stableOrder(tasks);
    const parentOf = (id: string): string | undefined =>
      tasks.find(({ subtasks }) => subtasks?.includes(id))?.id;
    return [
      ...ordered.map(
        ({ id, depends_on }): Call => ({ op: "add", id, on: [...depends_on], parent: parentOf(id) }),
      ),
      ...ordered.flatMap(({ id, state }): Call[] => (state === "open" ? [] : [{ op: "set", id, state }])),
    ];
  },
  renamed,

  describe,
  draw,
};

export const histories = historyKind(rules);

/** A list may leave out a satisfied dependency, and so not tell whether a call changed one. */
function mustBeListed({ tasks }: State, claims: Claims): string {
  return JSON.stringify(
    tasks.map((task) => [task.id, task.state, blockers(tasks, task, claims).map(({ id }) => id)]),
  );
}

/** The same steps with the titles `t1`, `t2` and so on. */
export function renamed<Step extends KitCall>(steps: Step[]): Step[] {
  const titles = steps.flatMap((step) => (step.op === "add" && "id" in step ? [step.id] : []));
  const plain = (_: string, value: unknown): unknown =>
    titles.includes(value) ? `t${titles.indexOf(value) + 1}` : value;
  return JSON.parse(JSON.stringify(steps), plain);
}

function describe({ call, after, answer }: Made): Row {
  const text = isWrite(call) ? inWords(call) : call.op;
  if (answer === undefined) return [text, "no answer"];
  if (isRefusal(answer)) return [text, "refused"];
  const { id, ids, tasks } = answer as Answer;
  if (isWrite(call)) return call.op === "add" ? [text, `id ${quote(id)}`] : [text];

  const name = (id: BoardId): string => titleOf(after, id) ?? `id ${quote(id)}`;
  const names = (ids: BoardId[]): string => `[${ids.map(name).join(", ")}]`;
  if (call.op === "ready") return [text, excerpt(names(ids))];
  if (call.op === "next") return [text, id === null || id === undefined ? "null" : name(id)];
  const entries = tasks.map(({ title, state, depends_on }) => {
    const on = depends_on.length > 0 ? ` on ${names(depends_on)}` : "";
    return `${after.ids.has(title) ? title : quote(title)} ${state}${on}`;
  });
  return [text, excerpt(entries.join("; ") || "no tasks")];
}

function draw(made: Made): DrawnNode[] {
  const { call, after, claims, answer } = made;
  const flaws = answer === undefined ? [] : flawsIn(made);
  const titles = new Set([...after.tasks.map(({ id }) => id), ...flaws.flatMap(({ task }) => task ?? [])]);
  return [...titles].map((id) => {
    const task = find(after.tasks, id);
    const usual =
      task &&
      (task.subtasks ? "parent" : call.op === "list" ? task.state : standing(after.tasks, task, claims));
    const { expected = usual, actual = usual } = flaws.find((flaw) => flaw.task === id) ?? {};
    const subtasks = task?.subtasks?.filter((other) => titles.has(other));
    return { id, dependsOn: [...(task?.depends_on ?? [])], subtasks, expected, actual };
  });
}
