import { createHash } from "node:crypto";
import type { Capability, ProfileName } from "../../conformance/profiles/registry.js";

/** A number from 0 to `count` - 1 that depends on the facts alone, so that a case behaves alike when run again. */
export function choice(count: number, ...facts: unknown[]): number {
  return createHash("md5").update(JSON.stringify(facts)).digest().readUInt32LE() % count;
}

export function pick<T>(options: readonly T[], ...facts: unknown[]): T {
  return options[choice(options.length, ...facts)] as T;
}

const optional = (...claims: Capability[]): Capability[][][] => claims.map((claim) => [[], [claim]]);

/** An implementation takes one entry of each row. `scale` is slow, so only pairs.ts claims it. */
const ROWS: Record<ProfileName, Capability[][][]> = {
  order: optional("stable", "validates"),
  plan: [],
  tracker: [
    [[], ["forced"], ["strict"]],
    ...optional("render", "retry", "causes", "edges", "queue", "subtasks"),
    [[], ["durable"], ["durable", "shared"]],
  ],
  board: [
    ...optional("hold", "reopen", "unlink", "remove", "next", "guards-done", "refuses-unknown", "subtasks"),
    [[], ["start"], ["start", "guards-start"]],
    [[], ["cancel-frees"], ["cancel-blocks"]],
    [[], ["link"], ["link", "refuses-cycles"], ["link", "refuses-cycles", "refuses-unknown-links"]],
    [[], ["list"], ["list", "durable"], ["list", "durable", "shared"]],
  ],
  graph: [
    [[], ["parallel"], ["eager"]],
    [
      [],
      ["fail-fast"],
      ["continue"],
      ["continue", "results"],
      ["continue", "always"],
      ["continue", "results", "always"],
    ],
    [[], ["resume"], ["resume", "durable"], ["resume", "rerun"], ["resume", "durable", "rerun"]],
    [[], ["skips"], ["skips", "joins"]],
    ...optional("validates", "limit", "refs", "attempts", "allow-failure", "targets", "cancel"),
    ...optional("empty-steps", "templates"),
  ],
};

/** It shares no factor with the length of a row, so consecutive seeds go through every set of claims, and far apart. */
const STRIDE = 73_979;

/** The digits of the seed's multiple choose the entries, the lowest digit that of the last row. */
export function claimsFor(profile: ProfileName, seed: number): Capability[] {
  const claims: Capability[] = [];
  let digits = seed * STRIDE;
  for (const row of ROWS[profile].toReversed()) {
    claims.unshift(...(row[digits % row.length] ?? []));
    digits = Math.floor(digits / row.length);
  }
  return claims;
}
