import type { Store } from "../store.js";
import { State, type Task, toTask } from "../task.js";
import { type Connection, storageError } from "./connection.js";
import { openFile } from "./open-file.js";

/** The columns of a task that change. */
type Row = [state: State, pending: number, pendingSubtasks: number, failures: number, hasSubtasks: number];
const ROW = "state, pending, pending_subtasks, failures, has_subtasks";

/**
 * A list in a SQLite file. A transaction reads each row once and writes each changed row once. Nothing is
 * remembered beyond it, so memory cannot disagree with the file after an error or another process's call.
 */
export class SqliteStore implements Store {
  readonly #connection: Connection;
  readonly #rows = new Map<number, Row>();
  readonly #changed = new Set<number>();
  /** What the edge cursor indexes: runs of dependents, each ended by 0, with a parent negated. */
  #dependents = [0];

  static async open(file: string, busyTimeout: number): Promise<SqliteStore> {
    return new SqliteStore(await openFile(file, busyTimeout));
  }

  private constructor(connection: Connection) {
    this.#connection = connection;
  }

  read<T>(call: () => T): T {
    return this.#transaction("read", call);
  }

  write<T>(call: () => T): T {
    return this.#transaction("write", call);
  }

  close(): void {
    this.#connection.close();
  }

  size(): number {
    return this.#connection.value("SELECT coalesce(max(id), 0) FROM tasks");
  }

  append(description: string, priority: number, parent: number): number {
    const id = this.size() + 1;
    const row: Row = [State.Blocked, 0, 0, 0, 0];
    const sql = `INSERT INTO tasks (id, priority, parent, description, ${ROW}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`;
    // As JSON, since SQLite's text keeps neither NUL nor a lone surrogate.
    this.#connection.run(sql, id, priority, parent, JSON.stringify(description), ...row);
    this.#rows.set(id, row);
    return id;
  }

  task(id: number): Task {
    const [state, description, dependsOn, priority, parent] = this.#select<
      [State, string, string, number, number]
    >(
      `state, description, (
        SELECT json_group_array(prerequisite ORDER BY position) FROM edges WHERE dependent = id AND NOT is_subtask
      ), priority, parent`,
      id,
    );
    const current = this.#rows.get(id)?.[0] ?? state;
    return toTask(id, this.#decode(description, id), current, JSON.parse(dependsOn), priority, parent);
  }

  priority(id: number): number {
    return this.#select<[number]>("priority", id)[0];
  }

  state(id: number): State {
    return this.#row(id)[0];
  }

  setState(id: number, state: State): void {
    this.#edit(id)[0] = state;
  }

  /** Reads the file, so a call asks before it changes a state. */
  firstReady(): number {
    const sql = `SELECT id FROM tasks WHERE state = ${State.Ready} ORDER BY priority, id LIMIT 1`;
    return this.#connection.row<[number]>(sql)?.[0] ?? 0;
  }

  pending(id: number): number {
    return this.#row(id)[1];
  }

  addPending(id: number, delta: number): void {
    this.#edit(id)[1] += delta;
  }

  pendingSubtasks(id: number): number {
    return this.#row(id)[2];
  }

  addPendingSubtasks(id: number, delta: number): void {
    this.#edit(id)[2] += delta;
  }

  failures(id: number): number {
    return this.#row(id)[3];
  }

  addFailures(id: number, delta: number): void {
    this.#edit(id)[3] += delta;
  }

  addEdge(id: number, prerequisite: number, isSubtask: boolean): void {
    const position = "(SELECT coalesce(max(position), 0) + 1 FROM edges WHERE dependent = ?2)";
    this.#connection.run(
      `INSERT INTO edges VALUES (?1, ?2, ?3, ${position})`,
      prerequisite,
      id,
      Number(isSubtask),
    );
    if (isSubtask) this.#edit(id)[4] = 1;
  }

  hasDependency(id: number, on: number): boolean {
    const sql = "SELECT 1 FROM edges WHERE prerequisite = ? AND dependent = ? AND is_subtask = 0";
    return this.#connection.row(sql, on, id) !== undefined;
  }

  hasSubtasks(id: number): boolean {
    return this.#row(id)[4] === 1;
  }

  prerequisites(id: number): number[] {
    return this.#ids("prerequisite", "dependent", id);
  }

  firstEdge(id: number): number {
    const first = this.#dependents.length;
    for (const dependent of this.#ids("iif(is_subtask, -dependent, dependent)", "prerequisite", id)) {
      this.#dependents.push(dependent);
    }
    this.#dependents.push(0);
    return this.nextEdge(first - 1);
  }

  nextEdge(edge: number): number {
    return this.#dependents[edge + 1] === 0 ? 0 : edge + 1;
  }

  dependentAt(edge: number): number {
    return Math.abs(this.#dependents[edge] as number);
  }

  leadsToParent(edge: number): boolean {
    return (this.#dependents[edge] as number) < 0;
  }

  #transaction<T>(kind: "read" | "write", call: () => T): T {
    return this.#connection.transaction(kind, () => {
      try {
        const result = call();
        const sql = `UPDATE tasks SET (${ROW}) = (?, ?, ?, ?, ?) WHERE id = ?`;
        for (const id of this.#changed) this.#connection.run(sql, ...this.#row(id), id);
        return result;
      } finally {
        this.#rows.clear();
        this.#changed.clear();
        this.#dependents = [0];
      }
    });
  }

  #row(id: number): Row {
    if (!this.#rows.has(id)) this.#rows.set(id, this.#select<Row>(ROW, id));
    return this.#rows.get(id) as Row;
  }

  #edit(id: number): Row {
    this.#changed.add(id);
    return this.#row(id);
  }

  #select<Columns extends (number | string)[]>(columns: string, id: number): Columns {
    const row = this.#connection.row<Columns>(`SELECT ${columns} FROM tasks WHERE id = ?`, id);
    if (!row) throw storageError(this.#connection.file, "damaged", `task ${id} is missing`);
    return row;
  }

  #ids(farEnd: string, nearEnd: string, id: number): number[] {
    const sql = `SELECT json_group_array(${farEnd}) FROM edges WHERE ${nearEnd} = ?`;
    return JSON.parse(this.#connection.value<string>(sql, id));
  }

  #decode(json: string, id: number): string {
    try {
      return JSON.parse(json);
    } catch {
      throw storageError(this.#connection.file, "damaged", `the description of task ${id} is not JSON`);
    }
  }
}
