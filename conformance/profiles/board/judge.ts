// Compares a board's answers with the model.
import {
  type Board,
  blockers,
  find,
  isSubtask,
  mayRefuse,
  mustRefuse,
  ready,
  type Task,
  type Write,
} from "../../../src/model/board.js";
import { quote } from "../../../text/excerpt.js";
import type { Difference } from "../../core/case-kind.js";
import { isRefusal } from "../../protocol/method.js";
import { isWrite, type Made, type State, standing, taskWith, titleOf } from "./calls.js";
import type { BoardId, BoardTask } from "./protocol.js";

/** The fields of all the results, of which the session has checked those that belong to the method. */
export interface Answer {
  id?: BoardId | null;
  ids: BoardId[];
  tasks: BoardTask[];
}

/** One thing that is wrong with an answer. */
export interface Flaw extends Difference {
  about: "readiness" | "state" | "dependencies" | "id" | "removed task" | "unknown task" | "answer";
  /** The title of the task that it concerns. */
  task?: string;
}

function flaw(about: Flaw["about"], task: string, expected: string, actual: string): Flaw {
  return { about, task, subject: task, expected, actual };
}

/** For an id in an answer that no task has. */
function absent(state: State, id: BoardId, actual: string): Flaw {
  const removed = titleOf(state, id);
  if (removed) return flaw("removed task", removed, "removed", actual);
  return { about: "unknown task", subject: `id ${quote(id)}`, expected: "no such task", actual };
}

export function flawsIn(made: Made): Flaw[] {
  const { call } = made;
  const answer = made.answer as Answer;
  if (isWrite(call)) return inWrite(made, call);
  if (call.op === "ready") return inReady(made, answer.ids);
  return call.op === "next" ? inNext(made, answer.id ?? undefined) : inList(made, answer.tasks);
}

function inWrite({ before, answer, claims }: Made, call: Write): Flaw[] {
  const refused = isRefusal(answer);
  if (refused !== mustRefuse(before.tasks, call, claims) && !(refused && mayRefuse(before.tasks, call))) {
    const [expected, actual] = refused ? ["accepted", "refused"] : ["refused", "accepted"];
    return [{ about: "answer", task: call.id, subject: inWords(call), expected, actual }];
  }
  const owner = call.op === "add" && !refused && taskWith(before, (answer as Answer).id as BoardId);
  return owner ? [flaw("id", call.id, "an id of its own", `the id of ${owner.id}`)] : [];
}

/** `ready` and `next` may name these or not, and so a parent is never judged by them. */
const mayBeOmitted = (board: Board, task: Task): boolean =>
  task.subtasks !== undefined || isSubtask(board, task.id);

function inReady({ after, claims }: Made, ids: BoardId[]): Flaw[] {
  return [
    ...ids.filter((id) => !taskWith(after, id)).map((id) => absent(after, id, "ready")),
    ...after.tasks.flatMap((task) => {
      const expected = standing(after.tasks, task, claims);
      const times = ids.filter((id) => id === after.ids.get(task.id)).length;
      if (expected === "active" || times === Number(expected === "ready")) return [];
      if (expected !== "ready") return flaw("readiness", task.id, expected, "ready");
      if (times > 1) return flaw("answer", task.id, "ready once", `ready ${times} times`);
      return mayBeOmitted(after.tasks, task) ? [] : flaw("readiness", task.id, "ready", "not ready");
    }),
  ];
}

function inNext({ after, claims }: Made, id: BoardId | undefined): Flaw[] {
  if (id === undefined) {
    const due = ready(after.tasks, claims).filter((task) => !mayBeOmitted(after.tasks, task));
    return due.map((task) => flaw("readiness", task.id, "ready", "no next task"));
  }
  const task = taskWith(after, id);
  if (!task) return [absent(after, id, "next")];
  const expected = standing(after.tasks, task, claims);
  return expected === "ready" || expected === "active" ? [] : [flaw("readiness", task.id, expected, "next")];
}

function inList(made: Made, entries: BoardTask[]): Flaw[] {
  const { tasks, ids } = made.after;
  return [
    ...tasks.flatMap((task) => {
      const [entry, again] = entries.filter(({ title }) => title === task.id);
      if (!entry || again) return flaw("answer", task.id, "listed once", entry ? "repeated" : "not listed");
      return inEntry(made, task, entry) ?? [];
    }),
    ...entries
      .filter(({ title }) => !find(tasks, title))
      .map(({ title }): Flaw => {
        if (ids.get(title) !== undefined) return flaw("removed task", title, "removed", "listed");
        return { about: "unknown task", subject: quote(title), expected: "no such task", actual: "listed" };
      }),
  ];
}

function inEntry({ after, claims }: Made, task: Task, entry: BoardTask): Flaw | undefined {
  const id = after.ids.get(task.id);
  if (entry.id !== id) return flaw("id", task.id, `id ${quote(id)}`, `id ${quote(entry.id)}`);
  if (entry.state !== task.state && !task.subtasks) return flaw("state", task.id, task.state, entry.state);
  const listed = entry.depends_on.flatMap((on) => taskWith(after, on)?.id ?? []);
  const missing = blockers(after.tasks, task, claims).find((blocker) => !listed.includes(blocker.id));
  if (missing) return flaw("dependencies", task.id, `listed on ${missing.id}`, `not on ${missing.id}`);
  const extra = listed.find((on) => !task.depends_on.includes(on));
  return extra ? flaw("dependencies", task.id, `not on ${extra}`, `listed on ${extra}`) : undefined;
}

export function inWords(call: Write): string {
  if (call.op === "set") return `set ${call.id} ${call.state}`;
  if (call.op === "remove") return `remove ${call.id}`;
  if (call.op !== "add") return `${call.op} ${call.id} ${call.op === "link" ? "on" : "from"} ${call.on}`;
  if (call.parent !== undefined) return `add ${call.id} under ${call.parent}`;
  return `add ${call.id}${call.on.length > 0 ? ` on [${call.on.join(", ")}]` : ""}`;
}
