// Which rule a difference from the model breaks. Each aspect is named after the requirement that owns it.
import {
  find,
  isHigher,
  isTerminal,
  prerequisites,
  type Status,
  type Task,
} from "../../../src/model/tracker.js";
import { changes } from "../histories/rules.js";
import { type Made, obstaclesTo, sent, sideEffects, targetOf } from "./calls.js";

/** The rule that governs a call's answer, and what becomes of its target. */
export function aspectOfCall(made: Made): string {
  const [call, { tasks }] = [sent(made), made.before];
  const task = find(tasks, targetOf(made));
  switch (call.op) {
    case "add":
      if (call.depends_on.some((id) => !find(tasks, id))) return "refuses-unknown-dependency";
      if (obstaclesTo(made).length > 0) return "subtask-refusals";
      return call.parent === undefined ? "initial-status" : "subtask-blocks-parent";
    case "change": {
      if (!task) return "unknown-id";
      const advances =
        call.status !== "FAILED" && !isTerminal(task.status) && isHigher(call.status, task.status);
      if (advances && task.subtasks.length > 0) return "parent-only-fails";
      return advances && task.status === "BLOCKED" ? "moving-a-blocked-task" : "change-moves-forward";
    }
    case "get":
      return task ? "views-agree" : "unknown-id";
    case "list":
      return "list-by-id";
    default:
      return `${call.op}-call`;
  }
}

/** The rule that governs the status of `task`, which is given as it should be after the call. */
export function aspectOfStatus(made: Made, task: Task, shown: Status = task.status): string {
  const { call, before, after } = made;
  const others = prerequisites(task).map((id) => find(after.tasks, id) as Task);
  const isTooSoon = task.status === "BLOCKED" && shown === "READY_TO_EXECUTE";
  if (task.id === targetOf(made) || !changes(made))
    return call.op === "add" && isTooSoon && others.length > 1 ? "pending-count" : aspectOfCall(made);
  if (call.op === "retry") return "retry-revives";
  if (call.op === "link" || ("parent" in call && call.parent !== undefined)) return aspectOfCall(made);

  const moved = ({ id, status }: Task): boolean => find(before.tasks, id)?.status !== status;
  const subtaskMoved = others.some((other) => task.subtasks.includes(other.id) && moved(other));
  if (moved(task) && task.status === "FAILED" && !subtaskMoved)
    return shown === "BLOCKED" && others.some(({ status }) => !isTerminal(status))
      ? "never-stuck"
      : "failure-cascades";
  if (task.subtasks.length > 0) return "parent-follows-subtasks";
  if (moved(task)) return "success-unblocks";
  if (after.tasks.some((other) => other.subtasks.includes(task.id) && moved(other)))
    return "subtask-blocks-parent";
  if (isTerminal(task.status) || isHigher(task.status, shown)) return "never-backward";
  return isTooSoon ? "pending-count" : "others-untouched";
}

/** A crash in a call that moves other tasks is likeliest to lie in the rule that moves them. */
export function aspectOfBreakdown(made: Made): string {
  const [moved] = sideEffects(made);
  return moved ? aspectOfStatus(made, moved) : aspectOfCall(made);
}
