import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { Has } from "../faults/fault.js";

/** What an implementation gets from its adapter. */
export interface Context<Entries> {
  has: Has<Entries>;
  claims: (capability: string) => boolean;
  ask: <Reply>(method: string, params: object) => PromiseLike<Reply>;
}

/** A handler for each method of a profile. */
export type Service = Record<string, (params: never) => object>;

export function load<State>(folder: string): State | undefined {
  const file = join(folder, "state.json");
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
}

export function store(folder: string | undefined, state: object): void {
  if (folder) writeFileAtomic.sync(join(folder, "state.json"), JSON.stringify(state), { fsync: false });
}
