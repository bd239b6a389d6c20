import { inspect } from "node:util";
import { expectOptions, expectPath, invalid } from "./arguments.js";
import { ArrayStore } from "./arrays/array-store.js";
import { type CompactViewOptions, renderCompactView } from "./compact-view.js";
import { TaskRefusedError } from "./errors.js";
import { findCauses, findPath } from "./search.js";
import { addDependencies, addPrerequisite, fail, hasFailed, isTerminal, retry, succeed } from "./settle.js";
import type { Store } from "./store/store.js";
import { STATUSES, State, type Task, type TaskStatus } from "./store/task.js";
import { renderTable } from "./table.js";

export interface TodoListOptions {
  /** Whether `changeTaskStatus` refuses to move a blocked task anywhere but to `FAILED`. Default: false. */
  strict?: boolean;
}

export interface AddTaskOptions {
  /** Any safe integer. The lowest is taken first. Default: 0. */
  priority?: number;
  /** The id of the task that this one is a subtask of. */
  parent?: number;
}

/** The key of the option that gives a list its store. It is not exported from the package. */
export const STORE = Symbol("store");

const ADD_OPTIONS = ["priority", "parent"];

/** A list of tasks that depend on each other. It settles before each call returns: see spec/tracker.md. */
export class TodoList {
  readonly #store: Store;
  readonly #strict: boolean;

  constructor(options: TodoListOptions = {}) {
    expectOptions(options, ["strict"]);
    this.#store = (options as { [STORE]?: Store })[STORE] ?? new ArrayStore();
    this.#strict = strictIn(options);
  }

  /** Throws a `TaskRefusedError` for an unknown dependency or a parent that cannot take the task. */
  addTask(description: string, dependsOn?: readonly number[] | null, options: AddTaskOptions = {}): Task {
    expectOptions(options, ADD_OPTIONS);
    const priority = options.priority ?? 0;
    const parent = options.parent ?? undefined;
    if (typeof description !== "string") throw invalid("a description must be a string", description);
    if (!Array.isArray(dependsOn ?? [])) throw invalid("dependencies must be an array of ids", dependsOn);
    if (!Number.isSafeInteger(priority)) throw invalid("a priority must be a safe integer", priority);
    const dependencies = distinct(dependsOn ?? []);

    const store = this.#store;
    return store.write(() => {
      for (const on of dependencies) if (!this.#has(on)) throw unknown("dependency", on);
      if (parent !== undefined) this.#checkParent(parent, dependencies);

      const id = store.append(description, priority, parent ?? 0);
      addDependencies(store, id, dependencies);
      if (parent !== undefined) addPrerequisite(store, parent, id, true);
      return store.task(id);
    });
  }

  getTask(id: number): Task | undefined {
    return this.#store.read(() => (this.#has(id) ? this.#store.task(id) : undefined));
  }

  /** Every task, by id. */
  listTasks(): Task[] {
    const store = this.#store;
    return store.read(() => Array.from({ length: store.size() }, (_, index) => store.task(index + 1)));
  }

  /** Moves a task forward. Returns false, and changes nothing, for an unknown id or a move that is not allowed. */
  changeTaskStatus(id: number, status: TaskStatus): boolean {
    const to: State = STATUSES.indexOf(status) + 1;
    if (to < State.Blocked) throw invalid(`a status must be one of ${STATUSES.join(", ")}`, status);

    const store = this.#store;
    return store.write(() => {
      if (!this.#has(id)) return false;
      const from = store.state(id);
      if (isTerminal(store, id) || to <= from) return false;
      if (to === State.FailedByHand) fail(store, id);
      else if (store.hasSubtasks(id) || (this.#strict && from === State.Blocked)) return false;
      else if (to === State.Succeeded) succeed(store, id);
      else store.setState(id, to);
      return true;
    });
  }

  /** Undoes a failure and its cascade. Returns false unless the task has failed and no prerequisite has. */
  retryTask(id: number): boolean {
    const store = this.#store;
    return store.write(() => {
      if (!this.#has(id) || !hasFailed(store, id) || store.failures(id) > 0) return false;
      retry(store, id);
      return true;
    });
  }

  /** The tasks failed by hand that account for this task's failure, ascending. Empty unless it has failed. */
  failureCauses(id: number): number[] {
    return this.#store.read(() => (this.#has(id) ? findCauses(this.#store, id) : []));
  }

  /** Makes a task that has not started depend on another. A `cycle` that prevents it begins `[id, on, …]`. */
  addDependency(id: number, on: number): { changed: boolean; cycle?: number[] } {
    const store = this.#store;
    return store.write(() => {
      const isWaiting = this.#has(id) && store.state(id) <= State.Ready && !hasFailed(store, id);
      if (!isWaiting || !this.#has(on) || store.hasDependency(id, on)) return { changed: false };
      const path = findPath(store, [on], id);
      if (path) return { changed: false, cycle: [id, ...path.slice(0, -1)] };
      addPrerequisite(store, id, on, false);
      return { changed: true };
    });
  }

  /** The ready task with the least (priority, id). */
  nextTask(): Task | undefined {
    const store = this.#store;
    return store.read(() => {
      const id = store.firstReady();
      return id === 0 ? undefined : store.task(id);
    });
  }

  /** Moves the next task to `IN_PROGRESS` and returns it, in one step. */
  claimTask(): Task | undefined {
    const store = this.#store;
    return store.write(() => {
      const id = store.firstReady();
      if (id === 0) return undefined;
      store.setState(id, State.InProgress);
      return store.task(id);
    });
  }

  /** Every task as a tab-separated table. */
  renderForLlm(): string {
    return this.#store.read(() => renderTable(this.#store));
  }

  /** What an agent needs to act, within a token budget. Throws a `RangeError` if not even the header fits. */
  renderCompact(options: CompactViewOptions = {}): string {
    return this.#store.read(() => renderCompactView(this.#store, options));
  }

  /** Copies a stored list to a new file. It never replaces a file. */
  backup(path: string): void {
    expectPath(path);
    this.#store.backup(path);
  }

  /** Releases a stored list's file. It does nothing to a list in memory. */
  close(): void {
    this.#store.close();
  }

  #has(id: number): boolean {
    if (typeof id !== "number") throw invalid("an id must be a number", id);
    return Number.isInteger(id) && id >= 1 && id <= this.#store.size();
  }

  #checkParent(parent: number, dependencies: readonly number[]): void {
    if (!this.#has(parent)) throw unknown("parent", parent);
    if (isTerminal(this.#store, parent)) {
      throw new TaskRefusedError("terminal", `task ${parent} has finished, so it cannot take a subtask`);
    }
    const path = findPath(this.#store, dependencies, parent);
    if (path) {
      const cycle = [parent, "the subtask", ...path].join(" → ");
      throw new TaskRefusedError("cycle", `task ${parent} would wait for itself: ${cycle}`);
    }
  }
}

export function strictIn({ strict = false }: TodoListOptions): boolean {
  if (typeof strict !== "boolean") throw invalid("strict must be true or false", strict);
  return strict;
}

function distinct(ids: readonly number[]): readonly number[] {
  // A Set costs more than the rest of `addTask`, and most lists of dependencies are short and have no repeat.
  return ids.length <= 16 && ids.every((id, index) => ids.indexOf(id) === index) ? ids : [...new Set(ids)];
}

function unknown(role: string, id: unknown): TaskRefusedError {
  return new TaskRefusedError("unknown", `the ${role} ${inspect(id)} is not the id of a task in the list`);
}
