// What the rules can tell apart about a call, in phrases that name no task.
import {
  causes,
  cycleOfLink,
  find,
  type List,
  prerequisites,
  type Task,
} from "../../../src/model/tracker.js";
import { changes, repeatsDependency, when } from "../histories/rules.js";
import { roughly } from "../nodes/situations.js";
import { is, type Made, obstaclesTo, sent, sideEffects, type TrackerCall, targetOf } from "./calls.js";
import { SMALL_PRIORITY } from "./features.js";

/** The sorts of text that trackers lose or alter. */
export const TEXT_SORTS = {
  "no text": /^$/,
  "space at an end": /^\s|\s$/,
  "a line break": /[\r\n]/,
  "a quote or backslash": /["\\]/,
  "characters beyond ASCII": /[\u0080-\uffff]/,
  "over 1,000 characters": /^.{1001}/s,
};

const count = (size: number, one: string, many: string): string =>
  [`no ${one}`, `one ${one}`][size] ?? `several ${many}`;

function sortsOf(text: string): string[] {
  return Object.entries(TEXT_SORTS).flatMap(([sort, pattern]) => when(pattern.test(text), sort));
}

function standing({ status, failedByHand }: Task): string {
  return status === "FAILED" ? `FAILED by ${failedByHand ? "hand" : "cascade"}` : status;
}

export function situations(made: Made, past: Made[]): string[] {
  const [call, { tasks }] = [sent(made), made.before];
  const task = find(tasks, targetOf(made));
  const latest = past.findLast(changes)?.call.op;
  const own = "id" in call && !task ? [`${call.op} of an unknown id`] : ofCall(made, call, task);
  return [
    ...own,
    ...ofEffects(made),
    ...when(freesRepeater(made, past), "a success that frees a task whose add had a repeat"),
    `${call.op} after ${latest}`,
    `${call.op} among ${roughly(tasks.length)} tasks`,
  ];
}

function freesRepeater(made: Made, past: Made[]): boolean {
  const freed = made.call.op === "change" ? sideEffects(made).filter(is("READY_TO_EXECUTE")) : [];
  const isFreed = (earlier: Made): boolean => freed.some(({ id }) => id === targetOf(earlier));
  return freed.length > 0 && past.some((earlier) => repeatsDependency(earlier.call) && isFreed(earlier));
}

function ofCall(made: Made, call: TrackerCall, task: Task | undefined): string[] {
  const { tasks } = made.before;
  const failed = task ? prerequisites(task).filter((id) => find(tasks, id)?.status === "FAILED") : [];
  switch (call.op) {
    case "add":
      return ofAdd(made, call);
    case "change":
      return [
        `a change of a ${task?.subtasks.length ? "parent" : "task"} from ${task?.status} to ${call.status}`,
      ];
    case "get":
      return [`get of a task that is ${task && standing(task)}`];
    case "retry":
      return [
        task?.status === "FAILED"
          ? `a retry with ${failed.length > 0 ? "a" : "no"} failed prerequisite`
          : "a retry of a task that has not failed",
        `a retry of a task that is ${task && standing(task)}, to ${find(made.after.tasks, call.id)?.status}`,
      ];
    case "causes":
      return [
        `causes of a task that is ${task && standing(task)}`,
        ...when(causes(tasks, call.id).length > 1, "several causes"),
        ...when(
          task?.status === "FAILED" &&
            causes(tasks, call.id).some((id) => id !== task.id && !failed.includes(id)),
          "an indirect cause",
        ),
      ];
    case "link":
      return ofLink(made, call, task as Task);
    case "next":
    case "claim":
      return ofQueue(tasks, task).map((situation) => `${call.op} ${situation}`);
    case "render":
      return [
        `a table of ${count(new Set(tasks.map(({ status }) => status)).size, "status", "statuses")}`,
        ...when(
          tasks.some(({ depends_on }) => depends_on.length > 1),
          "a table with several dependencies in a row",
        ),
        ...new Set(
          tasks.flatMap(({ description }) => sortsOf(description).map((sort) => `a table with ${sort}`)),
        ),
      ];
    case "list":
      return when(tasks.length > 2, "a list of three tasks or more");
  }
}

function ofAdd(
  made: Made,
  { description, depends_on, parent }: Extract<TrackerCall, { op: "add" }>,
): string[] {
  const { tasks, refusals } = made.before;
  const [added, above] = [made.after.tasks[tasks.length], find(tasks, parent)];
  const known = depends_on.flatMap((id) => find(tasks, id) ?? []);
  if (!added) {
    if (known.length < depends_on.length)
      return [`an add on an unknown id and ${known.length > 0 ? "a" : "no"} known one`];
    const way = parent !== undefined && depends_on.includes(parent) ? " directly" : " indirectly";
    return obstaclesTo(made).map(
      (obstacle) => `a subtask refused as ${obstacle}${obstacle === "cycle" ? way : ""}`,
    );
  }
  const distinct = added.depends_on;
  return [
    `a new task that is ${added.status} with ${count(distinct.length, "dependency", "dependencies")}`,
    ...new Set(known.map((other) => `a new task on one that is ${standing(other)}`)),
    ...sortsOf(description).map((sort) => `a description with ${sort}`),
    ...when(tasks.length >= 2, "a third task"),
    ...when(refusals > 0, "an add after a refusal"),
    ...when(
      distinct.some((id, at) => id < (distinct[at - 1] ?? 0)),
      "dependencies that are not in order of id",
    ),
    ...when(
      depends_on.some((id, at) => depends_on.indexOf(id) < at && id !== depends_on[at - 1]),
      "a repeat after another dependency",
    ),
    ...when(above, `a subtask of a task that is ${above?.status}`),
    ...when(
      above?.depends_on.some((id) => find(tasks, id)?.status !== "SUCCEEDED"),
      "a subtask of a task with an unfinished dependency",
    ),
  ];
}

function ofLink(made: Made, { id, on }: { id: number; on: number }, task: Task): string[] {
  const { tasks } = made.before;
  const obstacles = obstaclesTo(made).join(" and ");
  if (!obstacles) {
    const dependency = find(tasks, on)?.status;
    return [
      `a link of a task that is ${task.status} on one that is ${dependency}`,
      ...when(task.depends_on.length > 0, "a link of a task that has a dependency"),
    ];
  }
  if (obstacles !== "cycle") return [`a link turned down as ${obstacles}`];
  const isShort = id === on || prerequisites(find(tasks, on) as Task).includes(id);
  const through = tasks.length <= 12 ? cycleOfLink(tasks, id, on).slice(1) : [];
  return [
    `a link that would close a cycle of ${id === on ? "one" : isShort ? "two" : "three or more"}`,
    ...through.map((other) => `a cycle through a task that is ${find(tasks, other)?.status}`),
  ];
}

function ofQueue(tasks: List, first: Task | undefined): string[] {
  if (!first) return ["with no task ready"];
  const ways = tasks
    .filter(is("READY_TO_EXECUTE"))
    .flatMap(({ id, priority }) => [
      ...when(priority === first.priority && id > first.id, "with a tie"),
      ...when(id < first.id, "passing over a lower id"),
      ...when(
        id < first.id &&
          Math.abs(priority) > SMALL_PRIORITY &&
          Math.fround(priority) === Math.fround(first.priority),
        "between large priorities that are close",
      ),
    ]);
  return [...new Set(ways)];
}

/** What becomes of the tasks that wait for one which the call moves, and of those that do not. */
function ofEffects(made: Made): string[] {
  const { call, before, after } = made;
  if (!changes(made) || (call.op === "add" && call.parent === undefined)) return [];
  const target = find(after.tasks, targetOf(made)) as Task;
  const cause =
    call.op === "change" ? `a change to ${target.status}` : call.op === "add" ? "a subtask" : `a ${call.op}`;
  const moved = new Set([target.id, ...sideEffects(made).map(({ id }) => id)]);
  const found = new Set<string>();
  const beside = new Set<string>();
  for (const [place, was] of before.tasks.entries()) {
    const task = after.tasks[place] as Task;
    const awaited = prerequisites(task);
    if (task === target) continue;
    if (!awaited.some((other) => moved.has(other))) {
      if (target.subtasks.includes(task.id)) found.add(`${cause} beside its subtask that is ${task.status}`);
      else beside.add(task.status);
    } else {
      const isParent = task.subtasks.some((other) => moved.has(other));
      const whom = isParent
        ? "a parent"
        : awaited.includes(target.id)
          ? "a dependent"
          : "an indirect dependent";
      const effect =
        was.status === task.status ? `leaves ${whom} ${standing(was)}` : `makes ${whom} ${task.status}`;
      const detail = `which was ${was.status} with ${count(awaited.length, "prerequisite", "prerequisites")}`;
      found.add(`${cause} ${effect}`).add(`${cause} ${effect}, ${detail}`);
    }
  }
  return [...found, ...[...beside].map((status) => `${cause} beside a task that is ${status}`)];
}
