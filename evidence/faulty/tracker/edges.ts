import type { Patch, Table } from "../../sound/fault.js";
import { isTerminal, List } from "../../sound/list.js";
import type { Row } from "../../sound/settler.js";

const sound = List.prototype;

const names = (changed: (cycle: number[]) => number[] | undefined): Patch<List> => ({
  link(id, on) {
    const { changed: made, cycle } = sound.link.call(this, id, on);
    return { changed: made, cycle: cycle && changed(cycle) };
  },
});

const seesCycles = (seen: (cycle: number[]) => boolean): Patch<List> => ({
  cycle(row, on) {
    const cycle = sound.cycle.call(this, row, on);
    return cycle && seen(cycle) ? cycle : undefined;
  },
});

export const edges: Table<List> = {
  link: {
    "link-leaves-task-ready": {
      append(row, on) {
        this.depend(row, on);
      },
    },
    "link-to-success-blocks-forced-task": {
      append(row, on) {
        this.depend(row, on);
        this.move(row, "BLOCKED");
      },
    },
    "link-to-success-is-not-kept": {
      append(row, on) {
        if (on.status !== "SUCCEEDED") sound.append.call(this, row, on);
      },
    },
    "link-to-failure-only-blocks": {
      append(row, on) {
        sound.append.call(this, row, on);
        if (on.status === "FAILED") row.failed--;
      },
    },
    "link-sorts-dependencies": {
      append(row, on) {
        sound.append.call(this, row, on);
        row.depends_on.sort((a, b) => a - b);
      },
    },
    "started-task-can-be-linked": {
      linkable: (row, on) => !isTerminal(row) && !row.depends_on.includes(on.id),
    },
    "link-can-be-repeated": { linkable: (row, on) => sound.linkable({ ...row, depends_on: [] }, on) },
    "link-to-own-subtask-exists": {
      linkable: (row, on) => sound.linkable(row, on) && !row.subtasks.includes(on.id),
    },
    "implied-link-exists": {
      linkable(row, on) {
        return sound.linkable(row, on) && (row === on || !this.path(row, on));
      },
    },
    "self-link-passes": seesCycles((cycle) => cycle.length > 1),
    "link-sees-cycles-up-to-2": seesCycles((cycle) => cycle.length <= 2),
    "link-sees-cycles-up-to-10": seesCycles((cycle) => cycle.length <= 10),
    "link-sees-cycles-up-to-100": seesCycles((cycle) => cycle.length <= 100),
    "link-to-lower-id-is-safe": seesCycles(([id = 0, on = id]) => on >= id),
    "link-cycle-ignores-subtasks": {
      claims: ["edges", "subtasks"],
      cycle(row, on) {
        this.searched = (from) => this.rowsOf(from.depends_on);
        const cycle = sound.cycle.call(this, row, on);
        this.searched = sound.searched;
        return cycle;
      },
    },
    "cycle-search-skips-finished-tasks": {
      searched(row) {
        return row.status === "SUCCEEDED" ? [] : this.prerequisitesOf(row);
      },
    },
    "cycle-search-skips-failed-tasks": {
      searched(row) {
        return row.status === "FAILED" ? [] : this.prerequisitesOf(row);
      },
    },
    "cycle-search-takes-first-prerequisite": {
      searched(row) {
        return this.prerequisitesOf(row).slice(0, 1);
      },
    },
    "reach-is-cached-past-a-link": () => {
      const cache = new Map<Row, Row[]>();
      return {
        claims: ["edges"],
        searched(row) {
          return cache.set(row, cache.get(row) ?? this.prerequisitesOf(row)).get(row) ?? [];
        },
      };
    },
    "link-to-unknown-id-says-changed": {
      link(id, on) {
        return this.find(id) && !this.find(on) ? { changed: true } : sound.link.call(this, id, on);
      },
    },
    "failed-task-can-be-linked": {
      linkable: (row, on) =>
        sound.linkable(row.status === "FAILED" && !row.byHand ? { ...row, status: "BLOCKED" } : row, on),
    },
    "link-ignores-older-failure": {
      append(row, on) {
        if (row.status === "READY_TO_EXECUTE") row.failed = 0;
        sound.append.call(this, row, on);
      },
    },
    "existing-link-found-by-substring": {
      linkable: (row, on) => sound.linkable(row, on) && !row.depends_on.join().includes(`${on.id}`),
    },
    "depth-not-updated-downstream": () => {
      const depths = new Map<Row, number>();
      const depth = (row: Row): number => depths.get(row) ?? 0;
      return {
        claims: ["edges"],
        depend(row, on) {
          depths.set(row, Math.max(depth(row), depth(on) + 1));
          sound.depend.call(this, row, on);
        },
        cycle(row, on) {
          return depth(on) < depth(row) ? undefined : sound.cycle.call(this, row, on);
        },
      };
    },
    "cycle-search-skips-started-parents-dependencies": {
      searched(row) {
        return row.status === "IN_PROGRESS" && row.subtasks.length > 0
          ? this.rowsOf(row.subtasks)
          : this.prerequisitesOf(row);
      },
    },
  },
  "link-names-cycle": {
    "link-names-no-cycle": names(() => undefined),
    "link-cycle-starts-at-on": names(([id = 0, ...rest]) => [...rest, id]),
    "link-cycle-backwards": names(([id = 0, on, ...rest]) =>
      on === undefined ? [id] : [id, on, ...rest.reverse()],
    ),
    "link-cycle-closed-by-repeat": names((cycle) => [...cycle, ...cycle.slice(0, 1)]),
    "self-link-named-twice": names((cycle) => (cycle.length === 1 ? [...cycle, ...cycle] : cycle)),
    "link-cycle-keeps-dead-ends": {
      cycle(row, on) {
        const visited = new Set([row]);
        const reaches = (from: Row): boolean =>
          from === row || (!visited.has(from) && visited.add(from) && this.searched(from).some(reaches));
        return reaches(on) ? [...visited].map(({ id }) => id) : undefined;
      },
    },
  },
  "success-unblocks": {
    "refused-link-leaves-its-count": {
      cycle(row, on) {
        const cycle = sound.cycle.call(this, row, on);
        if (cycle) row.pending++;
        return cycle;
      },
    },
    "link-has-no-reverse-edge": {
      append(row, on) {
        sound.append.call(this, row, on);
        on.waiters.pop();
      },
    },
  },
  "pending-count": {
    "link-forgets-older-dependencies": {
      append(row, on) {
        if (row.status === "READY_TO_EXECUTE") row.pending = 0;
        sound.append.call(this, row, on);
      },
    },
  },
};
