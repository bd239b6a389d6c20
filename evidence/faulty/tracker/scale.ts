import type { Patch, Table } from "../../sound/fault.js";
import { List } from "../../sound/list.js";
import type { Row } from "../../sound/settler.js";
import { cascadeDepth } from "./settling.js";

const sound = List.prototype;

/** Visits a row once for each path to it, without recursion. */
function walkEveryPath(from: Row, onward: (row: Row) => Row[]): void {
  const stack = [from];
  for (let row = stack.pop(); row; row = stack.pop()) stack.push(...onward(row));
}

/** Visits each row once, by recursion. */
function recurse(row: Row, onward: (row: Row) => Row[], seen = new Set<Row>()): void {
  seen.add(row);
  onward(row).forEach((next) => {
    if (!seen.has(next)) recurse(next, onward, seen);
  });
}

type Search = typeof walkEveryPath;

const causesBy = (search: Search): Patch<List> => ({
  causes(id) {
    for (const row of this.rowsOf([id]))
      search(row, (from) => (from.status === "FAILED" ? this.blamed(from) : []));
    return sound.causes.call(this, id);
  },
});

/** A search that finds a cycle stops at once, so only one that finds none passes the whole list. */
const linksBy = (search: (row: Row, on: Row, list: List) => void): Patch<List> => ({
  cycle(row, on) {
    const cycle = sound.cycle.call(this, row, on);
    if (!cycle) search(row, on, this);
    return cycle;
  },
});

const nestsBy = (search: Search): Patch<List> => ({
  parentRefusal(id, dependencies) {
    const refusal = sound.parentRefusal.call(this, id, dependencies);
    for (const row of refusal ? [] : dependencies) search(row, (from) => this.searched(from));
    return refusal;
  },
});

const HANGS = { stdio: true, hangs: true } as const;

/** Faults that only a long chain, a ladder or a wide fan-in shows. */
export const scale: Table<List> = {
  scale: {
    "cascade-goes-5000-deep": cascadeDepth(5000),
    "cascade-by-recursion": {
      shipped: true,
      claims: ["scale"],
      move(row, status) {
        sound.move.call(this, row, status);
        if (status === "FAILED") this.settle();
      },
    },
    "every-path-is-walked": {
      shipped: true,
      ...HANGS,
      failByHand(row) {
        walkEveryPath(row, ({ waiters }) => waiters);
        sound.failByHand.call(this, row);
      },
    },
    "causes-by-recursion": causesBy(recurse),
    "causes-walks-every-path": { ...HANGS, ...causesBy(walkEveryPath) },
    "revival-by-recursion": {
      reopen(row) {
        recurse(row, ({ waiters }) => waiters);
        sound.reopen.call(this, row);
      },
    },
    "link-searches-by-recursion": linksBy((_, on, list) => recurse(on, (row) => list.searched(row))),
    "link-walks-every-path-down": {
      ...HANGS,
      ...linksBy((_, on, list) => walkEveryPath(on, (row) => list.searched(row))),
    },
    "link-walks-every-path-up": {
      ...HANGS,
      ...linksBy((row) => walkEveryPath(row, ({ waiters }) => waiters)),
    },
    "link-sees-cycles-up-to-1000": {
      cycle(row, on) {
        const cycle = sound.cycle.call(this, row, on);
        return cycle && cycle.length <= 1000 ? cycle : undefined;
      },
    },
    "subtask-searches-by-recursion": nestsBy(recurse),
    "subtask-walks-every-path": { ...HANGS, ...nestsBy(walkEveryPath) },
    "table-of-10000-rows": {
      render() {
        return sound.render.call(this).split("\n", 10_002).join("\n");
      },
    },
    "counts-with-a-thousands-separator": {
      summary: (tasks) => sound.summary(tasks).replace(/\d+/g, (count) => Number(count).toLocaleString("en")),
    },
    "keeps-1500-dependencies": { distinct: (ids) => sound.distinct(ids).slice(0, 1500) },
    "queue-holds-1500": {
      enqueue(row) {
        if (row.status !== "READY_TO_EXECUTE" || this.ready.size < 1500) sound.enqueue.call(this, row);
      },
    },
  },
};
