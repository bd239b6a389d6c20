import type { Status } from "../../conformance/protocol/messages.js";
import { type List, mayMove, type PlainTask, plainTable, waitingStatus } from "./list.js";

/** Keeps no reverse edges: after each change it goes over every task, until a pass changes nothing. */
export class BruteForceList implements List {
  readonly #tasks = new Map<number, PlainTask>();

  addTask(description: string, ids: number[]): PlainTask {
    const dependsOn = [...new Set(ids)];
    const task = { id: this.#tasks.size + 1, description, status: this.#statusOn(dependsOn), dependsOn };
    this.#tasks.set(task.id, task);
    return task;
  }

  getTask(id: number): PlainTask | undefined {
    return this.#tasks.get(id);
  }

  changeTaskStatus(id: number, status: Status): boolean {
    const task = this.#tasks.get(id);
    if (!task || !mayMove(task, status)) return false;
    task.status = status;
    for (let moved = true; moved; ) {
      moved = false;
      for (const other of this.#tasks.values()) {
        if (other.status !== "BLOCKED") continue;
        other.status = this.#statusOn(other.dependsOn);
        moved ||= other.status !== "BLOCKED";
      }
    }
    return true;
  }

  renderForLlm(): string {
    return plainTable(this.#tasks.values());
  }

  #statusOn(dependsOn: number[]): Status {
    return waitingStatus(dependsOn.map((on) => (this.#tasks.get(on) as PlainTask).status));
  }
}
