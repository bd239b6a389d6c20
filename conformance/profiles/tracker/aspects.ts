import type { Moment } from "./ledger.js";
import { find, type Item, isHigher, isTerminal } from "./list.js";

export type TrackerAspect =
  | "new"
  | "ids"
  | "keeps"
  | "unknown-dependency"
  | "initial"
  | "unknown-id"
  | "change"
  | "unblock"
  | "cascade"
  | "pending"
  | "others"
  | "list"
  | "get"
  | "forced"
  | "strict"
  | "render"
  | "retry"
  | "revive"
  | "causes"
  | "link"
  | "link-cycle"
  | "next"
  | "claim"
  | "subtask-refusal"
  | "subtask"
  | "parent"
  | "parent-by-hand"
  | "open"
  | "kill";

/** The side of the spec that governs a call's answer, and what it does to the task that it names. */
export function aspectOfCall({ call, before, target, reasons, strict }: Moment): TrackerAspect {
  const task = find(before, target);
  switch (call.method) {
    case "tracker.add": {
      if (call.params.depends_on.some((id) => !find(before, id))) return "unknown-dependency";
      return reasons ? "subtask-refusal" : call.params.parent === undefined ? "initial" : "subtask";
    }
    case "tracker.get":
      return task ? "get" : "unknown-id";
    case "tracker.change": {
      if (!task) return "unknown-id";
      const { status } = call.params;
      if (status === "FAILED" || isTerminal(task) || !isHigher(status, task.status)) return "change";
      if (task.subtasks.length > 0) return "parent-by-hand";
      return task.status !== "BLOCKED" ? "change" : strict ? "strict" : "forced";
    }
    default:
      return call.method.slice("tracker.".length) as TrackerAspect;
  }
}

/** The side of the spec that governs what a call does to some other task. */
export function aspectOfEffect(moment: Moment, item: Item): TrackerAspect {
  const { call, before, after, target } = moment;
  if (before === after || item.id === target) return aspectOfCall(moment);
  if (call.method === "tracker.retry") return "revive";
  if (call.method === "tracker.link") return "link";
  if (call.method === "tracker.add") return call.params.parent === undefined ? "others" : "subtask";

  const moved = (id: number): boolean => find(before, id)?.status !== find(after, id)?.status;
  if (moved(item.id) && item.status === "FAILED") return item.subtasks.some(moved) ? "parent" : "cascade";
  if (item.subtasks.length > 0) return "parent";
  if (moved(item.id)) return "unblock";
  return after.some(({ id, subtasks }) => subtasks.includes(item.id) && moved(id)) ? "subtask" : "others";
}

/** The tasks besides its target whose status a call moves, as they are afterwards. */
export function sideEffects({ before, after, target }: Moment): Item[] {
  return before === after
    ? []
    : after.filter((item, at) => item.id !== target && item.status !== before[at]?.status);
}
