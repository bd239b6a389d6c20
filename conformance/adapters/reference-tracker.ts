import { join } from "node:path";
import { TaskRefusedError } from "../../src/engine/tracker/errors.js";
import { openTodoList } from "../../src/engine/tracker/open-todo-list.js";
import { hasDriver } from "../../src/engine/tracker/sqlite/driver.js";
import type { Task } from "../../src/engine/tracker/store/task.js";
import { TodoList } from "../../src/engine/tracker/todo-list.js";
import { CAPABILITIES } from "../profiles/registry.js";
import type { Tracker, TrackerImplementation, Task as WireTask } from "../profiles/tracker/protocol.js";

/** `TodoList` as the tracker profile. It claims storage only on a platform that has SQLite. */
export function referenceTracker(strict: boolean): TrackerImplementation {
  const unclaimed = [strict ? "forced" : "strict"];
  if (!hasDriver()) unclaimed.push("durable", "shared");
  return {
    capabilities: CAPABILITIES.tracker.filter((capability) => !unclaimed.includes(capability)),
    create: () => asTracker(new TodoList({ strict })),
    // The suite kills processes but never cuts the power, so flushing would only slow it down.
    open: async (folder) => asTracker(await openTodoList(join(folder, "tasks.db"), { strict, sync: false })),
  };
}

function asTracker(todo: TodoList): Tracker {
  return {
    add({ description, depends_on, priority, parent }) {
      try {
        return onWire(todo.addTask(description, depends_on, { priority, parent }));
      } catch (error) {
        if (!(error instanceof TaskRefusedError)) throw error;
        return error.reason === "terminal" ? { refused: true } : { refused: true, reason: error.reason };
      }
    },
    get(id) {
      const task = todo.getTask(id);
      return task ? onWire(task) : null;
    },
    list: () => todo.listTasks().map(onWire),
    change: (id, status) => todo.changeTaskStatus(id, status),
    render: () => todo.renderForLlm(),
    retry: (id) => todo.retryTask(id),
    causes: (id) => todo.failureCauses(id),
    link: (id, on) => todo.addDependency(id, on),
    next: () => todo.nextTask()?.id ?? null,
    claim: () => todo.claimTask()?.id ?? null,
    close: () => todo.close(),
  };
}

function onWire({ id, description, status, dependsOn }: Task): WireTask {
  return { id, description, status, depends_on: dependsOn };
}
