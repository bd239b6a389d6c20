import type { State, Task } from "./task.js";

/**
 * Where a list keeps its tasks. A store knows none of the rules: it holds what it is told to hold.
 * Ids run from 1 to `size`, and 0 stands for "none".
 */
export interface Store {
  /** Runs `call` on one consistent state of the list. */
  read<T>(call: () => T): T;
  /** Runs `call` as one transaction. A call checks its input before it changes anything. */
  write<T>(call: () => T): T;
  backup(path: string): void;
  close(): void;

  size(): number;
  /** Adds a blocked task with no edges, and returns its id. */
  append(description: string, priority: number, parent: number): number;
  task(id: number): Task;
  priority(id: number): number;
  state(id: number): State;
  setState(id: number, state: State): void;
  /** The ready task with the least (priority, id). */
  firstReady(): number;

  /** How many of the task's dependencies have not succeeded. */
  pending(id: number): number;
  addPending(id: number, delta: number): void;
  /** How many of the task's subtasks have not succeeded. */
  pendingSubtasks(id: number): number;
  addPendingSubtasks(id: number, delta: number): void;
  /** How many of the task's edges lead to a failed prerequisite. */
  failures(id: number): number;
  /** Returns the task's state and its new count of failures: see `pack`. */
  addFailures(id: number, delta: number): number;

  /** Makes `prerequisite` a dependency of `id`, or one of its subtasks. It can be both, by two edges. */
  addEdge(id: number, prerequisite: number, isSubtask: boolean): void;
  hasDependency(id: number, on: number): boolean;
  hasSubtasks(id: number): boolean;
  /** The task's dependencies and subtasks. They are read as they are asked for, so stopping early is cheap. */
  prerequisites(id: number): Iterable<number>;
  /** The tasks that wait for it, read in the same way. */
  dependents(id: number): Iterable<number>;

  /**
   * The edges from a task to its dependents have consecutive numbers, and this is the first. A walk that
   * visits all of them goes by number, which allocates nothing.
   */
  firstEdge(id: number): number;
  /** One past the last of them. */
  endOfEdges(id: number): number;
  dependentAt(edge: number): number;
  leadsToParent(edge: number): boolean;
  /** Scratch space for a walk's queue, with room for every task and one more. */
  queue(): Int32Array;
  /** A hint that the edges of the tasks in this stretch of the queue will be walked next. */
  prefetchEdges(from: number, to: number): void;
}
