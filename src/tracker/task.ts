export const STATUSES = ["BLOCKED", "READY_TO_EXECUTE", "IN_PROGRESS", "SUCCEEDED", "FAILED"] as const;

/** In lifecycle order. `changeTaskStatus` moves a task only to a later one. */
export type TaskStatus = (typeof STATUSES)[number];

/** A copy of a task as it stood when it was read. Changing it does not change the list. */
export interface Task {
  id: number;
  description: string;
  status: TaskStatus;
  dependsOn: number[];
  /** Absent when it is 0. */
  priority?: number;
  /** Present on a subtask. */
  parent?: number;
}

/** A status as it is stored. A failure is one of two states, since only a cascade is undone by a retry. */
export enum State {
  Blocked = 1,
  Ready = 2,
  InProgress = 3,
  Succeeded = 4,
  FailedByHand = 5,
  FailedByCascade = 6,
}

export function statusOf(state: State): TaskStatus {
  return STATUSES[Math.min(state, State.FailedByHand) - 1] as TaskStatus;
}

export function isTerminal(state: State): boolean {
  return state >= State.Succeeded;
}

export function isFailed(state: State): boolean {
  return state >= State.FailedByHand;
}

export function toTask(
  id: number,
  description: string,
  state: State,
  dependsOn: number[],
  priority: number,
  parent: number,
): Task {
  const task: Task = { id, description, status: statusOf(state), dependsOn };
  if (priority !== 0) task.priority = priority;
  if (parent !== 0) task.parent = parent;
  return task;
}
