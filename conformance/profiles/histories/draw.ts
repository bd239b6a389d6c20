import { isDeepStrictEqual } from "node:util";
import type { Scope } from "../../core/profile.js";
import type { Terms } from "../../core/requirement.js";
import type { Random } from "../../generators/random.js";
import { range } from "../../generators/shapes.js";
import { MOST_PROCESSES } from "../../protocol/claims.js";
import { Builder, type Command, type Values } from "./builder.js";
import { type History, REOPEN, type Step } from "./history.js";
import { KILL_BETWEEN_CALLS, type Kill } from "./kill.js";
import { outcomesOf, type Race } from "./race.js";
import { attempt, type Call, changes, type Made, type Rules, remade, type State } from "./rules.js";

/** How a case is run, with the capability that this needs. */
export const STORAGES = {
  memory: undefined,
  reopened: "durable",
  killed: "durable",
  turns: "shared",
  raced: "shared",
};
export type Storage = keyof typeof STORAGES;

/** What is asked of a source. */
export interface Order extends Scope {
  storage: Storage;
  /** The case's number among those with its storage. */
  index: number;
}

/** An order for a history of the body that needs no storage. */
export function inMemory(terms: Terms, index: number): Order {
  return { ...terms, storage: "memory", index, opening: false, thorough: false };
}

/** The one generator of a kind of history. */
export interface Source<S extends State, C extends Call> {
  rules: Rules<S, C>;
  /** How many cases of each storage there are in 100 runs. */
  cases: Record<Storage, number>;
  values(random: Random, order: Order): Values<C>;
  /** The commands that suit the claims. Those under `writes` change tasks, and those under `reads` show them. */
  commands(terms: Terms): Record<"writes" | "reads" | "others", Command<S, C>[]>;
  /** The write that ends a task. The situations that are hardest to reach come after a few of these. */
  end: Command<S, C>;
  /** Adds a graph of up to this many tasks. */
  addGraph(builder: Builder<S, C>, size: number): void;
  /** Makes a whole history of the body. */
  build(builder: Builder<S, C>, order: Order): void;
  /** How many tasks a history has on which calls are killed or raced. */
  busySize: number;
}

/** Some histories have only the reads that their generator makes, since a read may refresh what is stale. */
export function isUnwatched({ index }: Order): boolean {
  return index % 7 === 5;
}

export function builderFor<S extends State, C extends Call>(
  { rules, values }: Source<S, C>,
  random: Random,
  order: Order,
): Builder<S, C> {
  return new Builder(rules, random, order, values(random, order));
}

/** Opens the folder again after some of the changes, at times after other tasks were held. */
export function reopened<S extends State, C extends Call>(
  { past, random }: Builder<S, C>,
  oddsAt: (place: number) => number,
  elsewhere: C[],
): Step<C>[] {
  const detours: Step<C>[][] = [[{ op: "new" }], [{ op: "open", folder: 1 }]];
  const steps = past.flatMap((made, place): Step<C>[] => {
    if (!changes(made) || !random.chance(oddsAt(place))) return [made.call];
    return [
      made.call,
      ...(random.chance(0.25) ? [...random.pick(detours), ...elsewhere.splice(0)] : []),
      REOPEN,
    ];
  });
  return [...steps, REOPEN];
}

/** One call at a time, each from any process. */
function inTurns<C extends Call>(random: Random, calls: C[], processes: number): Step<C>[] {
  const process = (): number => random.int(0, processes - 1);
  return calls.map((call) => ({
    ...call,
    by: process(),
    seenBy: random.chance(0.3) ? process() : undefined,
  }));
}

/** How much a call has to store: the tasks that it changes, and those that it names. */
function extentOf({ before, after, call }: Made<State, Call>): number {
  const differing = after.tasks.filter(
    (task) => !before.tasks.some((other) => isDeepStrictEqual(task, other)),
  );
  return before.tasks === after.tasks ? -1 : differing.length + Math.min([call.on ?? []].flat().length, 2);
}

/**
 * Each kill comes in a run of calls by one command, chosen for how much they store. The first of them tell how long
 * such a call takes. It ends with a reopening, since what is written on top of a torn write goes missing only then.
 */
