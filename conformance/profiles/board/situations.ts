// What the rules can tell apart about a call, in phrases that name no task.
import {
  type Board,
  dependents,
  find,
  isSubtask,
  mayRefuse,
  mustRefuse,
  ready,
  type Task,
  type Write,
} from "../../../src/model/board.js";
import { ancestorsIn } from "../../../src/model/order.js";
import { isRefusal } from "../../protocol/method.js";
import { repeatsDependency, when } from "../histories/rules.js";
import { isLinked, isWrite, type Made, moveOf, standing } from "./calls.js";

const count = (size: number): string => ["no", "one"][size] ?? "several";
const withArticle = (noun: string): string => `${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`;

export function situations(made: Made, past: Made[]): string[] {
  const { call, before, claims, answer } = made;
  if (!isWrite(call)) return ofRead(made, past);
  const isRefused = mustRefuse(before.tasks, call, claims);
  const move = withArticle(
    `${repeatsDependency(call) || isLinked(before.tasks, call) ? "repeating " : ""}${moveOf(made)}`,
  );
  return [
    move,
    ...ofWrite(made, call, past).map((situation) => `${move} ${situation}`),
    ...when(
      "on" in call && call.op !== "unlink" && [call.on].flat().some((id) => isSubtask(before.tasks, id)),
      "an add or link on a subtask",
    ),
    ...ofSequel(made, past).map((situation) => `${move} ${situation}`),
    ...ofRepeat(made, past),
    ...when(isRefused || mayRefuse(before.tasks, call), "a call that may be refused"),
    ...when(answer === undefined ? isRefused : isRefusal(answer), "a refusal"),
  ];
}

function ofRead({ call: { op }, after: { tasks }, claims }: Made, past: Made[]): string[] {
  const latest = past.findLast(({ call }) => isWrite(call));
  const hadDependent = latest?.call.op === "set" && dependents(tasks, latest.call.id).length > 0;
  const hasSibling = ({ subtasks = [] }: Task): boolean =>
    subtasks.length > 1 && latest?.call.op === "set" && subtasks.includes(latest.call.id);
  const readyTasks = count(ready(tasks, claims).length);
  return [
    `${op} with ${readyTasks} ready`,
    `${op} after ${latest && withArticle(moveOf(latest))}`,
    ...when(
      tasks.some(hasSibling),
      `${op} after ${latest && withArticle(moveOf(latest))} of one of several subtasks`,
    ),
    ...when(hadDependent, `${op} after a set of a task with a dependent`),
    ...[...new Set(tasks.map((task) => standing(tasks, task, claims)))].flatMap((other) => [
      `${op} with a task that is ${other}`,
      `${op} with ${readyTasks} ready, and a task that is ${other}`,
    ]),
    ...when(
      tasks.some(({ depends_on }) => depends_on.length > 1),
      `${op} with a task that has several dependencies`,
    ),
    ...when(
      tasks.some(({ id }) => isSubtask(tasks, id)),
      `${op} with a subtask`,
    ),
  ];
}

/** A write that shows whether a call which may be refused has left something behind. It holds for either answer. */
function ofSequel({ call }: Made, past: Made[]): string[] {
  const latest = past.findLast((made) => isWrite(made.call));
  if (latest?.call.op === "remove")
    return when(freesDependent(latest), "after a remove that may free a dependent");
  const on = latest?.call.op === "add" ? latest.call.on : [];
  return when(
    on.length > 1 && on.every((id) => "id" in call && id === call.id),
    "of a task that an add has just repeated",
  );
}

/** One unlink must take away a dependency that was given twice. After an add that was refused, none is left to try. */
function ofRepeat({ call, answer, before, after, claims }: Made, past: Made[]): string[] {
  const ofAdd = "an unlink of a dependency that an add repeated, or the refusal of that add";
  if (call.op !== "unlink") return when(repeatsDependency(call) && isRefusal(answer), ofAdd);
  // A copy that stays behind shows only if it is all that blocks the task.
  if (ready(after.tasks, claims).length === ready(before.tasks, claims).length) return [];
  const latest = past.findLast((made) => isWrite(made.call) && made.call.id === call.id);
  const given =
    latest && "on" in latest.call ? [latest.call.on].flat().filter((on) => on === call.on).length : 0;
  return [
    ...when(given > 1, ofAdd),
    ...when(
      given > 0 && latest && isLinked(latest.before.tasks, latest.call),
      "an unlink of a dependency that was linked twice",
    ),
  ];
}

