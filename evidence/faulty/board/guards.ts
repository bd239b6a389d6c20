import type { BoardId, BoardState, BoardTask } from "../../../conformance/index.js";
import type { Entry, Table } from "../../sound/fault.js";
import { PlainBoard, REFUSED } from "../../sound/plain-board.js";
import { EVERY_BOARD_CLAIM as claims } from "../../sound/profiles.js";

const sound = PlainBoard.prototype;

/** The guard on one state looks only at some of the dependencies. */
const guardSees = (
  guarded: BoardState,
  some: (dependencies: BoardTask[]) => BoardTask[],
): Entry<PlainBoard> => ({
  claims,
  guards(task, state) {
    if (state !== guarded) return sound.guards.call(this, task, state);
    return some(this.dependencies(task)).some((dependency) => !this.satisfies(dependency));
  },
});

/** An add goes on without the unknown dependencies that `isSeen` misses. */
const addSees = (isSeen: (place: number) => boolean): Entry<PlainBoard> => ({
  claims,
  add(title, dependsOn, parent) {
    const kept = dependsOn.filter((id, place) => this.has(id) || isSeen(place));
    return sound.add.call(this, title, kept, parent);
  },
});

export const guards: Table<PlainBoard> = {
  "guards-start": {
    "blocked-task-can-be-started": guardSees("active", () => []),
    "start-guard-lets-an-active-dependency-pass": guardSees("active", (all) =>
      all.filter(({ state }) => state !== "active"),
    ),
    "start-guard-sees-the-last-dependency": guardSees("active", (all) => all.slice(-1)),
  },
  "guards-done": {
    "blocked-task-can-be-finished": { shipped: true, ...guardSees("done", () => []) },
    "done-guard-sees-the-first-dependency": guardSees("done", (all) => all.slice(0, 1)),
    "done-guard-lets-a-held-dependency-pass": guardSees("done", (all) =>
      all.filter(({ state }) => state !== "held"),
    ),
  },
  "refuses-unknown": {
    "unknown-dependency-is-dropped": addSees(() => false),
    "only-the-first-dependency-is-looked-up": addSees((place) => place === 0),
    "task-waits-for-an-unknown-id": {
      shipped: true,
      claims,
      add(title, dependsOn, parent) {
        const known = dependsOn.filter((other) => this.has(other));
        const id = sound.add.call(this, title, known, parent) as BoardId;
        if (known.length < dependsOn.length) this.get(id).state = "held";
        return id;
      },
    },
  },
  "refuses-unknown-links": {
    "link-to-an-unknown-id-is-ignored": {
      claims,
      link(id, on) {
        return this.has(on) ? sound.link.call(this, id, on) : undefined;
      },
    },
    "link-to-an-unknown-id-throws": {
      claims,
      link(id, on) {
        return sound.link.call(this, id, this.get(on).id);
      },
    },
  },
  "refusal-changes-nothing": {
    "refused-finish-is-stored": {
      claims,
      set(id, state) {
        const refusal = sound.set.call(this, id, state);
        if (state === "done") this.get(id).state = state;
        return refusal;
      },
    },
    "add-on-an-unknown-id-leaves-its-task": {
      claims,
      add(title, dependsOn, parent) {
        const known = dependsOn.filter((other) => this.has(other));
        const id = sound.add.call(this, title, known, parent);
        return known.length < dependsOn.length ? REFUSED : id;
      },
    },
  },
};
