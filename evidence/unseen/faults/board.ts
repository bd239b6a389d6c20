import type { Entry } from "./fault.js";

const FULL = "start hold cancel-frees reopen link refuses-cycles unlink remove next list";

export const BOARD = {
  "one-done-dependency-frees-the-task": ["", "done-frees add ready"],
  "dependency-that-was-done-before-the-add-blocks": ["list", "add ready"],
  "dependency-on-id-zero-is-dropped": ["start next", "add ready done-frees"],
  "only-open-and-active-dependencies-block": [FULL, "hold ready"],
  "cancelled-dependency-frees": ["start cancel-blocks list", "cancel-blocks ready"],
  "done-task-is-taken-out-of-its-dependents": ["reopen link list", "reopen list ready"],
  "indirect-dependencies-block": [FULL, "ready reopen add done-frees"],
  "id-is-the-number-of-tasks": ["remove list", "ids remove"],
  "reused-id-inherits-dependents": ["link remove next", "remove ready"],
  "cycle-search-follows-only-first-dependencies": [FULL, "refuses-cycles"],
  "refused-link-stays": ["link refuses-cycles", "refusal-changes-nothing refuses-cycles"],
  "unlink-takes-one-copy-of-a-repeat": ["link unlink", "unlink repeats-count-once link"],
  "ready-is-cached-across-a-remove": [FULL, "reads-are-current remove ready"],
  "next-looks-only-at-the-oldest-open-task": ["hold link next", "next"],
  "unlink-is-stored-only-with-the-next-write": ["link unlink list durable", "reopens survives-kill"],
  "held-is-stored-as-open": [`${FULL} durable`, "reopens survives-kill"],
} as const satisfies Record<string, Entry>;
