import type { Scope } from "../../../core/requirement.js";
import type { Random } from "../../../generators/random.js";
import { plainName, range } from "../../../generators/shapes.js";
import { type Claims, MOST_PROCESSES } from "../../../protocol/claims.js";
import type { TrackerRace } from "../cases/race-kind.js";
import { definesForcing } from "../commands/change.js";
import { type CallStep, isClaimed } from "../commands/index.js";
import { HistoryBuilder } from "./history-builder.js";
import { WRITES_ONLY } from "./moves.js";
import { add, apart, claim, fail, link, retry, start, subtask, succeed } from "./steps.js";

/** How often a pair of conflicting calls is made, each time on fresh tasks, so that some pair overlaps. */
const REPEATS = 8;

/** Each burst is built as if it came first, so the processes often want the same task. */
export function randomBursts(random: Random, { claims }: Scope): TrackerRace {
  const builder = new HistoryBuilder(random, claims);
  builder.appendRandom(random.int(2, 10), { ...WRITES_ONLY, fail: 0.3, succeed: 0.5 }, 6);
  const setup = builder.steps;
  const burst = (process: number): CallStep[] => {
    const own = new HistoryBuilder(random, new Set([...claims].filter((claim) => claim !== "subtasks")));
    own.append(...setup);
    own.appendRandom(random.int(2, 6), { add: 3, claim: 3, unknownId: 0 });
    return own.steps
      .slice(setup.length)
      .map((step, at) => (step.op === "add" ? { ...step, name: `p${process + 1}-${at + 1}` } : step));
  };
  return { setup, bursts: range(random.int(2, MOST_PROCESSES)).map(burst) };
}

/** Two calls on the ready tasks x and y, whose outcome depends on their order or on both taking effect. */
type Conflict = (x: string, y: string) => { before: CallStep[]; calls: [CallStep, CallStep] };

const CONFLICTS: Conflict[] = [
  (x, y) => ({ before: [...apart(x, y), add(x + y, [x, y])], calls: [succeed(x), succeed(y)] }),
  (x) => ({ before: apart(x), calls: [succeed(x), fail(x)] }),
  (x) => ({ before: apart(x), calls: [start(x), start(x)] }),
  (x) => ({ before: apart(x), calls: [add(`after ${x}`, [x]), fail(x)] }),
  (x) => ({ before: apart(x), calls: [add(`after ${x}`, [x]), succeed(x)] }),
  (x, y) => ({ before: [], calls: [add(x), add(y)] }),
  (x, y) => ({ before: apart(x, y), calls: [link(x, y), link(y, x)] }),
  (x, y) => ({ before: apart(x, y), calls: [link(x, y), fail(y)] }),
  (x) => ({ before: [add(x), fail(x)], calls: [retry(x), retry(x)] }),
];

/** The subtask may block x first, and what the change then does is settled only where forcing is. */
const SUBTASK_AND_SUCCESS: Conflict = (x) => ({
  before: apart(x),
  calls: [subtask(`under ${x}`, x), succeed(x)],
});

function conflictsUnder(claims: Claims): Conflict[] {
  return [...CONFLICTS, ...(definesForcing(claims) ? [SUBTASK_AND_SUCCESS] : [])].filter((conflict) =>
    conflict("x", "y").calls.every((step) => isClaimed(step, claims)),
  );
}

/** Two processes make one kind of conflicting calls. The case's number picks the kind, first in lockstep and then not. */
export function conflictingPairs({ claims, limits, index }: Scope): TrackerRace {
  const conflicts = conflictsUnder(claims);
  const conflict = conflicts[index % conflicts.length] as Conflict;
  // A pair needs up to three tasks. What does not fit in one list is made up for by more rounds.
  const repeats = Math.min(REPEATS, Math.floor((limits.nodes ?? Number.POSITIVE_INFINITY) / 3));
  const pairs = range(repeats).map((n) => conflict(`x${n + 1}`, `y${n + 1}`));
  return {
    setup: pairs.flatMap(({ before }) => before),
    bursts: ([0, 1] as const).map((side) => pairs.map(({ calls }) => calls[side])),
    lockstep: Math.floor(index / conflicts.length) % 2 === 0,
    rounds: Math.ceil(REPEATS / repeats),
  };
}

/** Each process claims more than its share of the tasks. */
export function claimRace(
  tasks: number,
  priority?: () => number | undefined,
  processes = MOST_PROCESSES,
): TrackerRace {
  return {
    setup: range(tasks).map((n) => add(plainName(n), [], { priority: priority?.() })),
    bursts: range(processes).map(() => range(Math.ceil(tasks / processes) + 1).map(() => claim)),
  };
}
