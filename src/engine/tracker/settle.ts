// The settling rules, numbered as in spec/tracker.md. Each task counts its unfinished and its failed
// prerequisites, so settling visits only the dependents of the tasks whose status changes.
//
// Rules 1 and 5 together say that a blocked task has failed exactly while a prerequisite has. So a failure
// by cascade is not stored: it is a blocked task whose count of failures is above 0.

import type { Store } from "./store/store.js";
import * as task from "./store/task.js";

// V8 folds a module's own constants into its loops, but not imported ones.
const { pack, stateIn } = task;
const { Blocked, Ready, InProgress, Succeeded, FailedByHand } = task.State;

/** A cascade has the edges of this many queued tasks fetched at a time. */
const BATCH = 128;

export function failedByCascade(store: Store, id: number): boolean {
  return store.state(id) === Blocked && store.failures(id) > 0;
}

export function hasFailed(store: Store, id: number): boolean {
  return store.state(id) === FailedByHand || failedByCascade(store, id);
}

export function isTerminal(store: Store, id: number): boolean {
  return store.state(id) === Succeeded || hasFailed(store, id);
}

/** Gives a new task its dependencies. Nothing waits for it yet, so nothing else has to settle. */
export function addDependencies(store: Store, id: number, dependencies: readonly number[]): void {
  for (const on of dependencies) addCountedEdge(store, id, on, false);
  unblock(store, id);
}

/** Gives a task that is not terminal one more dependency or subtask, and settles the list. */
export function addPrerequisite(store: Store, id: number, prerequisite: number, isSubtask: boolean): void {
  addCountedEdge(store, id, prerequisite, isSubtask);
  if (store.state(prerequisite) === Succeeded) return;
  if (store.state(id) === Ready || hasFailed(store, prerequisite)) store.setState(id, Blocked);
  if (failedByCascade(store, id)) cascade(store, id, 1);
}

function addCountedEdge(store: Store, id: number, prerequisite: number, isSubtask: boolean): void {
  store.addEdge(id, prerequisite, isSubtask);
  if (store.state(prerequisite) === Succeeded) return;
  if (isSubtask) store.addPendingSubtasks(id, 1);
  else store.addPending(id, 1);
  if (hasFailed(store, prerequisite)) store.addFailures(id, 1);
}

export function fail(store: Store, id: number): void {
  store.setState(id, FailedByHand);
  cascade(store, id, 1);
}

/** Retries a failed task that has no failed prerequisite. */
export function retry(store: Store, id: number): void {
  store.setState(id, Blocked);
  cascade(store, id, -1);
  // Each other task that is revived waits for this one, so only this one can move on.
  if (unblock(store, id)) succeed(store, id);
}

/**
 * Spreads a failure (`delta` 1) or its undoing (-1). It goes on through each blocked task that gains its
 * first failed prerequisite (rule 1) or loses its last (rule 5).
 */
function cascade(store: Store, root: number, delta: 1 | -1): void {
  const justChanged = pack(Blocked, delta === 1 ? 1 : 0);
  const queue = store.queue();
  queue[0] = root;
  for (let taken = 0, added = 1; taken < added; ) {
    const endOfBatch = taken + BATCH;
    store.prefetchEdges(taken, Math.min(endOfBatch, added));
    while (taken < added && taken < endOfBatch) {
      const id = queue[taken++] as number;
      for (let edge = store.firstEdge(id), end = store.endOfEdges(id); edge < end; edge++) {
        const dependent = store.dependentAt(edge);
        const packed = store.addFailures(dependent, delta);
        // Queues the dependent if its status just changed. An `if` would often be mispredicted.
        queue[added] = dependent;
        added += +(packed === justChanged);
        // A parent in progress fails with its subtask (rule 3).
        if (stateIn(packed) === InProgress && store.leadsToParent(edge)) {
          store.setState(dependent, Blocked);
          added++;
        }
      }
    }
  }
}

/** A success unblocks the direct dependents, and goes further only through a parent that it completes. */
export function succeed(store: Store, root: number): void {
  store.setState(root, Succeeded);
  const queue = store.queue();
  queue[0] = root;
  for (let taken = 0, added = 1; taken < added; taken++) {
    const id = queue[taken] as number;
    for (let edge = store.firstEdge(id), end = store.endOfEdges(id); edge < end; edge++) {
      const dependent = store.dependentAt(edge);
      if (store.leadsToParent(edge)) store.addPendingSubtasks(dependent, -1);
      else store.addPending(dependent, -1);
      if (unblock(store, dependent)) {
        store.setState(dependent, Succeeded);
        queue[added++] = dependent;
      }
    }
  }
}

/**
 * Makes a blocked task ready if it waits for nothing (rule 2). A parent is never ready: the result says whether
 * it should now succeed. For a parent in progress, only its subtasks count (rule 4).
 */
function unblock(store: Store, id: number): boolean {
  const state = store.state(id);
  const isPastDependencies = state === Blocked ? store.pending(id) === 0 : state === InProgress;
  if (!isPastDependencies) return false;
  if (store.hasSubtasks(id)) return store.pendingSubtasks(id) === 0;
  if (state === Blocked) store.setState(id, Ready);
  return false;
}