export function drawKills<S extends State, C extends Call>(
  source: Source<S, C>,
  random: Random,
  order: Order,
): History<C> {
  const builder = builderFor(source, random, order);
  const { rules, past } = builder;
  const { writes } = source.commands(order);
  const kills = new Map<number, Kill>();
  const [count, length] = rules.pipelined ? [2, 8] : [4, 2];
  for (const kill of range(count).map((each) => order.index * count + each)) {
    const command = writes[kill % writes.length] as Command<S, C>;
    source.addGraph(builder, source.busySize / (rules.pipelined ? 1 : 2));
    builder.extend(2, builder.some(writes, 1));
    const first = past.length;
    for (const _ of range(length)) builder.keep(builder.best(() => command(builder), 8, extentOf));
    const sent = Math.min(past.length - first, rules.pipelined ? length : 1);
    const during = { sent, answered: Math.floor(sent / 3), phase: random.int(10, 90) / 100 };
    // The other kills come right after an answer, which must mean that the call is stored.
    kills.set(kill % 7 === 6 ? past.length : past.length - sent, {
      ...KILL_BETWEEN_CALLS,
      ...(kill % 7 < 6 && during),
    });
  }
  builder.extend(4, builder.some(writes, 1));
  const steps = [...builder.calls, REOPEN].flatMap(
    (step, place) => [kills.get(place) ?? [], step].flat() as Step<C>[],
  );
  return { steps, watch: "changes", stored: 1, claims: [...order.claims] };
}

/** Calls that race are chosen so that their order matters, as when one of them would keep the other from being made. */
export function drawRace<S extends State, C extends Call>(
  source: Source<S, C>,
  random: Random,
  order: Order,
): Race<C> {
  const builder = builderFor(source, random, order);
  const { rules } = builder;
  const { writes, reads } = source.commands(order);
  const size = Math.floor(Math.min(source.busySize, order.limits.nodes ?? source.busySize) / 2);
  source.addGraph(builder, size);
  builder.extend(random.int(0, Math.floor(size / 2)), builder.some(writes, 0.5));
  const setup = builder.calls;
  const usual = writes[order.index % writes.length] as Command<S, C>;
  const bursts = range(random.chance(0.75) ? 2 : random.int(3, MOST_PROCESSES)).map((): C[] => []);

  for (let tries = 0; tries < 30 && (bursts[0] as C[]).length < 16 / bursts.length; tries++) {
    const command = tries % 4 < 3 ? usual : random.pick(writes);
    const first = builder.best(
      () => command(builder),
      4,
      (made) => Number(changes(made)),
    );
    if (!first || !changes(first)) continue;
    const rivals =
      Math.floor(order.index / writes.length) % 2 === 0 ? [command] : random.chance(0.9) ? writes : reads;
    const conflict = (made: Made<S, C>): number => {
      const [second, reversed] = [
        remade(rules, made, undefined, first.after),
        remade(rules, first, undefined, made.after),
      ];
      return Number(changes(made)) + (changes(made) && !(changes(second) && changes(reversed)) ? 2 : 0);
    };
    const calls = [first.call];
    for (const _ of bursts.slice(1)) {
      builder.useUpName();
      const rival = builder.best(() => random.pick(rivals)(builder), tries % 3 < 2 ? 24 : 2, conflict);
      if (rival) calls.push(rival.call);
    }
    if (
      calls.length < bursts.length ||
      !outcomesOf(
        rules,
        [first.before],
        calls.map((call) => [call]),
        order,
      )
    )
      continue;
    for (const [process, call] of calls.entries()) {
      builder.keep(attempt(rules, builder.state, call, order));
      bursts[process]?.push(call);
    }
  }
  // Few calls truly overlap, so a short race is run several times.
  const rounds = Math.ceil(6 / Math.max(1, (bursts[0] as C[]).length));
  return { setup, bursts, rounds, lockstep: order.index % 3 < 2, claims: [...order.claims] };
}

export function drawHistory<S extends State, C extends Call>(
  source: Source<S, C>,
  random: Random,
  order: Order,
): History<C> {
  const [builder, other] = [builderFor(source, random, order), builderFor(source, random, order)];
  source.build(builder, order);
  source.addGraph(other, 2);
  const history: History<C> = {
    steps: [],
    watch: isUnwatched(order) ? "end" : "changes",
    claims: [...order.claims],
  };
  if (order.storage === "reopened") {
    const odds = random.pick([0.15, 0.4, 1]);
    // A long history grows without a break, and is first opened again when it has all its tasks.
    const grown = builder.past.findLastIndex((made) => made.call.op === "add" && changes(made));
    const seldom = (place: number): number => (place > grown ? 0.01 : Number(place === grown));
    const steps = reopened(builder, builder.past.length > 100 ? seldom : () => odds, other.calls);
    return { ...history, stored: 1, steps };
  }
  if (order.storage === "turns") return { ...history, stored: 3, steps: inTurns(random, builder.calls, 3) };
  const sequel: Step<C>[] = order.index % 32 === 7 ? [{ op: "new" }, ...other.calls] : [];
  return { ...history, steps: [...builder.calls, ...sequel] };
}
