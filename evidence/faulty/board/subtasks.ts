import type { Table } from "../../sound/fault.js";
import { PlainBoard, type PlainTask } from "../../sound/plain-board.js";
import { EVERY_BOARD_CLAIM as claims } from "../../sound/profiles.js";

const sound = PlainBoard.prototype;

export const subtasks: Table<PlainBoard> = {
  subtasks: {
    "finished-subtask-frees-nothing": {
      shipped: true,
      claims,
      satisfies(task: PlainTask) {
        return task.parent === undefined && sound.satisfies.call(this, task);
      },
    },
    "dependency-on-a-subtask-is-ignored": {
      claims,
      satisfies(task: PlainTask) {
        return task.parent !== undefined || sound.satisfies.call(this, task);
      },
    },
    "subtask-is-not-listed": {
      claims,
      list() {
        return this.tasks.filter(({ parent }) => parent === undefined);
      },
    },
    "second-subtask-replaces-the-first": {
      claims,
      list() {
        const isLast = (task: PlainTask): boolean =>
          task === this.tasks.findLast(({ parent }) => parent === task.parent);
        return this.tasks.filter((task) => task.parent === undefined || isLast(task));
      },
    },
    "finishing-a-subtask-finishes-its-sibling": {
      claims,
      set(id, state) {
        const { parent } = this.get(id);
        for (const task of this.tasks)
          if (state === "done" && parent && task.parent === parent) task.state = state;
        return sound.set.call(this, id, state);
      },
    },
    "finished-subtask-stays-ready": {
      claims,
      isReady(task: PlainTask) {
        return sound.isReady.call(this, task) || (task.parent !== undefined && task.state === "done");
      },
    },
  },
};
