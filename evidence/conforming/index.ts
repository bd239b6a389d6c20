import { fileURLToPath } from "node:url";
import type { Implementation } from "../../conformance/adapters/implementation.js";
import { type Capability, PROFILE_NAMES } from "../../conformance/profiles/registry.js";
import { contraryBoard } from "./board/contrary-board.js";
import { bounded } from "./bounded.js";
import { choice, claimsFor } from "./choices.js";
import { contrary } from "./contrary.js";

const SOURCES = import.meta.url.endsWith(".ts") ? "./" : "../../../evidence/conforming/";
const ADAPTER = fileURLToPath(new URL(`${SOURCES}python/adapter.py`, import.meta.url));

/** So that on one seed the two implementations claim different things. */
const PYTHON_OFFSET = 101;

const WITHOUT_BOARD = PROFILE_NAMES.filter((profile) => profile !== "board");

function contraryWithoutBoard(seed: number): Implementation {
  const profiles = WITHOUT_BOARD.map((profile) =>
    contrary(profile, seed, { claims: claimsFor(profile, seed), limits: {} }),
  );
  return Object.assign({}, ...profiles);
}

/** The command that starts the Python adapter with these capabilities for each profile. */
export function pythonAdapter(seed: number, profiles: Record<string, Capability[]>): string[] {
  return ["python3", ADAPTER, `${seed}`, JSON.stringify(profiles)];
}

function python(seed: number): string[] {
  const claims = WITHOUT_BOARD.map((profile) => [profile, claimsFor(profile, seed + PYTHON_OFFSET)]);
  return pythonAdapter(seed, Object.fromEntries(claims));
}

function board(seed: number): Implementation {
  const claims = claimsFor("board", seed) as Capability<"board">[];
  return contraryBoard(claims, (count, ...facts) => choice(count, seed, ...facts));
}

/** Implementations that keep to the spec, and differ from the reference wherever it lets them. */
export const LAWFUL: Record<string, (seed: number) => Implementation | string[]> = {
  contrary: contraryWithoutBoard,
  python,
  bounded,
  board,
};
