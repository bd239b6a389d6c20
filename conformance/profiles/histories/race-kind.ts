import { z } from "zod";
import { type CaseKind, testCase } from "../../core/case-kind.js";
import { shorter } from "../../generators/smaller.js";
import { exhibitOf } from "./exhibit.js";
import { type History, isCall, predict, rewritten, withLists } from "./history.js";
import type { HistoryKind } from "./history-kind.js";
import { lookCloser } from "./history-runner.js";
import { PROCESS_COST } from "./kill.js";
import { placesOf, type Race, type RaceTrace, runRace, setupOf, type Volley, volleysOf } from "./race.js";
import { type Call, type Rules, remade, type State } from "./rules.js";
import { fewerSteps } from "./smaller.js";

/** A race that went wrong once may go right next time, so each smaller one gets several chances. */
const ROUNDS_IN_SHRINKING = 5;

export type RaceKind<S extends State, C extends Call> = CaseKind<Race<C>, RaceTrace<S, C>>;

/** The calls of a race one at a time, each from its own process, with the process `first` ahead of the others. */
function inTurn<C extends Call>(race: Race<C>, first = 0): History<C> {
  const steps = placesOf(race.bursts).flatMap((place) => {
    const calls = place.flatMap((burst, by) => burst.map((call) => ({ ...call, by })));
    return [...calls.slice(first), ...calls.slice(0, first)];
  });
  return { ...setupOf(race), watch: "calls", steps: [...race.setup, ...steps] };
}

/** The race with other steps, which came of `inTurn`. */
function withSteps<C extends Call>(race: Race<C>, { steps }: History<C>): Race<C> {
  const of = (process?: number): C[] =>
    steps.filter(isCall).flatMap(({ by, ...call }) => (by === process ? [call as unknown as C] : []));
  return { ...race, setup: of(undefined), bursts: race.bursts.map((_, process) => of(process)) };
}

/** Calls at the same place in their bursts are the ones that meet, so they are dropped together. */
function keepingPlaces<C extends Call>(race: Race<C>, kept: C[][][]): Race<C> {
  return { ...race, bursts: race.bursts.map((_, process) => kept.flatMap((place) => place[process] ?? [])) };
}

export function raceKind<S extends State, C extends Call>(
  rules: Rules<S, C>,
  histories: HistoryKind<S, C>,
): RaceKind<S, C> {
  const sortOf = (place: C[][]): string | undefined => rules.sortOfRace?.(place.flat());

  const listed = (history: History<C>): History<C> => ({
    ...history,
    steps: withLists(rules, history.steps),
  });

  function situationsOf(volleys: Volley<S, C>[]): string[] {
    return volleys.flatMap(placesOf).flatMap((place) => {
      const calls = place.flat().map(({ call }) => call);
      if (calls.filter(rules.writes).length < 2) return [];
      return [
        "races",
        `a race of ${calls
          .map(({ op }) => op)
          .sort()
          .join(" and ")}`,
        ...[rules.sortOfRace?.(calls) ?? []].flat(),
      ];
    });
  }

  const kind: RaceKind<S, C> = {
    name: `${rules.profile.name}-race`,
    schema: z.object({
      setup: z.array(rules.call),
      bursts: z.array(z.array(rules.call)).min(2).max(8),
      lockstep: z.boolean().optional(),
      rounds: z.int().min(1).max(100).optional(),
      claims: z.array(z.string()).optional(),
    }),
    sendable: (race, claims) => histories.sendable(inTurn(race), claims),

    features: (race) => [
      ...new Set(placesOf(race.bursts).flatMap((place) => sortOf(place) ?? [])),
      "race",
      ...histories.features(inTurn(race)),
    ],
    without(race, feature) {
      const places = placesOf(race.bursts);
      if (places.some((place) => sortOf(place) === feature))
        return [
          testCase(
            kind,
            keepingPlaces(
              race,
              places.filter((place) => sortOf(place) !== feature),
            ),
          ),
        ];
      if (feature === "race")
        return race.bursts.map((_, first) =>
          testCase(histories, rewritten(rules, listed(inTurn(race, first)))),
        );
      const others = histories.without(inTurn(race), feature);
      const stillRaces = rules.features.some(({ name }) => name === feature);
      return stillRaces
        ? others.map(({ data }) => testCase(kind, withSteps(race, data as History<C>)))
        : others;
    },
    brokenLimit: (race, limits) => histories.brokenLimit?.(inTurn(race), limits),

    coverage(race, terms) {
      const setup = predict(rules, setupOf(race), terms);
      let state = setup.at(-1)?.made?.after ?? rules.init;
      const volleys: Volley<S, C>[] = [];
      for (const volley of volleysOf(rules, race, terms, () => [state])) {
        volleys.push(volley);
        for (const made of volley.flat()) state = remade(rules, made, undefined, state).after;
      }
      const { rounds = 1, bursts } = race;
      return {
        situations: Array.from({ length: rounds }, () => situationsOf(volleys)).flat(),
        cost:
          rounds * (setup.length + bursts.flat().length + 2 * bursts.length) +
          PROCESS_COST * (bursts.length - 1),
      };
    },
    async run(race, pool) {
      let trace = await runRace(rules, race, pool);
      for (let round = 1; round < (race.rounds ?? 1) && !trace.mismatch && !trace.breakdown; round++)
        trace = { ...(await runRace(rules, race, pool)), earlier: [...trace.earlier, ...trace.volleys] };
      await lookCloser(rules, trace, inTurn(race), pool, true);
      return trace;
    },
    met: ({ earlier, volleys }) => situationsOf([...earlier, ...volleys]),

    *smaller(given) {
      const race = { ...given, rounds: ROUNDS_IN_SHRINKING };
      for (const bursts of shorter(race.bursts)) if (bursts.length >= 2) yield { ...race, bursts };
      for (const places of shorter(placesOf(race.bursts)))
        if (places.length > 0) yield keepingPlaces(race, places);
      const whole = inTurn(race);
      for (const steps of fewerSteps(rules, whole.steps)) {
        const fewer = withSteps(race, rewritten(rules, { ...whole, steps }));
        if (fewer.bursts.filter(({ length }) => length > 0).length > 1) yield fewer;
      }
      if (rules.renamed) yield withSteps(race, { steps: rules.renamed(whole.steps) });
    },
    exhibit: ({ setup, volleys }) => exhibitOf(rules, setup, volleys),
    dependsOnTiming: () => true,
  };
  return kind;
}
