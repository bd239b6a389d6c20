import {
  chmodSync,
  closeSync,
  existsSync,
  fsyncSync,
  mkdtempSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Connection } from "./connection.js";
import { StorageError } from "./storage-error.js";

/** Writes one state of a list to a new file, which gets its name only once it is whole. */
export function backUp(source: Connection, path: string): void {
  const target = resolve(path);
  try {
    checkIsFree(target, source.file);
    const folder = mkdtempSync(`${target}.partial-`);
    try {
      const draft = join(folder, "list.db");
      copy(source, draft);
      // A rename replaces whatever is there, so the name is first taken in a way that fails if it is in use.
      writeFileSync(target, "", { flag: "wx" });
      renameSync(draft, target);
      if (process.platform !== "win32") flush(dirname(target), "r");
    } finally {
      rmSync(folder, { recursive: true });
    }
  } catch (cause) {
    const reason = cause instanceof StorageError ? cause.reason : "io";
    throw new StorageError(reason, `no backup was written to ${target}: ${(cause as Error).message}`, {
      cause,
    });
  }
}

function checkIsFree(target: string, source: string): void {
  if (!existsSync(dirname(target))) throw new Error("its folder does not exist");
  // SQLite would apply a log that an earlier file of this name left behind to the backup.
  const taken = [target, `${target}-wal`, `${target}-journal`].find(existsSync);
  if (taken) throw new Error(`${taken} already exists; choose another name`);
  // SQLite would take the backup for the list's journal, and delete it.
  const real = join(realpathSync(dirname(target)), basename(target));
  if (["-journal", "-wal", "-shm"].some((suffix) => real === realpathSync(source) + suffix)) {
    throw new Error("SQLite reserves that name; choose another");
  }
}

function copy(source: Connection, draft: string): void {
  source.run("VACUUM list INTO ?", pathToFileURL(draft).href);
  flush(draft, "r+");
  chmodSync(draft, statSync(source.file).mode);
}

function flush(path: string, flags: string): void {
  const handle = openSync(path, flags);
  try {
    fsyncSync(handle);
  } finally {
    closeSync(handle);
  }
}
