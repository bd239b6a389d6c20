import { awkwardText } from "../../graphs/awkward.js";
import type { Dice } from "../../graphs/dice.js";
import { plainName, range } from "../../graphs/shapes.js";
import { type Requirement, type Scope, type Specimen, specimen } from "../../runner/requirement.js";
import { Author, USUAL_MOVES } from "./author.js";
import { eachAddition, histories } from "./generators.js";
import { type CallStep, type History, isCall, type Step } from "./history.js";
import { playedHistory as kind } from "./played-history.js";
import { type Race, type RaceTrace, race } from "./race.js";
import { calls, changes, type HistoryRequirement, happens } from "./situations.js";

const PROCESSES = 3;
const CLAIMANTS = 4;

/** Uses every capability, since each has hidden state that must be stored: priority, cause, parent. */
const rich = histories({
  uses: ["render", "retry", "causes", "edges", "queue", "subtasks"],
  moves: { fail: 3, next: 1.5, causes: 1.5, unknownDependency: 0.3 },
});

/** The same calls in one process, on lists that are never put down. */
function unstored({ steps }: History): Specimen[] {
  const lists = new Map<unknown, CallStep[]>();
  let held: unknown = 0;
  for (const step of steps) {
    if (isCall(step))
      lists.set(held, [...(lists.get(held) ?? []), { ...step, by: undefined, seenBy: undefined }]);
    else if (step.op !== "kill") held = step.op === "open" ? step.folder : step;
  }
  return [...(lists.size > 0 ? lists.values() : [[]])].map((steps) =>
    specimen(kind, { steps, watch: "calls" }),
  );
}

/** The calls with `count` interruptions, none of them before the second call. */
function interrupted(dice: Dice, steps: Step[], count: number, interruption: () => Step[]): Step[] {
  const places = range(count).map(() => dice.int(Math.min(2, steps.length), steps.length));
  return places
    .sort((a, b) => b - a)
    .reduce((all, place) => all.toSpliced(place, 0, ...interruption()), steps);
}

function reopenings(dice: Dice, scope: Scope): History {
  const { steps } = eachAddition(rich(dice, scope), () => ({
    description: dice.chance(0.15) ? awkwardText(dice) : undefined,
  }));
  const elsewhere: Step = { op: "add", name: "elsewhere", on: [] };
  const away = (): Step[] =>
    dice.pick<Step[]>([
      [],
      [{ op: "new" }],
      [{ op: "new" }, elsewhere],
      [{ op: "open", folder: 1 }, elsewhere],
    ]);
  return {
    stored: 1,
    watch: "calls",
    steps: interrupted(dice, steps, dice.int(1, 4), () => [...away(), { op: "open", folder: 0 }]),
  };
}

/** Kills are costly, so each comes in a long history, with much hidden state before it and much use of it after. */
function kills(dice: Dice, { claims }: Scope): History {
  const author = new Author(dice, claims);
  const moves = {
    ...USUAL_MOVES,
    fail: 3,
    succeed: 1,
    get: 0,
    render: 0,
    next: 0,
    causes: 0,
    unknownId: 0,
    anyChange: 0,
  };
  const kill = (sent: number, answered: number): Step => ({
    op: "kill",
    sent,
    answered,
    micros: dice.pick([0, 50, 150, 400, 1200]),
  });
  const write = (part: () => void): CallStep[] => {
    const from = author.steps.length;
    part();
    return author.steps.slice(from);
  };
  const built = write(() => {
    for (const _ of range(26)) author.move(moves, 14);
  });
  const busy: Step[] = write(() => {
    // One call that touches many tasks gives the kill a wide target.
    const root = plainName(100);
    author.write({ op: "add", name: root, on: [] });
    for (const n of range(12))
      author.write({ op: "add", name: plainName(101 + n), on: [plainName(100 + dice.int(0, n))] });
    author.write({ op: "change", task: root, status: "FAILED" });
    for (const _ of range(8)) author.move(moves, 0);
  });
  const rest = write(() => author.finish(40));
  const sent = dice.int(1, 6);
  return {
    stored: 1,
    watch: "calls",
    steps: [
      ...built.slice(0, -sent),
      kill(sent, sent),
      ...built.slice(-sent),
      ...busy.toSpliced(13, 0, kill(dice.int(1, 8), 0)),
      ...rest,
    ],
  };
}