/** Whether the call's task is all that some dependent waits for. */
function freesDependent({ call, before: { tasks }, claims }: Made): boolean {
  const waitsForOne = (task: Task): boolean =>
    task.depends_on.length === 1 && standing(tasks, task, claims) === "blocked";
  return "id" in call && dependents(tasks, call.id).some(waitsForOne);
}

/** A write's task, that task's neighbours, its effect on them, and what was last done to each. */
function ofWrite(made: Made, call: Write, past: Made[]): string[] {
  const { before, after, claims } = made;
  const was = (task: Task): string => standing(before.tasks, task, claims);
  const is = ({ id }: Task): string => {
    const task = find(after.tasks, id);
    return task ? standing(after.tasks, task, claims) : "gone";
  };
  const latestOn = (tasks: Task[]): string => {
    const latest = past.findLast(({ call }) => isWrite(call) && tasks.some(({ id }) => id === call.id));
    return latest ? withArticle(moveOf(latest)) : "nothing";
  };
  const task = find(before.tasks, call.id) ?? find(after.tasks, call.id);
  const named = ("on" in call ? [call.on].flat() : (task?.depends_on ?? [])).flatMap(
    (id) => find(before.tasks, id) ?? [],
  );
  const below = dependents(before.tasks, call.id);
  const others = before.tasks.filter((other) => other !== task && !below.includes(other));
  const parent = call.op === "add" ? find(before.tasks, call.parent ?? "") : undefined;
  const latest = past.findLast(({ call }) => isWrite(call));
  return [
    ...(task
      ? [
          `of a task that is ${was(task)}`,
          `that leaves its task ${is(task)}`,
          `of a task that is ${was(task)}, which leaves it ${is(task)}`,
          `after ${latestOn([task])} of its task`,
        ]
      : []),
    ...named.map((other) => `on a task that is ${was(other)}`),
    ...named.map((other) => `on a task that is ${was(other)}, which leaves its task ${task && is(task)}`),
    ...when(named.length > 1, `whose first dependency is ${named[0]?.state}`),
    ...when(named.length > 1, `whose last dependency is ${named.at(-1)?.state}`),
    ...when(new Set(named.map(({ state }) => state)).size > 1, "on tasks in different states"),
    ...below.flatMap((other) => {
      const effect = `that ${was(other) === is(other) ? "leaves" : "makes"} a dependent ${is(other)}`;
      const ofSubtask = when(isSubtask(before.tasks, call.id), `of a subtask ${effect}`);
      return [
        effect,
        ...ofSubtask,
        ...when(other.depends_on.length > 1, `${effect}, which has several dependencies`),
      ];
    }),
    ...below.flatMap((other) =>
      dependents(before.tasks, other.id).map(
        (next) => `with a dependent that is ${is(other)} and has one that is ${is(next)}`,
      ),
    ),
    ...[...new Set(others.map(was))].map((other) => `beside a task that is ${other}`),
    ...when(call.op === "add" && named.length === 0, "on no other task"),
    // These two do not depend on the answer, since such a call may be refused.
    ...when(call.op === "remove" && freesDependent(made), "that may free a dependent"),
    ...when(
      repeatsDependency(call),
      `on tasks that are ${named.every(({ state }) => state === "done") ? "" : "not "}all done`,
    ),
    ...when(parent?.subtasks, "beside another"),
    ...when(call.op === "add" && before.tasks.length > 1, "of a third task"),
    ...when(latest, `after ${latest && withArticle(moveOf(latest))}`),
    `after ${latestOn(named)} above`,
    `after ${latestOn(below)} below`,
    ...(call.op === "link" ? ofSearch(before.tasks, call) : []),
  ];
}

/** What a search for a cycle meets, going from the new dependency through its own. */
function ofSearch(board: Board, { id, on }: { id: string; on: string }): string[] {
  if (!find(board, on)) return [];
  const ancestors = ancestorsIn(board);
  const met = [on, ...ancestors(on)];
  const onCycle = met.filter((other) => other === id || ancestors(other).includes(id));
  const edges = met.flatMap((other) => find(board, other)?.depends_on ?? []);
  const isShort = find(board, on)?.depends_on.includes(id);
  return [
    ...when(
      onCycle.length > 0,
      `through ${id === on ? "one task" : isShort ? "two tasks" : "three tasks or more"}`,
    ),
    `with ${onCycle.length} tasks on cycles, ${count(met.length - onCycle.length)} beside them and ${count(edges.length - new Set(edges).size)} shared`,
    ...when(ancestors(id).includes(on), "to a task that it waits for already"),
  ];
}
