import type { Status } from "../../conformance/protocol/messages.js";
import { type List, mayMove, type PlainTask, plainTable, waitingStatus } from "./list.js";

/** The event-driven design as it is usually written: a `Map` each for tasks, reverse edges and counters. */
export class MapList implements List {
  readonly #tasks = new Map<number, PlainTask>();
  readonly #dependents = new Map<number, number[]>();
  readonly #pending = new Map<number, number>();

  addTask(description: string, ids: number[]): PlainTask {
    const id = this.#tasks.size + 1;
    const dependsOn = [...new Set(ids)];
    const statuses = dependsOn.map((on) => (this.#tasks.get(on) as PlainTask).status);
    const task = { id, description, status: waitingStatus(statuses), dependsOn };
    this.#tasks.set(id, task);
    this.#dependents.set(id, []);
    this.#pending.set(id, statuses.filter((status) => status !== "SUCCEEDED").length);
    for (const on of dependsOn) this.#dependents.get(on)?.push(id);
    return task;
  }

  getTask(id: number): PlainTask | undefined {
    return this.#tasks.get(id);
  }

  changeTaskStatus(id: number, status: Status): boolean {
    const task = this.#tasks.get(id);
    if (!task || !mayMove(task, status)) return false;
    task.status = status;
    if (status === "SUCCEEDED") this.#release(id);
    if (status === "FAILED") this.#cascade(id);
    return true;
  }

  renderForLlm(): string {
    return plainTable(this.#tasks.values());
  }

  #release(succeeded: number): void {
    for (const id of this.#dependents.get(succeeded) as number[]) {
      const pending = (this.#pending.get(id) as number) - 1;
      this.#pending.set(id, pending);
      const task = this.#tasks.get(id) as PlainTask;
      if (pending === 0 && task.status === "BLOCKED") task.status = "READY_TO_EXECUTE";
    }
  }

  #cascade(root: number): void {
    const reached = [root];
    for (const failed of reached) {
      for (const id of this.#dependents.get(failed) as number[]) {
        const task = this.#tasks.get(id) as PlainTask;
        if (task.status !== "BLOCKED") continue;
        task.status = "FAILED";
        reached.push(id);
      }
    }
  }
}
