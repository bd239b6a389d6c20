import { expectOptions, expectPath, invalid } from "./arguments.js";
import { STORE, strictIn, TodoList, type TodoListOptions } from "./todo-list.js";

export interface OpenTodoListOptions extends TodoListOptions {
  /** How long a call waits for another process's transaction, in milliseconds. Default: 30,000. */
  busyTimeout?: number;
  /** Whether a change reaches the disk before its call returns. If not, a power cut can ruin the file. Default: true. */
  sync?: boolean;
}

/**
 * The list stored in the SQLite file `file`, which is created if it does not exist. Each call on it is one
 * transaction, committed before it returns, and several processes may share the file.
 */
export async function openTodoList(file: string, options: OpenTodoListOptions = {}): Promise<TodoList> {
  expectOptions(options, ["strict", "busyTimeout", "sync"]);
  const strict = strictIn(options);
  const { busyTimeout = 30_000, sync = true } = options;
  expectPath(file);
  if (typeof sync !== "boolean") throw invalid("sync must be true or false", sync);
  if (!Number.isInteger(busyTimeout) || busyTimeout < 0 || busyTimeout >= 2 ** 31) {
    throw new RangeError("busyTimeout must be a whole number of milliseconds, from 0 to 2^31 - 1");
  }
  const { SqliteStore } = await import("./sqlite/sqlite-store.js");
  const stored = { strict, [STORE]: await SqliteStore.open(file, { busyTimeout, sync }) };
  return new TodoList(stored);
}
