// The settling rules of spec/tracker.md, driven by events: each walk visits only the edges that leave a
// task whose state it changed, and keeps the counters at their far ends true.

import type { Store } from "./store.js";
import { isFailed, State } from "./task.js";
import { Worklist } from "./worklist.js";

/** Joins a task to a prerequisite and counts it. The caller then settles the task. */
export function connect(store: Store, id: number, prerequisite: number, isSubtask: boolean): void {
  store.addEdge(id, prerequisite, isSubtask);
  const state = store.state(prerequisite);
  if (state === State.Succeeded) return;
  if (isSubtask) store.addPendingSubtasks(id, 1);
  else store.addPending(id, 1);
  if (isFailed(state)) store.addFailures(id, 1);
}

/** Settles the list around a task that has just become blocked or gained a prerequisite. */
export function settle(store: Store, id: number): void {
  if (store.state(id) !== State.Blocked) return;
  if (store.failures(id) > 0) fail(store, id, State.FailedByCascade);
  else if (release(store, id)) succeed(store, id);
}

/** A failure reaches every blocked dependent (rule 1), and a parent that is in progress (rule 3). */
export function fail(store: Store, root: number, how: State.FailedByHand | State.FailedByCascade): void {
  store.setState(root, how);
  const failed = new Worklist();
  for (let id = root; id !== 0; id = failed.take()) {
    for (let edge = store.firstEdge(id); edge !== 0; edge = store.nextEdge(edge)) {
      const dependent = store.dependentAt(edge);
      store.addFailures(dependent, 1);
      const state = store.state(dependent);
      if (state === State.Blocked || (state === State.InProgress && store.leadsToParent(edge))) {
        store.setState(dependent, State.FailedByCascade);
        failed.add(dependent);
      }
    }
  }
}

/** A success releases the direct dependents, and goes further only through a parent that it completes. */
export function succeed(store: Store, root: number): void {
  store.setState(root, State.Succeeded);
  const succeeded = new Worklist();
  for (let id = root; id !== 0; id = succeeded.take()) {
    for (let edge = store.firstEdge(id); edge !== 0; edge = store.nextEdge(edge)) {
      const dependent = store.dependentAt(edge);
      if (store.leadsToParent(edge)) store.addPendingSubtasks(dependent, -1);
      else store.addPending(dependent, -1);
      if (release(store, dependent)) {
        store.setState(dependent, State.Succeeded);
        succeeded.add(dependent);
      }
    }
  }
}

/**
 * Makes a blocked task ready if it waits for nothing (rule 2). Returns true for a parent that is complete,
 * which is to succeed instead: once it is in progress, only its subtasks count (rule 3).
 */
function release(store: Store, id: number): boolean {
  if (store.pendingSubtasks(id) > 0) return false;
  const state = store.state(id);
  if (state === State.InProgress) return store.hasSubtasks(id);
  if (state !== State.Blocked || store.pending(id) > 0) return false;
  if (store.hasSubtasks(id)) return true;
  store.setState(id, State.Ready);
  return false;
}

/** Blocks a failed task again, and with it each cascade failure left without a failed prerequisite (rule 4). */
export function revive(store: Store, root: number): void {
  store.setState(root, State.Blocked);
  const revived = new Worklist();
  for (let id = root; id !== 0; id = revived.take()) {
    for (let edge = store.firstEdge(id); edge !== 0; edge = store.nextEdge(edge)) {
      const dependent = store.dependentAt(edge);
      store.addFailures(dependent, -1);
      if (store.state(dependent) === State.FailedByCascade && store.failures(dependent) === 0) {
        store.setState(dependent, State.Blocked);
        revived.add(dependent);
      }
    }
  }
  // Each of the others waits for a task that was revived, so only the root can move on.
  settle(store, root);
}
