import { roll } from "../graphs/dice.js";
import { partOf } from "../graphs/part.js";
import type { Claims } from "../protocol/hello.js";
import type { Node } from "../protocol/messages.js";
import type { Requirement, Scope, Specimen } from "./requirement.js";

const LARGEST_ORDINARY_SIZE = 10;
const GRAPH_SHARE = 0.03;
/** How far a short run goes on in search of a first case that reaches the requirement's situation. */
const CASES_TO_REACH = 300;

export interface SavedCase {
  requirement: string;
  specimen: Specimen;
  /** The command that runs it again. */
  again: string;
}

export interface CaseSettings {
  seed: number;
  runs: number;
  thorough: boolean;
  saved: SavedCase[];
  graph?: Node[];
  /** Run the saved cases and no others. */
  replay?: boolean;
}

interface Progress {
  reached: boolean;
  exhausted?: string;
}

export function scopeOf(index: number, claims: Claims, seen = new Map<string, number>()): Scope {
  return { claims, index, seen, size: Math.min(3 + Math.floor(index / 4), LARGEST_ORDINARY_SIZE) };
}

/**
 * A requirement's cases: saved, on the user's graph, listed, then generated. They depend on the seed and on
 * nothing outside the requirement, so `--only` and `--shard` change none of them.
 */
export function* casesOf(
  requirement: Requirement,
  claims: Claims,
  { seed, runs, thorough, saved, graph, replay }: CaseSettings,
  progress: Progress,
): Generator<{ specimen: Specimen; again?: string }> {
  const { id, kind, generate, onGraph, share = 1, large = [] } = requirement;
  const own = (data: unknown): { specimen: Specimen } => {
    if (!kind.sendable(data, claims)) throw new Error(`${id} made a case that the spec leaves open`);
    return { specimen: { kind, data } };
  };

  yield* saved.filter(
    ({ requirement, specimen }) => requirement === id && specimen.kind.sendable(specimen.data, claims),
  );
  if (replay) return;

  for (let index = 0; graph && onGraph && index < runs * GRAPH_SHARE; index++) {
    const data = roll([seed, id, "graph", index], (dice) => onGraph(dice, partOf(dice, graph), claims));
    if (data !== undefined) yield own(data);
  }

  const listed = requirement.listed?.({ claims, thorough });
  for (const data of listed?.cases ?? []) yield own(data);
  progress.exhausted = listed?.exhausts;

  if (!generate) return;
  const seen = new Map<string, number>();
  let index = 0;
  const generated = (scope: Scope): { specimen: Specimen } =>
    own(roll([seed, id, scope.index], (dice) => generate(dice, scope)));
  const next = (): Scope => scopeOf(index++, claims, seen);
  while (index < runs * share) yield generated(next());
  for (const shape of large.slice(0, runs)) {
    const scope = { ...next(), large: shape };
    const { specimen } = generated(scope);
    if (requirement.growsWithScale && claims.has("scale")) {
      const withoutScale = new Set([...claims].filter((claim) => claim !== "scale"));
      specimen.unscaled = generated({ ...scope, claims: withoutScale, seen: new Map() }).specimen;
    }
    yield { specimen };
  }
  while (!progress.reached && index < CASES_TO_REACH) yield generated(next());
}
