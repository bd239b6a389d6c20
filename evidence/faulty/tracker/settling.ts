import type { Status } from "../../../conformance/profiles/tracker/protocol.js";
import type { Patch, Table } from "../../sound/fault.js";
import { List } from "../../sound/list.js";
import type { Row } from "../../sound/settler.js";

const sound = List.prototype;

/** A task that reaches `status` tells only some of those that wait for it. */
const tells = (status: Status, some: (row: Row, from: Status) => Row[]): Patch<List> => ({
  notified: (row, from) => (row.status === status ? some(row, from) : row.waiters),
});

export const cascadeDepth = (limit: number) => (): Patch<List> => {
  const depths = new Map<Row, number>();
  return tells("FAILED", (row) => {
    const depth = depths.get(row) ?? 0;
    for (const waiter of row.waiters) depths.set(waiter, depths.get(waiter) ?? depth + 1);
    return depth < limit ? row.waiters : [];
  });
};

const enters = (wrong: (row: Row, list: List) => void): Patch<List> => ({
  insert(task) {
    const row = sound.insert.call(this, task);
    wrong(row, this);
    return row;
  },
});

/** Faults in how one task's status reaches another. */
export const settling: Table<List> = {
  "initial-status": {
    "failed-dependency-only-blocks": enters((row) => {
      row.failed = 0;
    }),
    "finished-dependency-still-blocks": enters((row) => {
      row.pending = row.depends_on.length;
    }),
    "started-dependency-is-done": enters((row, list) => {
      row.pending -= list.rowsOf(row.depends_on).filter(({ status }) => status === "IN_PROGRESS").length;
    }),
    "first-open-dependency-decides": enters((row, list) => {
      if (list.rowsOf(row.depends_on).find(({ status }) => status !== "SUCCEEDED")?.status !== "FAILED")
        row.failed = 0;
    }),
    "cascaded-failure-only-blocks": enters((row, list) => {
      row.failed = list.rowsOf(row.depends_on).filter(({ byHand }) => byHand).length;
    }),
  },
  "success-unblocks": {
    "success-tells-first-dependent": tells("SUCCEEDED", (row) => row.waiters.slice(0, 1)),
    "success-tells-64-dependents": tells("SUCCEEDED", (row) => row.waiters.slice(0, 64)),
    "success-counts-only-after-a-start": tells("SUCCEEDED", (row, from) =>
      from === "IN_PROGRESS" ? row.waiters : [],
    ),
    "forced-success-tells-nobody": tells("SUCCEEDED", (row) =>
      row.pending > 0 && row.subtasks.length === 0 ? [] : row.waiters,
    ),
  },
  "pending-count": {
    "one-success-is-enough": {
      blocked: (row) =>
        sound.blocked({ ...row, pending: row.pending < row.depends_on.length ? 0 : row.pending }),
    },
    "start-counts-as-success": {
      count: (waiter, status, sign) =>
        sound.count(waiter, status === "IN_PROGRESS" ? "SUCCEEDED" : status, sign),
    },
    "pending-bits-in-one-word": {
      blocked(row) {
        const done = this.rowsOf(row.depends_on).reduce(
          (bits, on, at) => (on.status === "SUCCEEDED" ? bits | (1 << at) : bits),
          0,
        );
        const over = row.subtasks.length === 0 && row.depends_on.every((_, at) => done & (1 << at));
        return sound.blocked({ ...row, pending: over ? 0 : row.pending });
      },
    },
    "pending-count-in-a-byte": { blocked: (row) => sound.blocked({ ...row, pending: row.pending % 256 }) },
    "refused-change-counts-again": {
      change(id, status) {
        const row = this.find(id);
        if (row?.status === "SUCCEEDED" && status === "SUCCEEDED") {
          for (const waiter of row.waiters) waiter.pending--;
        }
        return sound.change.call(this, id, status);
      },
    },
  },
  "failure-cascades": {
    "cascade-goes-1-deep": cascadeDepth(1),
    "cascade-goes-10-deep": cascadeDepth(10),
    "cascade-goes-100-deep": () => ({ shipped: true, ...cascadeDepth(100)() }),
    "cascade-fails-200-tasks": { movesPerCall: 200 },
    "failure-tells-last-dependent": tells("FAILED", (row) => row.waiters.slice(-1)),
    "failure-tells-32-dependents": tells("FAILED", (row) => row.waiters.slice(0, 32)),
    "cascade-stops-at-a-failed-task": tells("FAILED", (row) => {
      const at = row.waiters.findIndex(({ status }) => status === "FAILED");
      return at < 0 ? row.waiters : row.waiters.slice(0, at);
    }),
    "cascade-in-one-pass-by-id": tells("FAILED", (row) =>
      row.waiters.filter(({ id, subtasks }) => row.byHand || subtasks.length > 0 || id > row.id),
    ),
    "blocked-task-fails-alone": tells("FAILED", (row, from) =>
      row.byHand && from === "BLOCKED" ? [] : row.waiters,
    ),
  },
  "never-stuck": {
    "fails-when-all-dependencies-are-over": {
      blocked: (row) => (row.failed > 0 && row.failed < row.pending ? undefined : sound.blocked(row)),
    },
  },
  "others-untouched": {
    "cascade-fails-forced-tasks": {
      due(row) {
        const open = row.status === "READY_TO_EXECUTE" || row.status === "IN_PROGRESS";
        return open && row.failed > 0 ? "FAILED" : sound.due.call(this, row);
      },
    },
    "cascade-passes-through-forced-tasks": {
      failByHand(row) {
        sound.failByHand.call(this, row);
        const beyond = row.waiters
          .filter(({ status }) => status === "IN_PROGRESS")
          .flatMap(({ waiters }) => waiters);
        for (const waiter of beyond) if (waiter.status === "BLOCKED") this.failByHand(waiter);
      },
    },
  },
};
