// Compares a tracker's answers with the model.
import * as model from "../../../src/model/tracker.js";
import { quote } from "../../../text/excerpt.js";
import type { Difference } from "../../core/case-kind.js";
import { differs, sameJson } from "../../core/compare.js";
import { isRefusal, type Refusal } from "../../protocol/method.js";
import { changes, type WrongAnswer } from "../histories/rules.js";
import { aspectOfCall, aspectOfStatus } from "./aspects.js";
import { type Made, nameOf, obstaclesTo, sent, targetOf } from "./calls.js";
import type { Task } from "./protocol.js";

/** The fields of all the results, of which the session has checked those that belong to the method. */
export interface Answer {
  task?: Task | null;
  tasks: Task[];
  changed: boolean;
  cycle?: number[] | null;
  causes: number[];
  text: string;
  id?: number | null;
}

const FORCING_HINTS = {
  forced: "If a blocked task may be moved on by design, claim forced in place of strict.",
  strict: "If a blocked task may only be failed by design, claim strict in place of forced.",
};

function as(aspect: string, difference: Difference | undefined): WrongAnswer | undefined {
  return difference && { aspect, ...difference };
}

function unlessSame(subject: string, expected: unknown, actual: unknown): Difference | undefined {
  return sameJson(expected, actual) ? undefined : differs(subject, expected, actual);
}

function wrongFields(task: model.Task, shown: Task): Difference | undefined {
  if (task.description !== shown.description)
    return differs(`description of task ${task.id}`, task.description, shown.description);
  return sameJson(task.depends_on, shown.depends_on)
    ? undefined
    : differs(`depends_on of task ${task.id}`, task.depends_on, shown.depends_on);
}

function wrongStatus({ id, status }: model.Task, shown: Task): Difference | undefined {
  return status === shown.status
    ? undefined
    : { subject: `task ${id}`, expected: status, actual: shown.status };
}

export function isShownAs(expected: model.List, tasks: readonly Task[]): boolean {
  const isSame = (task: model.Task, shown: Task): boolean =>
    task.id === shown.id && task.status === shown.status && !wrongFields(task, shown);
  return (
    expected.length === tasks.length && expected.every((task, place) => isSame(task, tasks[place] as Task))
  );
}

export function judge(made: Made, past: Made[]): WrongAnswer | undefined {
  const [call, answer, { tasks }] = [sent(made), made.answer as Answer, made.after];
  const ofCall = (difference: Difference | undefined): WrongAnswer | undefined =>
    difference && { aspect: aspectOfCall(made), ...difference };
  switch (call.op) {
    case "add":
      return wrongAdd(made, call.parent !== undefined);
    case "list":
      return isShownAs(tasks, answer.tasks) ? undefined : wrongList(made, answer.tasks, past);
    case "get": {
      const [task, shown] = [model.find(tasks, call.id), answer.task];
      if (!task || !shown) return ofCall(unlessSame(`task ${call.id}`, task?.status ?? null, shown ?? null));
      return ofCall(
        unlessSame("id", task.id, shown.id) ?? wrongFields(task, shown) ?? wrongStatus(task, shown),
      );
    }
    case "render":
      return ofCall(wrongTable(model.render(tasks), answer.text));
    case "causes":
      return ofCall(unlessSame("causes", model.causes(tasks, call.id), answer.causes));
    case "next":
    case "claim":
      return ofCall(unlessSame("id", targetOf(made) ?? null, answer.id ?? null));
    default: {
      const wrong = ofCall(unlessSame("changed", changes(made), answer.changed));
      if (wrong?.aspect === "moving-a-blocked-task")
        wrong.hint = FORCING_HINTS[answer.changed ? "forced" : "strict"];
      return (
        wrong ?? (call.op === "link" ? as("link-names-cycle", wrongCycle(made, call, answer)) : undefined)
      );
    }
  }
}

function wrongAdd(made: Made, isSubtask: boolean): WrongAnswer | undefined {
  const { before, after, answer } = made;
  const task = after.tasks[before.tasks.length];
  if (isRefusal(answer)) {
    if (!task) return as(aspectOfCall(made), wrongRefusal(obstaclesTo(made), answer));
    const aspect = isSubtask ? "subtask-refusals" : "add-keeps-task";
    return { aspect, subject: "add", expected: "a task", actual: quote(answer) };
  }
  const shown = (answer as Answer).task as Task;
  if (!task)
    return { aspect: aspectOfCall(made), subject: "add", expected: "a refusal", actual: `task ${shown.id}` };
  if (shown.id !== task.id) {
    const expected = before.refusals === 0 ? `${task.id}` : `${task.id} to ${task.id + before.refusals}`;
    return { aspect: "ids-count-up", subject: "id", expected, actual: `${shown.id}` };
  }
  if (task.status === shown.status || wrongFields(task, shown))
    return as(isSubtask ? "subtask-blocks-parent" : "add-keeps-task", wrongFields(task, shown));
  return as(aspectOfStatus(made, task, shown.status), wrongStatus(task, shown));
}

