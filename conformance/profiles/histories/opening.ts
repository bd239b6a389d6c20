import { type TestCase, testCase } from "../../core/case-kind.js";
import type { Terms } from "../../core/requirement.js";
import { drawFor } from "../../generators/random.js";
import { range } from "../../generators/shapes.js";
import type { Builder, Command } from "./builder.js";
import { builderFor, drawKills, drawRace, type Order, reopened, type Source, type Storage } from "./draw.js";
import type { History, Step } from "./history.js";
import type { HistoryKind } from "./history-kind.js";
import type { RaceKind } from "./race-kind.js";
import { type Call, changes, type Made, type State } from "./rules.js";

/** How many calls are tried on the model for a history's first essential situation, and for each further one. */
const TRIES = { first: 1500, further: 200 };
/** How many histories may come to nothing before the search ends. */
const MOST_MISSES = 8;
/** A failure ends its history, so a long one would hide what comes after. */
const LONGEST = 24;

/**
 * Extends a history by a few calls that meet a situation which is still missing, and says whether it found any. It
 * tries random calls from states that it has reached, and keeps mostly those that met something new.
 */
function extend<S extends State, C extends Call>(
  builder: Builder<S, C>,
  commands: Command<S, C>[],
  missing: Set<string>,
): boolean {
  const { random, rules } = builder;
  const start = builder.past;
  const reached = [start];
  const seen = new Set<string>();
  const tries = start.length === 0 ? TRIES.first : TRIES.further;
  for (let tried = 0; tried < tries; tried++) {
    // The ways that it tries grow longer with time, so that the one that it finds is short.
    const near = reached.filter(({ length }) => length <= start.length + Math.sqrt(tried) / 3);
    builder.past = random.pick(random.chance(0.5) ? near.slice(-3) : near);
    const made = builder.try(random.pick(commands)(builder));
    // What follows a call that may be refused cannot be relied on, so such a call is a last resort.
    const isLast = made && rules.mayRefuse?.(made);
    if (!made || (isLast && tried < tries / 2)) continue;
    const situations = rules.situations(made, builder.past);
    if (made.call.op === "add") builder.useUpName();
    if (situations.some((situation) => missing.has(situation))) {
      builder.past = [...builder.past, made];
      for (const situation of situations) missing.delete(situation);
      return !isLast;
    }
    const isNew = situations.some((situation) => !seen.has(situation)) || random.chance(0.05);
    if (isNew && !isLast && made.after !== made.before && (changes(made) || random.chance(0.2)))
      reached.push([...builder.past, made]);
    for (const situation of situations) seen.add(situation);
  }
  builder.past = start;
  return false;
}

/** Each call and each read is made by the process that did not make the last change. */
function alternating<S extends State, C extends Call>(past: Made<S, C>[]): Step<C>[] {
  return past.map(({ call }, place) => {
    const by = past.slice(0, place).filter(changes).length % 2;
    return { ...call, by, seenBy: 1 - by };
  });
}

/** Candidates for the opening: dense histories that between them meet the essential situations, in each storage. */
export function openingOf<S extends State, C extends Call>(
  source: Source<S, C>,
  kinds: { histories: HistoryKind<S, C>; races: RaceKind<S, C> },
  terms: Terms,
  essential: string[],
): TestCase[] {
  const { claims } = terms;
  const { writes, reads, others } = source.commands(terms);
  const order = (storage: Storage, index: number): Order => ({
    ...terms,
    storage,
    index,
    opening: true,
    thorough: false,
  });
  const cases: TestCase[] = [];
  const missing = new Set(essential);
  function offer(offered: TestCase): void {
    cases.push(offered);
    for (const situation of offered.kind.coverage(offered.data, terms).situations) missing.delete(situation);
  }

  return drawFor(["opening"], (random) => {
    for (let misses = 0; missing.size > 0 && misses < MOST_MISSES; ) {
      const builder = builderFor(source, random, order("memory", 0));
      while (
        builder.past.length < LONGEST &&
        extend(builder, [...writes, ...writes, ...reads, ...others], missing)
      );
      if (builder.past.length === 0) misses++;
      const { calls } = builder;
      const variants: Omit<History<C>, "claims">[] = [
        { steps: calls },
        { steps: calls, watch: "end" },
        { steps: [...calls.slice(0, 2), { op: "new" }] },
        ...(claims.has("durable") ? [{ stored: 1, steps: reopened(builder, 1, []) }] : []),
        ...(claims.has("shared") ? [{ stored: 2, steps: alternating(builder.past) }] : []),
      ];
      for (const variant of variants)
        offer(testCase(kinds.histories, { watch: "changes", claims: [...claims], ...variant }));
    }
    for (const index of range(claims.has("durable") ? 8 : 0))
      cases.push(testCase(kinds.histories, drawKills(source, random, order("killed", index))));
    for (const index of range(claims.has("shared") ? 3 * writes.length : 0))
      cases.push(testCase(kinds.races, drawRace(source, random, order("raced", index))));
    return cases;
  });
}
