import { ancestorsIn } from "../../../src/model/order.js";
import { bridged, eachSimpler, shorter } from "../../generators/smaller.js";
import { type History, isCall, type Step } from "./history.js";
import type { HistoryTrace } from "./history-runner.js";
import { KILL_BETWEEN_CALLS } from "./kill.js";
import { type Call, changes, type Ref, type Rules, type State } from "./rules.js";

/** Up to this many steps, every pair of them is tried. */
const PAIRS_UP_TO = 12;

function addedIn<S extends State, C extends Call>(rules: Rules<S, C>, steps: Step<C>[]): Ref[] {
  return steps.flatMap((step) => (isCall(step) && step.op === "add" ? (rules.taskOf(step) ?? []) : []));
}

/** The steps on these tasks alone: with the edges to the others cut, and with them handed on, which shortens a chain. */
function* keepingTasks<S extends State, C extends Call>(
  rules: Rules<S, C>,
  steps: Step<C>[],
  kept: Ref[],
): Generator<Step<C>[]> {
  const stay = new Set(kept);
  const gone = new Map(
    addedIn(rules, steps).flatMap((task): [Ref, Ref[]][] => (stay.has(task) ? [] : [[task, []]])),
  );
  const rest = (): Step<C>[] =>
    steps.flatMap((step): Step<C>[] => {
      if (!isCall(step)) return [step];
      if (gone.has(rules.taskOf(step) ?? "")) return [];
      const { on, parent = "" } = step;
      if (Array.isArray(on))
        return [{ ...step, on: bridged(on, gone), ...(gone.has(parent) && { parent: undefined }) }];
      return on === undefined ? [step] : bridged([on], gone).map((other) => ({ ...step, on: other }));
    });
  if (gone.size === 0) return;
  yield rest();
  for (const step of steps.filter(isCall))
    if (step.op !== "unlink") gone.get(rules.taskOf(step) ?? "")?.push(...[step.on ?? []].flat());
  yield rest();
}

function* simplerStep<S extends State, C extends Call>(
  rules: Rules<S, C>,
  step: Step<C>,
): Generator<Step<C>> {
  if (isCall(step)) {
    if (step.seenBy !== undefined) yield { ...step, seenBy: undefined };
    if (Array.isArray(step.on)) for (const on of shorter(step.on)) yield { ...step, on };
    if (step.parent !== undefined) yield { ...step, parent: undefined };
    yield* rules.simpler?.(step) ?? [];
  } else if (step.op === "kill" && step.sent > 0) {
    yield KILL_BETWEEN_CALLS;
    // A kill that awaits the answer leaves nothing to luck.
    if (step.answered < step.sent) yield { ...KILL_BETWEEN_CALLS, sent: 1, answered: 1 };
  }
}

/** Shorter and simpler steps, boldest first. Some of what is left may no longer be allowed. */
export function* fewerSteps<S extends State, C extends Call>(
  rules: Rules<S, C>,
  steps: Step<C>[],
): Generator<Step<C>[]> {
  const others = [...steps.keys()].filter((place) => steps[place]?.op !== "add");
  // Halves of the tasks, halves of the other calls, quarters of each, and so on.
  const [fewerTasks, fewerCalls] = [shorter(addedIn(rules, steps)), shorter(others)];
  for (let more = true; more; ) {
    const [tasks, calls] = [fewerTasks.next(), fewerCalls.next()];
    const stay = new Set<number>(calls.value);
    if (!calls.done) yield steps.filter((step, place) => stay.has(place) || step.op === "add");
    if (!tasks.done) yield* keepingTasks(rules, steps, tasks.value);
    more = !tasks.done || !calls.done;
  }
  yield* eachSimpler(steps, (step) => simplerStep(rules, step));
  // Two calls that undo each other, such as a failure and its retry, can only go together.
  for (const [at, first] of steps.length <= PAIRS_UP_TO ? others.entries() : []) {
    for (const second of others.slice(at + 1))
      yield steps.filter((_, place) => place !== first && place !== second);
  }
}

/** The steps without what the trace shows to have had no part in the failure, boldest first. */
export function* relevantSteps<S extends State, C extends Call>(
  rules: Rules<S, C>,
  { steps: all, stored }: History<C>,
  { entries, mismatch }: HistoryTrace<S, C>,
): Generator<Step<C>[]> {
  const steps = all.slice(0, (entries.at(-1)?.position ?? -1) + 1);
  const taken = entries.filter(({ made, added }) => made && !added);
  const last = taken.findLast(({ made }) => made && rules.writes(made.call));
  if (last?.made) {
    const { call, before, after } = last.made;
    const graph = rules.graph(after);
    const named = [rules.taskOf(call), call.on, call.parent, mismatch?.task]
      .flat()
      .filter((ref) => ref !== undefined);
    const involved = graph.filter(({ id }) => named.includes(id));
    const direct = involved.flatMap(({ depends_on }) => depends_on);
    const indirect = involved.map(({ id }) => id).flatMap(ancestorsIn(graph));
    const idle = new Set(
      taken.slice(0, -1).flatMap(({ made, step }) => (made && !changes(made) ? [step] : [])),
    );
    const effective = steps.filter((step) => !idle.has(step));
    const rebuilt = [...rules.callsFor(before), ...steps.slice(last.position)];
    const ways = !stored && rebuilt.length < effective.length ? [rebuilt, effective] : [effective];
    for (const suspects of [[], direct, indirect])
      for (const way of ways) yield* keepingTasks(rules, way, [...named, ...suspects]);
    yield* ways;
  }
  yield steps;
}
