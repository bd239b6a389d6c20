import { pathToFileURL } from "node:url";
import { type Database, loadDriver, type Statement, type Value } from "./driver.js";
import { StorageError, storageError } from "./storage-error.js";

/** By primary result code: https://sqlite.org/rescode.html */
const REASONS: Record<number, StorageError["reason"]> = {
  5: "busy",
  8: "read-only",
  11: "damaged",
  13: "full",
  19: "damaged",
  26: "foreign",
};

/**
 * A transaction takes its lock as it begins. So a writer never acts on a state that has since changed, and no
 * prepared statement meets a busy file: libsql would leave it running, and holding on to its next lock.
 */
const BEGIN = { read: "BEGIN; PRAGMA list.schema_version", write: "BEGIN EXCLUSIVE" };

function openInMemory(file: string, timeout: number): Database {
  try {
    const Driver = loadDriver();
    return new Driver(":memory:", { timeout });
  } catch (cause) {
    const problem = `the package libsql is not installed, or has no binary for ${process.platform} ${process.arch}`;
    throw new StorageError("io", `${file} cannot be opened: ${problem}`, { cause });
  }
}

/** One SQLite file, under the schema name `list`. Whatever goes wrong with it is a `StorageError`. */
export class Connection {
  readonly #database: Database;
  readonly #statements = new Map<string, Statement>();
  #closed = false;

  constructor(
    readonly file: string,
    mode: "ro" | "rw" | "rwc",
    busyTimeout: number,
  ) {
    // libsql's `close` keeps a file open until its statements are garbage collected. DETACH lets go at once.
    this.#database = openInMemory(file, busyTimeout);
    this.run("ATTACH ? AS list", `${pathToFileURL(file)}?mode=${mode}`);
  }

  exec(sql: string): void {
    this.#guarded(() => this.#database.exec(sql));
  }

  run(sql: string, ...values: Value[]): void {
    this.#guarded(() => this.#prepared(sql).run(values));
  }

  /** The first row that a query gives. */
  row<Row extends Value[]>(sql: string, ...values: Value[]): Row | undefined {
    return this.#guarded(() => this.#prepared(sql).get(values) as Row | undefined);
  }

  /** The first column of the first row, from a query that always gives one. */
  value<T extends Value = number>(sql: string, ...values: Value[]): T {
    return (this.row<[T]>(sql, ...values) as [T])[0];
  }

  /** The columns of a query whose one row is made of `json_group_array`s: far faster than many rows. */
  arrays<Arrays extends unknown[][]>(sql: string, ...values: Value[]): Arrays {
    return (this.row(sql, ...values) as string[]).map((json) => JSON.parse(json)) as Arrays;
  }

  transaction<T>(kind: "read" | "write", call: () => T): T {
    try {
      this.exec(BEGIN[kind]);
      const result = call();
      this.exec("COMMIT");
      return result;
    } catch (error) {
      // After some errors, a full disk among them, SQLite has rolled back already.
      if (!this.#closed && this.#database.inTransaction) this.exec("ROLLBACK");
      throw error;
    }
  }

  close(): void {
    if (this.#closed) return;
    this.exec("DETACH list");
    this.#closed = true;
    this.#statements.clear();
    this.#database.close();
  }

  #prepared(sql: string): Statement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#database.prepare(sql);
      if (statement.reader) statement.raw();
      this.#statements.set(sql, statement);
    }
    return statement;
  }

  #guarded<T>(call: () => T): T {
    if (this.#closed) throw storageError(this.file, "closed");
    try {
      return call();
    } catch (error) {
      // libsql does not reset a statement that fails, which would then run again with its old values.
      this.#statements.clear();
      const { rawCode, message } = error as Error & { rawCode: number };
      throw storageError(this.file, REASONS[rawCode & 0xff] ?? "io", message);
    }
  }
}
