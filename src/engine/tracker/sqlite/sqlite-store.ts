import { grow } from "../arrays/grow.js";
import type { Store } from "../store/store.js";
import { pack, State, statusOf, type Task, toTask } from "../store/task.js";
import { backUp } from "./backup.js";
import type { Connection } from "./connection.js";
import { DependentEdges } from "./dependent-edges.js";
import type { FileLock } from "./file-lock.js";
import { type FileOptions, type OpenFile, openFile } from "./open-file.js";
import { storageError } from "./storage-error.js";
import { Column, TaskRows } from "./task-rows.js";

/** How many of a task's edges a search reads at a time. */
const PAGE_SIZE = 64;

/**
 * A list in a SQLite file. Nothing is remembered beyond a transaction, so memory cannot disagree with the file
 * after an error or another process's call.
 */
export class SqliteStore implements Store {
  readonly #connection: Connection;
  readonly #lock: FileLock;
  #rows: TaskRows;
  #edges: DependentEdges;
  #queue = new Int32Array(0);

  static async open(file: string, options: FileOptions): Promise<SqliteStore> {
    return new SqliteStore(await openFile(file, options));
  }

  private constructor({ connection, lock }: OpenFile) {
    this.#connection = connection;
    this.#lock = lock;
    this.#rows = new TaskRows(connection);
    this.#edges = new DependentEdges(connection);
  }

  read<T>(call: () => T): T {
    return this.#lock.hold(() => this.#transaction("read", call));
  }

  write<T>(call: () => T): T {
    return this.#lock.hold(() => this.#transaction("write", call));
  }

  backup(path: string): void {
    this.#lock.hold(() => backUp(this.#connection, path));
  }

  close(): void {
    this.#connection.close();
    this.#lock.close();
  }

  size(): number {
    return this.#connection.value("SELECT coalesce(max(id), 0) FROM tasks");
  }

  append(description: string, priority: number, parent: number): number {
    const id = this.size() + 1;
    const sql = `INSERT INTO tasks
      (id, priority, parent, description, state, has_subtasks, pending, pending_subtasks, failures)
      VALUES (?, ?, ?, ?, ${State.Blocked}, 0, 0, 0, 0)`;
    // As JSON, since SQLite's text keeps neither NUL nor a lone surrogate.
    this.#connection.run(sql, id, priority, parent, JSON.stringify(description));
    return id;
  }

  task(id: number): Task {
    const columns = `description, priority, parent, (
      SELECT json_group_array(prerequisite ORDER BY position) FROM edges WHERE dependent = id AND NOT is_subtask
    )`;
    const [description, priority, parent, dependsOn] = this.#select<[string, number, number, string]>(
      columns,
      id,
    );
    const status = statusOf(this.state(id), this.failures(id));
    return toTask(id, this.#decode(description, id), status, JSON.parse(dependsOn), priority, parent);
  }

  priority(id: number): number {
    return this.#select<[number]>("priority", id)[0];
  }

  state(id: number): State {
    return this.#rows.get(id, Column.State);
  }

  setState(id: number, state: State): void {
    this.#rows.set(id, Column.State, state);
  }

  /** Reads the file, so a call asks before it changes a state. */
  firstReady(): number {
    const sql = `SELECT id FROM tasks WHERE state = ${State.Ready} ORDER BY priority, id LIMIT 1`;
    return this.#connection.row<[number]>(sql)?.[0] ?? 0;
  }

  pending(id: number): number {
    return this.#rows.get(id, Column.Pending);
  }

  addPending(id: number, delta: number): void {
    this.#rows.add(id, Column.Pending, delta);
  }

  pendingSubtasks(id: number): number {
    return this.#rows.get(id, Column.PendingSubtasks);
  }

  addPendingSubtasks(id: number, delta: number): void {
    this.#rows.add(id, Column.PendingSubtasks, delta);
  }

  failures(id: number): number {
    return this.#rows.get(id, Column.Failures);
  }

  addFailures(id: number, delta: number): number {
    this.#rows.add(id, Column.Failures, delta);
    return pack(this.state(id), this.failures(id));
  }

  addEdge(id: number, prerequisite: number, isSubtask: boolean): void {
    const position = "(SELECT coalesce(max(position), 0) + 1 FROM edges WHERE dependent = ?2)";
    this.#connection.run(
      `INSERT INTO edges VALUES (?1, ?2, ?3, ${position})`,
      prerequisite,
      id,
      Number(isSubtask),
    );
    this.#edges.forget(prerequisite);
    if (isSubtask) this.#rows.set(id, Column.HasSubtasks, 1);
  }

  hasDependency(id: number, on: number): boolean {
    const sql = "SELECT 1 FROM edges WHERE prerequisite = ? AND dependent = ? AND is_subtask = 0";
    return this.#connection.row(sql, on, id) !== undefined;
  }

  hasSubtasks(id: number): boolean {
    return this.#rows.get(id, Column.HasSubtasks) === 1;
  }

  prerequisites(id: number): Iterable<number> {
    return this.#neighbours(id, "dependent", "prerequisite", "position");
  }

  dependents(id: number): Iterable<number> {
    return this.#neighbours(id, "prerequisite", "dependent", "dependent");
  }

  firstEdge(id: number): number {
    return this.#edges.first(id);
  }

  endOfEdges(id: number): number {
    return this.#edges.end(id);
  }

  dependentAt(edge: number): number {
    return this.#edges.dependentAt(edge);
  }

  leadsToParent(edge: number): boolean {
    return this.#edges.leadsToParent(edge);
  }

  queue(): Int32Array {
    this.#queue = grow(this.#queue, this.size());
    return this.#queue;
  }

  /** `DependentEdges` reads ahead by itself. */
  prefetchEdges(): void {}

  #transaction<T>(kind: "read" | "write", call: () => T): T {
    return this.#connection.transaction(kind, () => {
      try {
        const result = call();
        this.#rows.save();
        return result;
      } finally {
        this.#rows = new TaskRows(this.#connection);
        this.#edges = new DependentEdges(this.#connection);
      }
    });
  }

  #select<Columns extends (number | string)[]>(columns: string, id: number): Columns {
    const row = this.#connection.row<Columns>(`SELECT ${columns} FROM tasks WHERE id = ?`, id);
    if (!row) throw storageError(this.#connection.file, "damaged", `task ${id} is missing`);
    return row;
  }

  /** The far ends of a task's edges, read a page at a time in the order of an indexed column. */
  *#neighbours(id: number, nearEnd: string, farEnd: string, order: string): Generator<number> {
    const sql = `SELECT json_group_array(${farEnd}), max(${order})
      FROM (SELECT * FROM edges WHERE ${nearEnd} = ? AND ${order} > ? ORDER BY ${order} LIMIT ${PAGE_SIZE})`;
    for (let after = 0; ; ) {
      const [json, last] = this.#connection.row(sql, id, after) as [string, number];
      const page: number[] = JSON.parse(json);
      yield* page;
      if (page.length < PAGE_SIZE) return;
      after = last;
    }
  }

  #decode(json: string, id: number): string {
    try {
      return JSON.parse(json);
    } catch {
      throw storageError(this.#connection.file, "damaged", `the description of task ${id} is not JSON`);
    }
  }
}
