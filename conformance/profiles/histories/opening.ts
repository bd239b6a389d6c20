import { type TestCase, testCase } from "../../core/case-kind.js";
import type { Terms } from "../../core/requirement.js";
import { drawFor } from "../../generators/random.js";
import { range } from "../../generators/shapes.js";
import type { Builder, Command } from "./builder.js";
import { coverageOf } from "./coverage.js";
import {
  builderFor,
  drawKills,
  drawRace,
  inMemory,
  type Order,
  reopened,
  type Source,
  type Storage,
} from "./draw.js";
import type { History, Step } from "./history.js";
import type { HistoryKind } from "./history-kind.js";
import type { RaceKind } from "./race-kind.js";
import { attempt, type Call, changes, type Made, type State } from "./rules.js";

/** How many calls are tried on the model for each essential situation that a history gains. */
const TRIES = 150;
/** How many histories in a row may come to nothing before the search ends. */
const MOST_MISSES = 1000;
/** A history that gains this many situations has few calls to spare. */
const DENSE = 5;
/** A failure ends its history, so a long one would hide what comes after. */
const LONGEST = 24;

/**
 * Extends a history by a few calls that meet a situation which is still missing, and says whether it may go on. It
 * tries random calls from states that it has reached, and keeps mostly those that met something new.
 */
function extend<S extends State, C extends Call>(
  builder: Builder<S, C>,
  commands: Command<S, C>[],
  missing: Set<string>,
): boolean {
  const { random, rules, terms } = builder;
  const start = builder.past;
  const reached = [start];
  const seen = new Set<string>();
  for (let tried = 0; tried < TRIES && missing.size > 0; tried++) {
    // The ways that it tries grow longer with time, so that the one that it finds is short.
    const near = reached.filter(({ length }) => length <= start.length + Math.sqrt(tried) / 2);
    builder.past = random.pick(random.chance(0.5) ? near.slice(-3) : near);
    const made = builder.try(random.pick(commands)(builder));
    if (!made) continue;
    const way = [...builder.past, made];
    // What follows a call that may be refused can seldom be relied on, so such a call ends a history, and is put off.
    const hasChoice = way.some((each) => rules.mayRefuse?.(each));
    if (hasChoice && tried < TRIES / 2) continue;
    if (made.call.op === "add") builder.useUpName();
    const situations = rules.situations(made, builder.past);
    const sure =
      hasChoice && situations.some((situation) => missing.has(situation))
        ? coverageOf(rules, { steps: way.map(({ call }) => call), watch: "changes" }, terms).situations
        : situations;
    if (sure.filter((situation) => missing.delete(situation)).length > 0) {
      builder.past = way;
      return !hasChoice;
    }
    const isNew = situations.some((situation) => !seen.has(situation)) || random.chance(0.05);
    const leavesTrace = made.after !== made.before || rules.needsAnswer(made);
    if (isNew && leavesTrace && (changes(made) || random.chance(0.2))) reached.push(way);
    for (const situation of situations) seen.add(situation);
  }
  builder.past = start;
  return false;
}

/** Drops each call that the history does not need in order to meet these situations. */
function prune<S extends State, C extends Call>(builder: Builder<S, C>, gained: string[]): void {
  const { rules, terms } = builder;
  for (let place = builder.past.length - 1; place >= 0; place--) {
    const whole = builder.past;
    builder.past = [];
    for (const { call } of whole.toSpliced(place, 1))
      builder.keep(attempt(rules, builder.state, call, terms));
    const { situations } = coverageOf(rules, { steps: builder.calls, watch: "changes" }, terms);
    if (!gained.every((situation) => situations.includes(situation))) builder.past = whole;
  }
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
  const all = [...writes, ...writes, ...reads, ...others];
  const order = (storage: Storage, index: number): Order => ({
    ...inMemory(terms, index),
    storage,
    opening: true,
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
      const wanted = [...missing];
      // What is left at the end lies deep, so the search then starts from a graph, and at times with few commands.
      const commands = misses % 2 === 1 ? [source.end, ...reads, ...random.some(all, 4)] : all;
      if (misses > 0) {
        // Under a low limit on tasks, a graph can leave no room for what is missing.
        source.addGraph(builder, random.int(misses < MOST_MISSES / 10 ? 3 : 1, 4));
        builder.extend(random.int(0, 2), [[1, source.end]]);
      }
      while (builder.past.length < LONGEST && extend(builder, commands, missing));
      const gained = wanted.filter((situation) => !missing.has(situation));
      misses = gained.length > 0 ? 0 : misses + 1;
      if (misses > 0) continue;
      if (gained.length < DENSE) prune(builder, gained);
      const emptied: Step<C>[] = [...builder.calls, source.rules.view, { op: "new" }];
      const variants: Omit<History<C>, "claims">[] = [
        // Whichever runs first then shows by itself that `new` leaves tasks behind, before they spoil other cases.
        { steps: emptied },
        { steps: emptied, watch: "end" },
        ...(claims.has("durable") ? [{ stored: 1, steps: reopened(builder, () => 1, []) }] : []),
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
