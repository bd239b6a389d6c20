import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Board } from "../../conformance/index.js";
import type { PlainBoard } from "./plain-board.js";

export type Operation = "add" | "set" | "link" | "unlink" | "remove" | "ready" | "next" | "list";

/**
 * Keeps a board in a folder, as one file for each version. A version is published by a hard link, which is
 * atomic and fails if another process was first. So there is no lock for a kill to leave behind.
 */
export class BoardStore {
  version = 0;

  constructor(
    readonly folder: string,
    readonly empty: () => PlainBoard,
  ) {}

  fileOf(version: number): string {
    return join(this.folder, `${version}.json`);
  }

  load(): PlainBoard {
    while (existsSync(this.fileOf(this.version + 1))) this.version++;
    const stored = this.version > 0 ? JSON.parse(readFileSync(this.fileOf(this.version), "utf8")) : {};
    return Object.assign(this.empty(), stored);
  }

  /** Returns false if the board has changed since it was loaded. */
  publish({ tasks, given }: PlainBoard): boolean {
    const draft = join(this.folder, `draft-${crypto.randomUUID()}`);
    writeFileSync(draft, JSON.stringify({ tasks, given }));
    try {
      linkSync(draft, this.fileOf(this.version + 1));
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
      throw error;
    } finally {
      rmSync(draft);
    }
  }

  read(operation: Operation): unknown {
    return callOn(this.load(), operation, []);
  }

  write(operation: Operation, args: unknown[]): unknown {
    for (;;) {
      const board = this.load();
      const answer = callOn(board, operation, args);
      if (this.publish(board)) return answer;
    }
  }

  asBoard(): Board {
    const writes = (["add", "set", "link", "unlink", "remove"] as const).map((operation) => [
      operation,
      (...args: unknown[]) => this.write(operation, args),
    ]);
    const reads = (["ready", "next", "list"] as const).map((operation) => [
      operation,
      () => this.read(operation),
    ]);
    return Object.fromEntries([...writes, ...reads, ["unknownId", () => this.empty().unknownId()]]);
  }
}

export function callOn(board: PlainBoard, operation: Operation, args: unknown[]): unknown {
  return Reflect.apply(board[operation], board, args);
}
