import { STATUSES } from "../../../conformance/profiles/tracker/protocol.js";
import type { Patch, Table } from "../../sound/fault.js";
import { isTerminal, List } from "../../sound/list.js";
import type { Row } from "../../sound/settler.js";

const sound = List.prototype;

const stores = (changed: (description: string) => string): Patch<List> => ({
  insert(task) {
    return sound.insert.call(this, { ...task, description: changed(task.description) });
  },
});

const checksOnly = (looked: (ids: number[], list: List) => number[]): Patch<List> => ({
  refusal(task) {
    return sound.refusal.call(this, { ...task, depends_on: looked(task.depends_on, this) });
  },
});

/** These outlive a list, as a class attribute or a default argument does. */
const leaked = { rows: new Map<number, Row>(), nextId: 1 };

/** Faults in add, get, list and change. */
export const calls: Table<List> = {
  "change-moves-forward": {
    "same-status-is-a-change": {
      forward: (row, status) => sound.forward(row, status) || (!isTerminal(row) && row.status === status),
    },
    "success-can-still-fail": {
      forward: (row, status) => STATUSES.indexOf(status) > STATUSES.indexOf(row.status),
    },
    "only-one-step-forward": {
      forward: (row, status) =>
        sound.forward(row, status) && !(row.status === "READY_TO_EXECUTE" && status === "SUCCEEDED"),
    },
    "blocked-cannot-be-failed": {
      claims: [],
      forward: (row, status) => row.status !== "BLOCKED" && sound.forward(row, status),
    },
    "statuses-compared-as-text": { forward: (row, status) => !isTerminal(row) && status > row.status },
    "started-task-can-be-put-back": {
      forward: (row, status) =>
        sound.forward(row, status) || (row.status === "IN_PROGRESS" && status === "READY_TO_EXECUTE"),
    },
  },
  "never-backward": {
    "one-task-in-progress": {
      move(row, status) {
        const others = [...this.rows.values()].filter((other) => other.status === "IN_PROGRESS");
        if (status === "IN_PROGRESS") for (const other of others) this.move(other, "READY_TO_EXECUTE");
        sound.move.call(this, row, status);
      },
    },
    "forced-task-is-made-ready-again": {
      move(row, status) {
        sound.move.call(this, row, status);
        const unblocked = row.waiters.filter(
          (waiter) => waiter.pending === 0 && waiter.subtasks.length === 0,
        );
        for (const waiter of unblocked)
          if (waiter.status === "IN_PROGRESS") this.move(waiter, "READY_TO_EXECUTE");
      },
    },
  },
  "new-is-empty": {
    "rows-outlive-the-list": { rows: leaked.rows },
  },
  "ids-count-up": {
    "ids-from-0": { nextId: 0 },
    "next-id-from-text-maximum": {
      insert(task) {
        this.nextId = Number([...this.rows.keys()].map(String).sort().at(-1) ?? 0) + 1;
        return sound.insert.call(this, task);
      },
    },
    "counter-outlives-the-list": {
      insert(task) {
        this.nextId = leaked.nextId++;
        return sound.insert.call(this, task);
      },
    },
  },
  "add-keeps-task": {
    "dependencies-sorted": { distinct: (ids) => sound.distinct(ids).sort((a, b) => a - b) },
    "finished-dependencies-dropped": {
      distinct(ids) {
        return sound.distinct(ids).filter((id) => this.find(id)?.status !== "SUCCEEDED");
      },
    },
    "keeps-16-dependencies": { distinct: (ids) => sound.distinct(ids).slice(0, 16) },
    "keeps-100-dependencies": { distinct: (ids) => sound.distinct(ids).slice(0, 100) },
  },
  "descriptions-are-exact": {
    "description-trimmed": stores((text) => text.trim()),
    "empty-description-replaced": stores((text) => text || "untitled"),
    "description-cut-to-1000": stores((text) => text.slice(0, 1000)),
    "description-in-nfc": stores((text) => text.normalize()),
    "description-ends-at-nul": stores((text) => text.split("\0")[0] ?? ""),
    "description-loses-cr": stores((text) => text.replaceAll("\r\n", "\n")),
    "description-with-numeric-affinity": stores((text) =>
      /^\d+(\.\d+)?$/.test(text) ? String(Number(text)) : text,
    ),
    "equal-description-gives-old-task": {
      insert(task) {
        return (
          [...this.rows.values()].find((row) => row.description === task.description) ??
          sound.insert.call(this, task)
        );
      },
    },
  },
  "repeats-count-once": {
    "repeats-kept": { distinct: (ids) => ids },
    "repeat-keeps-last-place": { distinct: (ids) => sound.distinct(ids.toReversed()).reverse() },
    "only-adjacent-repeats-merge": { distinct: (ids) => ids.filter((id, at) => id !== ids[at - 1]) },
    "repeat-awaited-twice": {
      insert(task) {
        const row = sound.insert.call(this, task);
        row.pending = this.rowsOf(task.depends_on).filter(({ status }) => status !== "SUCCEEDED").length;
        return row;
      },
    },
  },
  "refuses-unknown-dependency": {
    "unknown-dependency-dropped": checksOnly(() => []),
    "checks-first-dependency": checksOnly((ids) => ids.slice(0, 1)),
    "checks-only-the-upper-bound": checksOnly((ids) => ids.filter((id) => id > 0)),
    "own-id-is-known": checksOnly((ids, list) => ids.filter((id) => id !== list.nextId)),
    "refused-add-is-stored": {
      refusal(task) {
        const refusal = sound.refusal.call(this, task);
        if (refusal) this.insert({ ...task, parent: undefined });
        return refusal;
      },
    },
    "used-up-id-is-known": {
      refusal(task) {
        const depends_on = task.depends_on.filter((id) => id < 1 || id >= this.nextId);
        const refusal = sound.refusal.call(this, {
          ...task,
          depends_on: [...depends_on, ...this.rowsOf(task.depends_on).map(({ id }) => id)],
        });
        if (refusal) this.nextId++;
        return refusal;
      },
    },
  },
  "unknown-id": {
    "id-0-is-the-last-task": {
      find(id) {
        return this.rows.get(id === 0 ? this.rows.size : id);
      },
    },
    "unknown-change-says-changed": {
      change(id, status) {
        return sound.change.call(this, id, status) || !this.find(id);
      },
    },
  },
  "list-by-id": {
    "list-by-id-as-text": {
      list() {
        return sound.list.call(this).sort((a, b) => `${a.id}`.localeCompare(`${b.id}`));
      },
    },
    "list-by-last-change": {
      failByHand(row) {
        this.rows.delete(row.id);
        this.rows.set(row.id, row);
        sound.failByHand.call(this, row);
      },
    },
    "list-is-one-page-of-100": {
      list() {
        return sound.list.call(this).slice(0, 100);
      },
    },
  },
  "views-agree": {
    "get-is-cached-past-a-cascade": () => {
      const cache = new Map<number, ReturnType<List["get"]>>();
      return {
        shipped: true,
        get(id) {
          return cache.set(id, cache.get(id) ?? sound.get.call(this, id)).get(id);
        },
        change(id, status) {
          cache.delete(id);
          return sound.change.call(this, id, status);
        },
      };
    },
    "only-list-settles": {
      change(id, status) {
        this.settle = () => {};
        const changed = sound.change.call(this, id, status);
        this.settle = sound.settle;
        return changed;
      },
      list() {
        this.settle();
        return sound.list.call(this);
      },
    },
  },
  forced: {
    "claims-forced-is-strict": { strict: true },
    "blocked-task-cannot-succeed": {
      forward: (row, status) =>
        sound.forward(row, status) && !(row.status === "BLOCKED" && status === "SUCCEEDED"),
    },
  },
  strict: {
    "blocked-task-can-be-started": { shipped: true, claims: ["strict"], strict: false },
    "blocked-task-can-succeed": {
      claims: ["strict"],
      change(id, status) {
        this.strict = status !== "SUCCEEDED";
        return sound.change.call(this, id, status);
      },
    },
    "strict-forgets-linked-tasks": () => {
      const linked = new Set<Row>();
      return {
        claims: ["strict", "edges"],
        append(row, on) {
          if (row.status === "READY_TO_EXECUTE") linked.add(row);
          sound.append.call(this, row, on);
        },
        onlyFails: (row) => row.status === "BLOCKED" && !linked.has(row),
      };
    },
  },
  "pending-count": {
    "refused-add-leaves-reverse-edges": () => {
      let left: Row[] = [];
      return {
        refusal(task) {
          const refusal = sound.refusal.call(this, task);
          if (refusal) left = this.rowsOf(task.depends_on);
          return refusal;
        },
        insert(task) {
          const row = sound.insert.call(this, task);
          for (const on of left.splice(0)) on.waiters.push(row);
          return row;
        },
      };
    },
  },
};
