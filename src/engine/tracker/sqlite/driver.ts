// libsql and koffi are optional dependencies, with binaries for some platforms only. The package must build and
// load without them, so the little that is used of them is declared here.

import { createRequire } from "node:module";

export type Value = number | string;

export interface Statement {
  readonly reader: boolean;
  raw(): void;
  run(values: Value[]): void;
  get(values: Value[]): unknown;
}

export interface Database {
  readonly inTransaction: boolean;
  prepare(sql: string): Statement;
  exec(sql: string): void;
  close(): void;
}

type Driver = new (file: string, options: { timeout: number }) => Database;

// On Node 20, a CommonJS module that throws under `import()` ends the process, even inside `try`.
const require = createRequire(import.meta.url);

export function loadDriver(): Driver {
  return require("libsql");
}

export type Flock = (handle: number, operation: number) => number;

let flock: Flock | undefined;

/** The C library's `flock`, which Node lacks. Windows has none and needs none: its locks belong to a handle. */
export function loadFlock(): Flock {
  flock ??= process.platform === "win32" ? () => 0 : require("koffi").load(null).func("int flock(int, int)");
  return flock as Flock;
}

/** Whether lists can be stored on this platform. */
export function hasDriver(): boolean {
  try {
    loadDriver();
    loadFlock();
    return true;
  } catch {
    return false;
  }
}
