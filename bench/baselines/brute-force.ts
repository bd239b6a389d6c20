import { ObjectList } from "./object-list.js";

/** Keeps no reverse edges: after each change it goes over every task, until a pass changes nothing. */
export class BruteForceList extends ObjectList {
  protected spread(): void {
    for (let moved = true; moved; ) {
      moved = false;
      for (const task of this.tasks.values()) {
        if (task.status !== "BLOCKED") continue;
        task.status = this.statusOn(task.dependsOn);
        moved ||= task.status !== "BLOCKED";
      }
    }
  }
}
