import type { Entry } from "./fault.js";

const FULL = "strict render retry causes edges queue subtasks";

export const TRACKER = {
  "cascade-stops-after-one-level": ["strict", "failure-cascades never-stuck"],
  "new-task-overlooks-a-failed-dependency": ["render", "initial-status never-stuck"],
  "started-dependency-counts-as-done-for-a-join": ["", "success-unblocks pending-count others-untouched"],
  "dependencies-are-sorted": ["forced render", "add-keeps-task repeats-count-once"],
  "list-sorts-ids-as-text": [FULL, "list-by-id"],
  "new-list-keeps-counting-ids": ["", "ids-count-up new-is-empty"],
  "succeeded-task-can-still-fail": ["forced", "change-moves-forward never-backward"],
  "negative-id-counts-from-the-end": ["strict render", "unknown-id"],
  "cascade-fails-forced-tasks": ["forced retry", "others-untouched forced"],
  "render-leaves-backslashes-unescaped": ["render", "render descriptions-are-exact"],
  "retry-revives-dependents-that-failed-by-hand": [FULL, "retry-revives never-backward others-untouched"],
  "causes-repeat-across-a-diamond": ["strict retry causes", "causes"],
  "link-overlooks-cycles-through-subtasks": [FULL, "link link-names-cycle"],
  "link-to-a-failed-task-does-not-cascade": ["strict edges", "link failure-cascades never-stuck"],
  "priorities-are-cut-to-32-bits": ["queue", "priorities-are-exact next claim"],
  "parent-that-succeeds-wakes-nobody": [FULL, "success-unblocks parent-follows-subtasks pending-count"],
  "store-forgets-which-failures-cascaded": ["strict retry causes durable", "reopens survives-kill"],
  "claim-is-stored-only-with-the-next-write": ["queue durable", "reopens survives-kill"],
} as const satisfies Record<string, Entry>;
