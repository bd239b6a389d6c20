import { accessSync, constants, existsSync, realpathSync, statSync } from "node:fs";
import { chmod } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Connection } from "./connection.js";
import { FileLock } from "./file-lock.js";
import { APPLICATION_ID, DAMAGE, FORMAT_VERSION, SCHEMA, SCHEMA_NAMES } from "./format.js";
import { type StorageError, storageError } from "./storage-error.js";

export interface FileOptions {
  busyTimeout: number;
  sync: boolean;
}

/** Use the connection only while holding the lock. */
export interface OpenFile {
  connection: Connection;
  lock: FileLock;
}

/** Opens a list's file, or creates it. Nothing is written to a file until it is known to be ours or empty. */
export async function openFile(path: string, options: FileOptions): Promise<OpenFile> {
  // SQLite keeps its journal beside the target of a link.
  const file = existsSync(path) ? realpathSync(path) : resolve(path);
  checkPath(file);
  await restoreWriting(file);

  const lock = new FileLock(file, options.busyTimeout);
  const deadline = performance.now() + options.busyTimeout;
  for (;;) {
    try {
      return { connection: lock.hold(() => tryToOpen(file, options)), lock };
    } catch (error) {
      if ((error as StorageError).reason !== "busy" || performance.now() >= deadline) {
        lock.close();
        throw error;
      }
      await sleep(20);
    }
  }
}

/** Names the problems that SQLite would report only as "unable to open", or not at all. */
function checkPath(file: string): void {
  if (!existsSync(dirname(file))) throw storageError(file, "io", "its folder does not exist");
  if (!existsSync(file)) return;
  const stats = statSync(file);
  if (stats.isDirectory()) throw storageError(file, "foreign", "it is a folder");
  // SQLite takes a file of one byte for an empty database, and would overwrite it.
  if (stats.size === 1) throw storageError(file, "foreign");
}

/** Reading a read-only list of 0.1.0 leaves read-only -wal and -shm files. Once it is writable, they must be too. */
async function restoreWriting(file: string): Promise<void> {
  const modeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mode ?? 0;
  const stuck = [`${file}-wal`, `${file}-shm`].filter(
    (path) => modeOf(file) & ~modeOf(path) & constants.S_IWUSR,
  );
  // Where this fails, a change to the list says that it is read-only.
  await Promise.allSettled(stuck.map((path) => chmod(path, modeOf(file))));
}

function tryToOpen(file: string, { busyTimeout, sync }: FileOptions): Connection {
  // Closing a writable connection folds the log into the file, so a file with a log is examined read-only.
  const hasLog = existsSync(file) && existsSync(`${file}-wal`);
  let connection = new Connection(file, hasLog ? "ro" : "rwc", 0);
  try {
    const isNew = connection.transaction("read", () => isEmpty(connection) || verify(connection));
    if (hasLog) {
      connection.close();
      connection = new Connection(file, "rwc", 0);
    }
    // On macOS a plain fsync stops at the disk's cache.
    connection.exec("PRAGMA fullfsync = ON");
    if (isWritable(file)) useRollbackJournal(connection);
    // A commit is the removal of the journal, which EXTRA flushes and FULL does not.
    connection.exec(`PRAGMA list.synchronous = ${sync ? "EXTRA" : "OFF"}`);
    if (isNew) connection.transaction("write", () => connection.exec(SCHEMA));
    connection.exec(`PRAGMA busy_timeout = ${busyTimeout}`);
    return connection;
  } catch (error) {
    connection.close();
    throw error;
  }
}

function isWritable(file: string): boolean {
  try {
    accessSync(file, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * Lists of 0.1.0 have a write-ahead log, which this folds into the file. A log is safe only while every
 * connection keeps its locks between calls, and grows without bound behind a reader.
 */
function useRollbackJournal(connection: Connection): void {
  try {
    connection.exec("PRAGMA list.journal_mode = DELETE");
  } catch (error) {
    if ((error as StorageError).reason !== "busy") throw error;
    throw storageError(
      connection.file,
      "busy",
      "close it in dagcheck 0.1.0 and other programs, then try again",
    );
  }
}

function isEmpty(connection: Connection): boolean {
  return [
    "PRAGMA list.application_id",
    "PRAGMA list.user_version",
    "SELECT count(*) FROM list.sqlite_schema",
  ].every((query) => connection.value(query) === 0);
}

function verify(connection: Connection): undefined {
  const { file } = connection;
  if (connection.value("PRAGMA list.application_id") !== APPLICATION_ID) throw storageError(file, "foreign");

  const version = connection.value("PRAGMA list.user_version");
  if (version > FORMAT_VERSION) {
    throw storageError(
      file,
      "newer",
      `its format is version ${version}; this release reads ${FORMAT_VERSION}`,
    );
  }
  if (version < 1) throw storageError(file, "damaged", "it has no format version");

  for (const name of SCHEMA_NAMES) {
    if (!connection.row("SELECT 1 FROM list.sqlite_schema WHERE name = ?", name)) {
      throw storageError(file, "damaged", `"${name}" is missing from its schema`);
    }
  }
  // SQLite reads the missing end of a last page as zeros, unless the log still holds that page.
  const logged = statSync(`${file}-wal`, { throwIfNoEntry: false })?.size;
  if (!logged && statSync(file).size % connection.value("PRAGMA list.page_size") !== 0) {
    throw storageError(file, "damaged", "it ends in the middle of a page");
  }
  const verdict = connection.value<string>("PRAGMA list.integrity_check(1)");
  if (verdict !== "ok") throw storageError(file, "damaged", verdict.replaceAll("\n", " "));
  for (const [damage, query] of Object.entries(DAMAGE)) {
    if (connection.value(query)) throw storageError(file, "damaged", damage);
  }
}
