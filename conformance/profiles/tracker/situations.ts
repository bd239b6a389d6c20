import type { Moment } from "./ledger.js";
import { find, type Item, type List, prerequisiteIds } from "./list.js";

function standing(list: List, ids: number[]): string {
  const statuses = ids.map((id) => find(list, id)?.status);
  if (statuses.length === 0) return "none";
  if (statuses.includes("FAILED")) return "failed";
  return statuses.every((status) => status === "SUCCEEDED")
    ? "done"
    : statuses.includes("SUCCEEDED")
      ? "partly"
      : "open";
}

/** All that the rules can tell of a task, with no regard to which task it is. */
function sketch(list: List, item: Item | undefined): string {
  if (!item) return "-";
  const later = prerequisiteIds(item).some((id) => id > item.id);
  return `${item.status} ${item.failedByHand} ${standing(list, item.depends_on)} ${standing(list, item.subtasks)} ${later}`;
}

/**
 * The situations that a call puts the rules in: one for the task that it names, and one for each task that
 * waits on a task that it moves. A generator that prefers rare ones gets to the corners where faults lie.
 */
export function situationsIn({ call, before, after, target, cycle }: Moment): string[] {
  const { method, params } = call;
  const other = "on" in params ? params.on : "parent" in params ? params.parent : undefined;
  const status = "status" in params ? params.status : "";
  const subject = find(before, target)
    ? sketch(before, find(before, target))
    : sketch(after, find(after, target));
  const second =
    method === "tracker.link" ? find(before, other)?.status : sketch(before, find(before, other));
  const found = [`${method} ${status} ${subject} ${second} ${cycle}`];
  if (before === after) return found;

  const moved = (id: number): boolean => find(before, id)?.status !== find(after, id)?.status;
  for (const item of before) {
    const causes = prerequisiteIds(item).filter(moved);
    if (causes.length === 0) continue;
    const reach = causes.includes(target ?? 0) ? "near" : "far";
    const waitedOn = before.some(
      (waiter) => waiter.status === "BLOCKED" && prerequisiteIds(waiter).includes(item.id),
    );
    found.push(
      `${method} ${status} ${reach} ${sketch(before, item)} ${find(after, item.id)?.status} ${waitedOn}`,
    );
  }
  return found;
}
