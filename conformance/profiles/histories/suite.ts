import { type TestCase, testCase } from "../../core/case-kind.js";
import type { Scope, Suite } from "../../core/profile.js";
import { essentialsOf, type Requirement, type Terms, unclaimed } from "../../core/requirement.js";
import { range } from "../../generators/shapes.js";
import { type Avoidable, avoids } from "../../protocol/limits.js";
import { drawHistory, drawKills, drawRace, type Order, type Source, STORAGES, type Storage } from "./draw.js";
import type { HistoryKind } from "./history-kind.js";
import { openingOf } from "./opening.js";
import { raceKind } from "./race-kind.js";
import type { Call, State } from "./rules.js";

/** The essential numbers of kills and races. The spec states them. */
export const KILLS = ["kills during a call", 6] as const;
export const RACES = 10;

/** These situations, unless the adapter avoids what they need. */
export function unless({ limits }: Terms, avoided: Avoidable, ...situations: string[]): string[] {
  return avoids(limits, avoided) ? [] : situations;
}

function claimedStorages({ claims }: Terms): Storage[] {
  return (Object.keys(STORAGES) as Storage[]).filter((name) => !STORAGES[name] || claims.has(STORAGES[name]));
}

/** Spreads the storages evenly over the cases, so that luck does not decide how many of each a check has. */
function orderFor(scope: Scope, counts: Record<Storage, number>): Order {
  const round = claimedStorages(scope)
    .flatMap((storage) => range(counts[storage]).map((index) => ({ storage, index })))
    .sort((one, other) => one.index / counts[one.storage] - other.index / counts[other.storage]);
  const { storage, index } = round[scope.index % round.length] as (typeof round)[number];
  return { ...scope, storage, index: index + counts[storage] * Math.floor(scope.index / round.length) };
}

/** The part of a suite that follows from a kind of history and its generator. */
export function historySuite<S extends State, C extends Call>(
  source: Source<S, C>,
  histories: HistoryKind<S, C>,
  requirements: Requirement[],
): Required<Pick<Suite, "requirements" | "kinds" | "written" | "draw" | "casesPerRun">> {
  const races = raceKind(source.rules, histories);
  const openings = new Map<string, TestCase[]>();
  // The situations of storage come of running the same calls in other ways, and `scale` has cases of its own.
  const essentialUnder = (terms: Terms): string[] =>
    requirements
      .filter(
        (requirement) =>
          unclaimed(requirement, terms.claims).length === 0 &&
          !requirement.needs?.some((need) => ["durable", "shared", "scale"].includes(need)),
      )
      .flatMap((requirement) => [...essentialsOf(requirement, terms).keys()]);
  return {
    requirements,
    kinds: [histories, races],
    casesPerRun: (terms) =>
      claimedStorages(terms).reduce((sum, storage) => sum + source.cases[storage], 0) / 100,
    written(terms) {
      const key = JSON.stringify([[...terms.claims], terms.limits]);
      if (!openings.has(key))
        openings.set(key, openingOf(source, { histories, races }, terms, essentialUnder(terms)));
      return openings.get(key) as TestCase[];
    },
    draw(random, scope) {
      const order = orderFor(scope, source.cases);
      if (order.storage === "raced") return testCase(races, drawRace(source, random, order));
      return testCase(
        histories,
        (order.storage === "killed" ? drawKills : drawHistory)(source, random, order),
      );
    },
  };
}
