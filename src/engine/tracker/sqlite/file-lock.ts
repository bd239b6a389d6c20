// SQLite locks with fcntl, and a process loses such a lock when it closes any handle on the file. An
// asynchronous `readFile` does that from another thread, so it can happen in the middle of a commit. Another
// process would then take the commit for a crashed one, and undo it. A flock belongs to its own handle.

import { closeSync, constants, openSync } from "node:fs";
import { dirname } from "node:path";
import { type Flock, loadFlock } from "./driver.js";
import { storageError } from "./storage-error.js";

const LOCK_EX_NB = 2 | 4;
const LOCK_UN = 8;

const POLL_MS = 1;
/** A process that has made calls for this long without a pause makes one, so that those that wait get a turn. */
const LONGEST_TURN_MS = 100;
const PAUSE_MS = 3 * POLL_MS;

const NEVER_CHANGED = new Int32Array(new SharedArrayBuffer(4));

function sleep(milliseconds: number): void {
  Atomics.wait(NEVER_CHANGED, 0, 0, milliseconds);
}

/** Lets one call at a time use a list's file. The system releases it if the process dies. */
export class FileLock {
  readonly #file: string;
  readonly #busyTimeout: number;
  readonly #flock: Flock;
  #handle: number | undefined;
  #turnBegan = 0;
  #released = -Infinity;

  /** Creates the file if there is none. */
  constructor(file: string, busyTimeout: number) {
    this.#file = file;
    this.#busyTimeout = busyTimeout;
    try {
      this.#flock = loadFlock();
      // Only Linux keeps the two kinds of lock apart. Elsewhere a flock on the file would shut SQLite out.
      this.#handle =
        process.platform === "linux"
          ? openSync(file, constants.O_RDONLY | constants.O_CREAT, 0o644)
          : openSync(dirname(file), "r");
    } catch (error) {
      throw storageError(file, "io", (error as Error).message);
    }
  }

  hold<T>(call: () => T): T {
    const handle = this.#handle;
    if (handle === undefined) throw storageError(this.#file, "closed");
    this.#acquire(handle);
    try {
      return call();
    } finally {
      this.#flock(handle, LOCK_UN);
      this.#released = performance.now();
    }
  }

  close(): void {
    if (this.#handle !== undefined) closeSync(this.#handle);
    this.#handle = undefined;
  }

  #acquire(handle: number): void {
    if (performance.now() - this.#released >= PAUSE_MS) this.#turnBegan = performance.now();
    if (performance.now() - this.#turnBegan > LONGEST_TURN_MS) this.#pause(PAUSE_MS);
    const deadline = performance.now() + this.#busyTimeout;
    while (this.#flock(handle, LOCK_EX_NB) !== 0) {
      if (performance.now() >= deadline) throw storageError(this.#file, "busy");
      this.#pause(POLL_MS);
    }
  }

  #pause(milliseconds: number): void {
    sleep(milliseconds);
    this.#turnBegan = performance.now();
  }
}
