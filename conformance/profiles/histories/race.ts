import { brokeDown, type Mismatch, type Trace, traced } from "../../core/case-kind.js";
import type { Terms } from "../../core/requirement.js";
import { range } from "../../generators/shapes.js";
import type { AdapterPool } from "../../protocol/adapter-pool.js";
import type { Pending, Session } from "../../protocol/session.js";
import type { History } from "./history.js";
import { HistoryRunner, type HistoryTrace } from "./history-runner.js";
import { attempt, type Call, type Made, type Rules, remade, type State } from "./rules.js";
import { serialOutcomes } from "./serial-order.js";

/** Several processes that call at once on the tasks in one folder. */
export interface Race<C extends Call> {
  /** Made first, one after another. */
  setup: C[];
  /** The calls of each process. */
  bursts: C[][];
  /** Sends one call of each burst, and awaits all of them before the next, even where all could be sent at once. */
  lockstep?: boolean;
  /** How many times to run the whole case, if it passes. */
  rounds?: number;
  /** As for a history. */
  claims?: string[];
}

/** The calls that are on their way at once, by process. */
export type Volley<S extends State, C extends Call> = Made<S, C>[][];

export interface RaceTrace<S extends State, C extends Call> extends Trace {
  setup: HistoryTrace<S, C>;
  volleys: Volley<S, C>[];
  /** The volleys of the rounds before this one. */
  earlier: Volley<S, C>[];
}

export function setupOf<C extends Call>({ setup, bursts, claims }: Race<C>): History<C> {
  return { steps: setup, watch: "end", stored: bursts.length, claims };
}

/** For each place in the bursts, the call that each process has there, if it has one. */
export function placesOf<T>(bursts: T[][]): T[][][] {
  const longest = Math.max(...bursts.map(({ length }) => length));
  return range(longest).map((place) => bursts.map((calls) => calls.slice(place, place + 1)));
}

/** The states that one call for each process can leave, or nothing if in some order one of them may not be sent. */
export function outcomesOf<S extends State, C extends Call>(
  rules: Rules<S, C>,
  starts: S[],
  bursts: C[][],
  terms: Terms,
): S[] | undefined {
  const calls = bursts.flat();
  // Each request is made before the race, so it cannot name a task that another of them adds.
  let allowed =
    calls.every((call) => attempt(rules, starts[0] as S, call, terms)) && rules.mayRace?.(calls) !== false;
  const outcomes = serialOutcomes(starts, bursts, (state, call) => {
    const made = attempt(rules, state, call, terms);
    allowed &&= made !== undefined;
    return made ? [made.after, ...(rules.mayRefuse?.(made) ? [state] : [])] : [];
  });
  return allowed ? outcomes : undefined;
}

/** The volleys of a race. `states` gives those that the volleys so far may have left. */
export function* volleysOf<S extends State, C extends Call>(
  rules: Rules<S, C>,
  { bursts, lockstep }: Race<C>,
  terms: Terms,
  states: () => S[],
): Generator<Volley<S, C>> {
  const requests = (calls: C[]): Made<S, C>[] =>
    calls.flatMap((call) => attempt(rules, states()[0] as S, call, terms) ?? []);
  if (!lockstep && rules.mayRaceFreely?.(bursts.flat(), terms)) yield bursts.map(requests);
  else
    for (const place of placesOf(bursts))
      if (outcomesOf(rules, states(), place, terms)) yield place.map(requests);
}

/** The answers must fit some serial order, and every process must then show the outcome of such an order. */
export async function runRace<S extends State, C extends Call>(
  rules: Rules<S, C>,
  race: Race<C>,
  pool: AdapterPool,
): Promise<RaceTrace<S, C>> {
  const runner = new HistoryRunner(rules, setupOf(race), pool);
  const setup = await runner.run();
  const { mismatch, breakdown } = setup;
  const trace: RaceTrace<S, C> = { setup, volleys: [], earlier: [], mismatch, breakdown };
  if (mismatch || breakdown) return trace;

  const { sessions, course } = runner;
  let states = [course.state];
  const after = (state: S, made: Made<S, C>): S[] => {
    const there = remade(rules, made, made.answer, state);
    return rules.judge(there, []) ? [] : [there.after];
  };
  const aspect = (): string =>
    rules.sortOfRace?.(trace.volleys.slice(-1).flatMap((volley) => volley.flat().map(({ call }) => call))) ??
    "race";

  async function firstMismatch(): Promise<Mismatch | undefined> {
    for (const volley of volleysOf(rules, race, course.terms, () => states)) {
      // The processes take turns at being the first to be sent to.
      await fire(sessions, volley, trace.volleys.push(volley) % 2 === 0);
      states = serialOutcomes(states, volley, after);
      if (states.length === 0) return { aspect: aspect(), ...NO_SERIAL_ORDER };
    }
    for (const [process, session] of sessions.entries()) {
      for (const op of new Set(["list", rules.view.op])) {
        const read = attempt(rules, states[0] as S, { op } as C, course.terms) as Made<S, C>;
        read.answer = await session.request(read.method, read.params);
        states = states.flatMap((state) => after(state, read));
        const wrong = states.length === 0 && rules.judge(read, []);
        if (!wrong) continue;
        const expected = `the outcome of those calls in some order, such as ${wrong.expected}`;
        return {
          ...wrong,
          aspect: aspect(),
          subject: `${wrong.subject}, by ${op} in process ${process + 1}`,
          expected,
        };
      }
    }
    return undefined;
  }

  await traced(trace, async () => {
    trace.mismatch = await firstMismatch();
  });
  if (!trace.breakdown) return trace;
  // The other processes may still be at work, and would answer into the next case.
  await Promise.all(sessions.map((_, process) => pool.kill(process)));
  return { ...trace, mismatch: { aspect: aspect(), ...brokeDown("the racing calls", trace.breakdown) } };
}

const NO_SERIAL_ORDER = {
  subject: "the racing calls",
  expected: "answers that fit some serial order",
  actual: "answers that fit none",
};

/** Sends a volley, and fills in its answers. */
async function fire(sessions: Session[], volley: Volley<State, Call>, reversed: boolean): Promise<void> {
  const sent = new Map<Made<State, Call>, Pending<unknown>>();
  for (const [process, session] of reversed ? [...sessions.entries()].reverse() : sessions.entries())
    for (const made of volley[process] ?? []) sent.set(made, session.ask(made.method, made.params));
  const open = (calls: Made<State, Call>[]): number =>
    calls.filter((made) => sent.get(made)?.value === undefined).length;
  try {
    for (const [process, session] of sessions.entries()) {
      // One process may wait for a lock while the others answer, so a time-out needs all of them to be silent.
      let before = open(volley.flat());
      while (!(await session.happens(() => open(volley[process] ?? []) === 0))) {
        if (open(volley.flat()) === before) await session.timeOut();
        before = open(volley.flat());
      }
    }
  } finally {
    for (const [made, { value }] of sent) made.answer = value;
  }
}