function wrongRefusal(obstacles: string[], { reason, cycle }: Refusal): Difference | undefined {
  if (cycle) return { subject: "cycle in the refusal", expected: "none", actual: quote(cycle) };
  // The protocol has no reason for a terminal parent.
  const reasons = obstacles.filter((obstacle) => obstacle !== "terminal");
  if (!reason || reasons.includes(reason)) return undefined;
  const expected = reasons.map((name) => quote(name)).join(" or ") || "none";
  return { subject: "reason", expected, actual: quote(reason) };
}

/** A wrong list is put down to the last call that changed it since it was read, or else to the last call. */
function wrongList(made: Made, listed: Task[], past: Made[]): WrongAnswer | undefined {
  const { tasks } = made.after;
  const unread = past.slice(past.findLastIndex(({ call }) => call.op === "list") + 1);
  const cause = unread.findLast(changes) ?? unread.at(-1) ?? made;

  const [expected, actual] = [tasks.map(({ id }) => id), listed.map(({ id }) => id)];
  if (!sameJson(expected, actual)) {
    const isOfList =
      changes(cause) ||
      sameJson(
        expected,
        actual.toSorted((a, b) => a - b),
      );
    const aspect = past.length === 0 ? "new" : isOfList ? "list-by-id" : aspectOfCall(cause);
    return as(aspect, differs("ids in the list", expected, actual));
  }

  const pairs = tasks.map((task, place) => ({ task, shown: listed[place] as Task }));
  const altered = pairs.find(({ task, shown }) => wrongFields(task, shown));
  // One wrong status makes those that follow from it wrong too, so the first is one whose prerequisites are right.
  const wrong = pairs.filter(({ task, shown }) => task.status !== shown.status);
  const wrongIds = new Set(wrong.map(({ task }) => task.id));
  const first =
    altered ?? wrong.find(({ task }) => !model.prerequisites(task).some((id) => wrongIds.has(id)));
  const { task, shown } = first as (typeof pairs)[number];
  const addsEdge = ["link-call", "subtask-blocks-parent"].includes(aspectOfCall(cause));
  const mismatch = altered
    ? as(addsEdge ? aspectOfCall(cause) : "add-keeps-task", wrongFields(task, shown))
    : as(aspectOfStatus(cause, task, shown.status), wrongStatus(task, shown));
  return mismatch && { ...mismatch, task: nameOf(made.after, task.id) };
}

/** A link that has other obstacles too may name any cycle that it would close, or none. */
function wrongCycle(
  made: Made,
  { id, on }: { id: number; on: number },
  { cycle }: Answer,
): Difference | undefined {
  const obstacles = obstaclesTo(made);
  const mustName = obstacles.join() === "cycle";
  if (!cycle && !mustName) return undefined;
  const start = id === on ? [id] : [id, on];
  const waitsOn = (from: number, to = 0): boolean => {
    const task = model.find(made.before.tasks, from);
    return (from === id && to === on) || (task !== undefined && model.prerequisites(task).includes(to));
  };
  const isCycle = (ids: number[]): boolean =>
    ids.length > 0 &&
    new Set(ids).size === ids.length &&
    ids.every((from, at) => waitsOn(from, ids[at + 1] ?? ids[0]));
  if (cycle && isCycle(cycle) && (!mustName || sameJson(start, cycle.slice(0, 2)))) return undefined;
  const expected = obstacles.includes("cycle")
    ? `a cycle of prerequisites that begins ${quote(start)} and repeats no id`
    : "none";
  return { subject: "cycle", expected, actual: quote(cycle ?? undefined) };
}

function wrongTable(table: string, text: string): Difference | undefined {
  const [expected, lines] = [table.split("\n"), text.split("\n")];
  const wrong = expected.findIndex((line, at) => line !== lines[at] && line !== withUsualEscapes(lines[at]));
  if (wrong >= 0) return differs(`line ${wrong + 1} of the table`, expected[wrong], lines[wrong]);
  if (lines.length === expected.length) return undefined;
  return differs(
    "after the last row of the table",
    undefined,
    `\n${lines.slice(expected.length).join("\n")}`,
  );
}

/** A row's description may be any JSON string that decodes to it. */
function withUsualEscapes(row = ""): string {
  try {
    return row.replace(/(?<=\t)".*"$/s, (cell) => JSON.stringify(JSON.parse(cell)));
  } catch {
    return row;
  }
}