function turns(dice: Dice, scope: Scope): History {
  const process = (): number => dice.int(0, PROCESSES - 1);
  const steps = rich(dice, scope).steps.flatMap((step): CallStep[] => {
    const read =
      dice.chance(0.2) && "task" in step ? [{ op: "get" as const, task: step.task, by: process() }] : [];
    return [{ ...step, by: process(), seenBy: dice.chance(0.5) ? process() : undefined }, ...read];
  });
  return { stored: PROCESSES, watch: "calls", steps };
}

function races(dice: Dice, { claims }: Scope): Race {
  const author = new Author(dice, claims);
  const calm = {
    ...USUAL_MOVES,
    fail: 0.3,
    succeed: 0.5,
    unknownId: 0,
    get: 0,
    render: 0,
    next: 0,
    causes: 0,
  };
  for (const _ of range(dice.int(2, 10))) author.move(calm, 6);
  const setup = author.steps;
  // Each burst is written as if it came first, so the processes often want the same task.
  const burst = (process: number): CallStep[] => {
    const rival = new Author(dice, new Set([...claims].filter((claim) => claim !== "subtasks")));
    for (const step of setup) rival.write(step);
    for (const _ of range(dice.int(2, 6))) rival.move({ ...USUAL_MOVES, add: 3, claim: 3, unknownId: 0 }, 0);
    return rival.steps
      .slice(setup.length)
      .map((step, at) => (step.op === "add" ? { ...step, name: `p${process + 1}-${at + 1}` } : step));
  };
  return { setup, bursts: range(dice.int(2, CLAIMANTS)).map(burst) };
}

function claimRace(tasks: number, priority: () => number | undefined): Race {
  return {
    setup: range(tasks).map((n) => ({ op: "add", name: plainName(n), on: [], priority: priority() })),
    bursts: range(CLAIMANTS).map(() => range(Math.ceil(tasks / CLAIMANTS) + 1).map(() => ({ op: "claim" }))),
  };
}

/** The race in one process, with each burst first in turn. */
function unraced({ setup, bursts }: Race): Specimen[] {
  return bursts.map((_, first) =>
    specimen(kind, {
      watch: "changes",
      steps: [...setup, ...[...bursts.slice(first), ...bursts.slice(0, first)].flat().slice(0, 100)],
    }),
  );
}

const stored: HistoryRequirement[] = [
  {
    id: "tracker.reopens",
    sentence: "A stored list is empty at first, and is found whole when it is opened again.",
    needs: ["durable"],
    kind,
    share: 0.6,
    generate: reopenings,
    reached: calls("open", ({ after }) => after.length > 0),
    controls: unstored,
  },
  {
    id: "tracker.survives-kill",
    sentence:
      "After a kill, every answered call is there, then some prefix of the unanswered ones, each whole.",
    needs: ["durable"],
    kind,
    share: 0.05,
    generate: kills,
    reached: happens(({ afterKill }) => afterKill === true),
    controls: unstored,
    tally: { unit: "kills", count: ({ exchanges }) => exchanges.filter(({ afterKill }) => afterKill).length },
  },
  {
    id: "tracker.shared-sees-all",
    sentence: "A call sees every call that any process answered before it was sent.",
    needs: ["shared"],
    kind,
    share: 0.3,
    generate: turns,
    reached: happens((exchange) => changes(exchange) && exchange.listedBy !== exchange.process),
    controls: unstored,
  },
];

const raced: Requirement<Race, RaceTrace>[] = [
  {
    id: "tracker.shared-is-atomic",
    sentence: "The answers to calls that race in several processes fit some serial order.",
    needs: ["shared"],
    kind: race,
    share: 0.4,
    generate: races,
    reached: ({ bursts }) => bursts.filter((calls) => calls.length > 0).length > 1,
    controls: unraced,
  },
  {
    id: "tracker.claimed-once",
    sentence: "When several processes claim at once, each ready task goes to exactly one.",
    needs: ["shared", "queue"],
    kind: race,
    listed: ({ thorough }) => ({ cases: thorough ? [claimRace(2000, () => undefined)] : [] }),
    share: 0.1,
    generate: (dice, { size }) =>
      claimRace(dice.int(size, 8 * size), () => (dice.chance(0.3) ? dice.int(-2, 2) : undefined)),
    reached: ({ bursts }) => bursts.length > 1,
    controls: unraced,
    tally: { unit: "tasks claimed", count: ({ tasks = [] }) => tasks.length },
  },
];

export const storage: Requirement[] = [...stored, ...raced];
