// The rules of spec/board.md.
import { ancestorsIn } from "./order.js";

export const STATES = ["open", "active", "held", "done", "cancelled"] as const;
export type State = (typeof STATES)[number];

export interface Task {
  readonly id: string;
  readonly state: State;
  readonly depends_on: readonly string[];
  /** Only a parent has this: every subtask that it was given, also those that are gone. */
  readonly subtasks?: readonly string[];
}
export type Board = readonly Task[];

/** Stands for an id that no task has had. It is sent as `null`. */
export const UNKNOWN = "unknown";

/** A call that changes a board. An `add` carries the id that its task gets. */
export type Write =
  | { op: "add"; id: string; on: string[]; parent?: string }
  | { op: "set"; id: string; state: State }
  | { op: "link"; id: string; on: string }
  | { op: "unlink"; id: string; on: string }
  | { op: "remove"; id: string };

/** The capabilities that the implementation claims. */
type Claims = ReadonlySet<string>;

export function find(board: Board, id: string): Task | undefined {
  return board.find((task) => task.id === id);
}

export function dependents(board: Board, id: string): Task[] {
  return board.filter(({ depends_on }) => depends_on.includes(id));
}

/** The task's dependencies that are not satisfied. */
export function blockers(board: Board, { depends_on }: Task, claims: Claims): Task[] {
  const satisfies = (state: State) =>
    state === "done" || (state === "cancelled" && claims.has("cancel-frees"));
  return board.filter(({ id, state }) => depends_on.includes(id) && !satisfies(state));
}

export function ready(board: Board, claims: Claims): Task[] {
  return board.filter((task) => task.state === "open" && blockers(board, task, claims).length === 0);
}

export function isSubtask(board: Board, id: string): boolean {
  return board.some(({ subtasks }) => subtasks?.includes(id));
}

/** The board after a call that was not refused. */
export function apply(board: Board, write: Write): Board {
  const edit = (change: (task: Task) => Partial<Task>): Board =>
    board.map((task) => (task.id === write.id ? { ...task, ...change(task) } : task));
  const without = ({ depends_on }: Task, gone: string) => depends_on.filter((id) => id !== gone);
  const adopt = (task: Task): Task =>
    "parent" in write && task.id === write.parent
      ? { ...task, subtasks: [...(task.subtasks ?? []), write.id] }
      : task;
  switch (write.op) {
    case "add":
      return [...board.map(adopt), { id: write.id, state: "open", depends_on: [...new Set(write.on)] }];
    case "set":
      return edit(() => ({ state: write.state }));
    case "link":
      return edit(({ depends_on }) => ({ depends_on: [...new Set([...depends_on, write.on])] }));
    case "unlink":
      return edit((task) => ({ depends_on: without(task, write.on) }));
    case "remove":
      return board
        .filter(({ id }) => id !== write.id)
        .map((task) => ({ ...task, depends_on: without(task, write.id) }));
  }
}

export function mustRefuse(board: Board, write: Write, claims: Claims = new Set()): boolean {
  if (write.op === "add") return write.on.includes(UNKNOWN);
  if (write.op === "link") return write.on === UNKNOWN || closesCycle(board, write);
  const task = find(board, write.id);
  if (write.op !== "set" || task?.state !== "open" || blockers(board, task, claims).length === 0)
    return false;
  return write.state === "done"
    ? claims.has("guards-done")
    : write.state === "active" && claims.has("guards-start");
}

/** Whether the implementation has the choice of refusing the call. */
export function mayRefuse(board: Board, write: Write): boolean {
  const task = find(board, write.id);
  if (write.op === "add") return new Set(write.on).size < write.on.length;
  if (write.op === "link") return task?.depends_on.includes(write.on) === true;
  const hasEnded = task?.state === "done" || task?.state === "cancelled";
  return write.op === "remove" && (hasEnded || dependents(board, write.id).length > 0);
}

/** Whether the spec settles what the call does. No other call is sent. */
export function maySend(board: Board, write: Write, claims: Claims): boolean {
  const task = find(board, write.id);
  const mayName = (id: string, capability: string) =>
    id === UNKNOWN ? claims.has(capability) : board.some((other) => other.id === id && !other.subtasks);
  if (write.op === "add" && write.parent !== undefined)
    return !task && claims.has("subtasks") && write.on.length === 0 && takesSubtask(board, write.parent);
  if (write.op === "add") return !task && write.on.every((id) => mayName(id, "refuses-unknown"));
  if (!task || task.subtasks || (write.op === "link" && isSubtask(board, task.id))) return false;
  const blocked = blockers(board, task, claims).length > 0;

  // Some trackers take such a task out by joining its dependents to its dependencies.
  const takesOut = write.op === "remove" || (write.op === "set" && write.state === "cancelled");
  if (takesOut && blocked && dependents(board, task.id).length > 0) return false;

  if (write.op === "set")
    return isMove(task.state, write.state, blocked, claims) || mustRefuse(board, write, claims);
  if (!claims.has(write.op)) return false;
  if (write.op === "remove") return true;
  if (task.state !== "open" || !mayName(write.on, "refuses-unknown-links")) return false;
  if (write.op === "unlink") return task.depends_on.includes(write.on);
  const open = board.filter(({ state }) => state === "open");
  return !closesCycle(board, write) || (claims.has("refuses-cycles") && closesCycle(open, write));
}

function takesSubtask(board: Board, id: string): boolean {
  const { depends_on = [], subtasks = [] } = find(board, id) ?? {};
  const standsAlone = depends_on.length === 0 && dependents(board, id).length === 0 && !isSubtask(board, id);
  return standsAlone && [id, ...subtasks].every((other) => find(board, other)?.state === "open");
}

function isMove(from: State, to: State, blocked: boolean, claims: Claims): boolean {
  switch (to) {
    case "done":
      return !blocked && (from === "open" || from === "active");
    case "active":
      return !blocked && from === "open" && claims.has("start");
    case "held":
      return from === "open" && claims.has("hold");
    case "cancelled":
      return (
        (from === "open" || from === "active") && (claims.has("cancel-frees") || claims.has("cancel-blocks"))
      );
    case "open":
      return from === "held" || ((from === "done" || from === "cancelled") && claims.has("reopen"));
  }
}

/** Whether `id` depending on `on` would close a cycle among these tasks. */
function closesCycle(tasks: Board, { id, on }: { id: string; on: string }): boolean {
  return id === on || (find(tasks, on) !== undefined && ancestorsIn(tasks)(on).includes(id));
}
