import type { Board, BoardId, BoardState, BoardTask } from "../../conformance/index.js";

export type Refused = { refused: true };
export const REFUSED: Refused = { refused: true };

export function guardedBy(claims: readonly string[]): BoardState[] {
  return (["active", "done"] as const).filter((state) =>
    claims.includes(state === "done" ? "guards-done" : "guards-start"),
  );
}

export interface PlainTask extends BoardTask {
  parent?: BoardId;
  /** It has been given a subtask. */
  isParent?: true;
}

/** A correct board that shares no code with the model. Its parts are small, so that a fault can replace one. */
export class PlainBoard implements Board {
  tasks: PlainTask[] = [];
  /** The id of every task that was ever added, in order. */
  given: BoardId[] = [];

  constructor(
    readonly cancelFrees: boolean,
    /** The states that a blocked task cannot be set to. */
    readonly guarded: BoardState[] = [],
  ) {}

  has(id: BoardId): boolean {
    return this.tasks.some((task) => task.id === id);
  }

  get(id: BoardId): PlainTask {
    const task = this.tasks.find((other) => other.id === id);
    if (!task) throw new Error(`there is no task ${JSON.stringify(id)}`);
    return task;
  }

  dependencies(task: BoardTask): BoardTask[] {
    return task.depends_on.map((id) => this.get(id));
  }

  dependents(id: BoardId): BoardTask[] {
    return this.tasks.filter(({ depends_on }) => depends_on.includes(id));
  }

  satisfies({ state }: BoardTask): boolean {
    return state === "done" || (state === "cancelled" && this.cancelFrees);
  }

  isBlocked(task: BoardTask): boolean {
    return this.dependencies(task).some((dependency) => !this.satisfies(dependency));
  }

  isReady(task: BoardTask): boolean {
    return task.state === "open" && !this.isBlocked(task);
  }

  /** Whether `from` is `to`, or depends on it at any remove. */
  reaches(from: BoardId, to: BoardId): boolean {
    return from === to || this.get(from).depends_on.some((id) => this.reaches(id, to));
  }

  newId(): BoardId {
    return this.given.length + 1;
  }

  unknownId(): BoardId {
    return 9999;
  }

  add(title: string, dependsOn: BoardId[], parent?: BoardId): BoardId | Refused {
    if (dependsOn.includes(this.unknownId())) return REFUSED;
    if (parent !== undefined) this.get(parent).isParent = true;
    const id = this.newId();
    this.given.push(id);
    this.tasks.push({ id, title, state: "open", depends_on: [...new Set(dependsOn)], parent });
    return id;
  }

  guards(task: BoardTask, state: BoardState): boolean {
    return this.guarded.includes(state) && this.isBlocked(task);
  }

  set(id: BoardId, state: BoardState): Refused | undefined {
    if (this.guards(this.get(id), state)) return REFUSED;
    this.get(id).state = state;
    return undefined;
  }

  link(id: BoardId, on: BoardId): Refused | undefined {
    const { depends_on } = this.get(id);
    if (!this.has(on) || this.reaches(on, id)) return REFUSED;
    if (!depends_on.includes(on)) depends_on.push(on);
    return undefined;
  }

  unlink(id: BoardId, on: BoardId): Refused | undefined {
    const task = this.get(id);
    task.depends_on = task.depends_on.filter((other) => other !== on);
    return undefined;
  }

  remove(id: BoardId): Refused | undefined {
    this.dropEdgesTo(id);
    this.tasks = this.tasks.filter((task) => task.id !== id);
    return undefined;
  }

  dropEdgesTo(id: BoardId): void {
    for (const task of this.tasks) task.depends_on = task.depends_on.filter((other) => other !== id);
  }

  ready(): BoardId[] {
    return this.tasks.filter((task) => this.isReady(task)).map(({ id }) => id);
  }

  next(): BoardId | undefined {
    return this.tasks.find((task) => this.isReady(task))?.id;
  }

  list(): BoardTask[] {
    return structuredClone(this.tasks);
  }
}
