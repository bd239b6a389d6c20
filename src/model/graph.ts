// The rules of spec/graph.md, as a state machine. `next` gives the state after an event. `permitted` and `due`
// give the starts that may come and those that must.
import { fill, resolve, type Templates } from "./graph-references.js";
import type { Json, JsonObject } from "./json.js";
import { ancestorsIn, type Node, stableOrder } from "./order.js";

export interface GraphStep extends Node {
  readonly input_map?: JsonObject;
  readonly attempts?: number;
  readonly allow_failure?: boolean;
  readonly always?: boolean;
  readonly join?: boolean;
  readonly empty?: boolean;
  readonly templates?: Templates;
}

export interface GraphRun {
  readonly steps: readonly GraphStep[];
  readonly input?: Json;
  readonly concurrency?: number;
  readonly targets?: readonly string[];
}

export type Reply = { output: Json } | { error: string } | { skipped: true };

export type GraphEvent =
  | { type: "start"; id: string }
  | { type: "reply"; id: string; reply: Reply }
  | { type: "cancel" }
  | { type: "result" };

export interface StepState {
  readonly step: GraphStep;
  /** Positions in the state's `steps`. */
  readonly dependencies: readonly number[];
  readonly dependents: readonly number[];
  readonly level: number;
  /** A step that is between two attempts is `waiting`. */
  readonly status: "waiting" | "in flight" | "ok" | "error" | "skipped";
  /** It is `skipped` because of a skip, and not because of a failure. */
  readonly passedOver?: boolean;
  /** How often it has started in this run. */
  readonly starts: number;
  /** Its latest output, which may be from an earlier run. */
  readonly output?: Json;
  /** No run that resumes this one may start it again. */
  readonly kept?: boolean;
}

export interface GraphState {
  readonly run: GraphRun;
  readonly claims: ReadonlySet<string>;
  /** The steps that `targets` leaves in the run, dependencies first. */
  readonly steps: readonly StepState[];
  readonly positions: ReadonlyMap<string, number>;
  /** Once the run is cancelled or fails fast: the steps that could have started just before. */
  readonly couldHaveStarted?: ReadonlySet<string>;
  readonly cancelled?: boolean;
  readonly hasResult?: boolean;
  readonly resumes?: "a result" | "a kill";
}

/** The rules that can forbid a start. */
export type Rule =
  "not in the run" | "empty" | "once" | "dependencies" | "missing path" | "limit" | "stopped";

/** The state of a valid graph before anything has started, for a runner with these capabilities. */
export function begin(run: GraphRun, capabilities: Iterable<string>): GraphState {
  const ancestors = run.targets && ancestorsIn(run.steps);
  const wanted = ancestors && new Set(run.targets?.flatMap((id) => [id, ...ancestors(id)]));
  const order = stableOrder(run.steps).filter(({ id }) => wanted?.has(id) ?? true);
  const positions = new Map(order.map(({ id }, position) => [id, position]));
  const steps: (StepState & { dependents: number[] })[] = [];
  for (const step of order) {
    const dependencies = [...new Set(step.depends_on)].map((id) => positions.get(id) as number);
    const level = dependencies.reduce((highest, on) => Math.max(highest, (steps[on]?.level ?? 0) + 1), 0);
    for (const on of dependencies) steps[on]?.dependents.push(steps.length);
    steps.push({ step, dependencies, dependents: [], level, status: "waiting", starts: 0 });
  }
  return cascade({ run, claims: new Set(capabilities), positions }, steps, steps.keys());
}

/** The first state of the run that resumes this one, with these steps changed. A run that has no result was killed. */
export function resume(ended: GraphState, changedIds: readonly string[] = []): GraphState {
  const { run, claims, hasResult, cancelled } = ended;
  const ranToItsEnd = hasResult && !cancelled;
  const succeeded = ranToItsEnd && !hasFailed(ended);
  const fresh = begin(run, claims);
  const lost = new Set<number>();
  const steps = fresh.steps.map((step, position): StepState => {
    const { status, output, kept, starts } = ended.steps[position] as StepState;
    if (changedIds.includes(step.step.id) || step.dependencies.some((on) => lost.has(on))) lost.add(position);
    if (status !== "ok" || lost.has(position)) return step;
    return {
      ...step,
      status,
      output,
      kept: kept || succeeded || (ranToItsEnd && claims.has("continue") && starts > 0),
    };
  });
  return cascade({ ...fresh, resumes: hasResult ? "a result" : "a kill" }, steps, steps.keys());
}

/** The state after an event that the rules allow. */
export function next(state: GraphState, event: GraphEvent): GraphState {
  switch (event.type) {
    case "start":
      return afterStart(state, event.id);
    case "reply":
      return afterReply(state, event.id, event.reply);
    case "cancel":
      return { ...state, cancelled: true, couldHaveStarted: new Set(permitted(state)) };
    case "result":
      return { ...state, hasResult: true };
  }
}

function afterStart(state: GraphState, id: string): GraphState {
  const { starts, dependencies } = stepOf(state, id) as StepState;
  const steps = [...state.steps];
  for (const position of dependencies) {
    const dependency = steps[position] as StepState;
    if (dependency.starts > 0 && !state.hasResult) steps[position] = { ...dependency, kept: true };
  }
  return changed({ ...state, steps }, id, { status: "in flight", starts: starts + 1, output: undefined });
}

function afterReply(state: GraphState, id: string, reply: Reply): GraphState {
  if ("skipped" in reply) return changed(state, id, { status: "skipped", passedOver: true });
  if ("output" in reply) return changed(state, id, { status: "ok", output: reply.output });
  const { step, starts } = stepOf(state, id) as StepState;
  // After a kill any attempt may be the last, so the step counts as failed unless it starts again.
  if (starts < (step.attempts ?? 1))
    return changed(state, id, { status: state.resumes === "a kill" ? "error" : "waiting" });
  const after = changed(state, id, { status: "error" });
  const stops = state.claims.has("fail-fast") && !step.allow_failure && !state.cancelled && !hasFailed(state);
  return stops ? { ...after, couldHaveStarted: new Set(permitted(state)) } : after;
}

function changed(state: GraphState, id: string, change: Partial<StepState>): GraphState {
  const position = state.positions.get(id) as number;
  const before = state.steps[position] as StepState;
  const step = { ...before, ...change };
  const affected = hasEnded(before) || hasEnded(step) ? step.dependents : [];
  return cascade(state, state.steps.with(position, step), affected);
}

/** The state with these new `steps`, of which those at `positions` and below may have to end without a start. */
function cascade(
  rest: Omit<GraphState, "steps">,
  steps: StepState[],
  positions: Iterable<number>,
): GraphState {
  const state = { ...rest, steps };
  const queue = [...positions];
  for (const position of queue) {
    const step = steps[position] as StepState;
    const fate = step.starts > 0 || step.status === "ok" ? step : fateWithoutStart(state, step);
    if (fate.status === step.status && fate.passedOver === step.passedOver) continue;
    steps[position] = { ...step, status: fate.status, passedOver: fate.passedOver };
    queue.push(...step.dependents);
  }
  return state;
}

function fateWithoutStart(state: GraphState, step: StepState): Pick<StepState, "status" | "passedOver"> {
  const unmet = unmetDependencies(state, step);
  if (unmet.some(hasEnded)) return { status: "skipped", passedOver: unmet.some((on) => on.passedOver) };
  if (unmet.length > 0) return { status: "waiting" };
  if (step.step.empty) return { status: "ok" };
  return { status: "missing" in inputsOf(state, step.step) ? "error" : "waiting" };
}

export function stepOf({ steps, positions }: GraphState, id: string): StepState | undefined {
  return steps[positions.get(id) ?? -1];
}

export function hasEnded({ status }: StepState): boolean {
  return status !== "waiting" && status !== "in flight";
}

/** The dependencies that keep a step from starting. */
export function unmetDependencies(state: GraphState, { step, dependencies }: StepState): StepState[] {
  const gaveOutput = (on: StepState) =>
    on.status === "ok" || (on.status === "error" && on.step.allow_failure);
  const all = dependencies.map((position) => state.steps[position] as StepState);
  if (step.always) return all.filter((on) => !hasEnded(on));
  // A join does without the dependencies that were passed over, unless all of them were.
  const spares = step.join && !all.every((on) => on.passedOver);
  return all.filter((on) => !gaveOutput(on) && !(spares && on.passedOver));
}

export function inputsOf(
  state: GraphState,
  { input_map = {}, templates }: GraphStep,
): ReturnType<typeof resolve> {
  const outputOf = (id: string): Json | undefined => stepOf(state, id)?.output;
  const resolved = resolve(input_map, (name) => (name === "input" ? state.run.input : outputOf(name)));
  return templates && "inputs" in resolved
    ? { inputs: { ...resolved.inputs, ...fill(templates, outputOf) } }
    : resolved;
}

export function inFlight({ steps }: GraphState): StepState[] {
  return steps.filter(({ status }) => status === "in flight");
}

export function hasFailed({ steps }: GraphState): boolean {
  return steps.some(({ status, step }) => status === "error" && !step.allow_failure);
}

/** The rule that forbids a start of this step now, if one does. After the result only some of them hold. */
export function ruleAgainst(state: GraphState, id: string): Rule | undefined {
  const step = stepOf(state, id);
  if (!step) return state.hasResult ? undefined : "not in the run";
  if (step.step.empty) return "empty";
  if (!hasStartLeft(state, step)) return "once";
  if (state.cancelled && step.step.always) return undefined;
  if (unmetDependencies(state, step).length > 0) return "dependencies";
  if (state.hasResult) return undefined;
  if (step.starts === 0 && step.status === "error") return "missing path";
  const { concurrency } = state.run;
  if (concurrency !== undefined && inFlight(state).length >= concurrency) return "limit";
  return step.starts === 0 && state.couldHaveStarted?.has(id) === false ? "stopped" : undefined;
}

function hasStartLeft({ steps }: GraphState, { step, status, starts, kept, dependents }: StepState): boolean {
  if (starts > 0) return (status === "waiting" || status === "error") && starts < (step.attempts ?? 1);
  // An output from an earlier run may be given up, until a dependent has started.
  return status !== "ok" || (!kept && dependents.every((position) => steps[position]?.starts === 0));
}

/** The steps that may start now. */
export function permitted(state: GraphState): string[] {
  return state.steps.map(({ step }) => step.id).filter((id) => ruleAgainst(state, id) === undefined);
}

/** The steps that have to end before the result comes. */
export function outstanding(state: GraphState): StepState[] {
  const mayStop = state.cancelled || (hasFailed(state) && !state.claims.has("continue"));
  return mayStop ? [] : state.steps.filter((step) => !hasEnded(step));
}

/** While this is not empty, some step must start without any further reply. `workers` is `limits.workers`. */
export function due(state: GraphState, workers = Number.POSITIVE_INFINITY): string[] {
  const eager = state.claims.has("eager");
  const byLevel =
    state.claims.has("parallel") && !state.resumes && !state.run.steps.some(({ empty }) => empty);
  if (state.hasResult || !(eager || byLevel)) return [];
  const left = outstanding(state);
  const lowest = left.reduce((least, { level }) => Math.min(least, level), Number.POSITIVE_INFINITY);
  const waiting = left.filter(({ status }) => status === "waiting");
  const ready = waiting.filter((step) => (eager || step.level === lowest) && isUnhindered(state, step));
  // A step may keep its slot between two attempts.
  const keepSlots = waiting.filter(({ starts }) => starts > 0);
  const free =
    Math.min(workers, state.run.concurrency ?? workers) - inFlight(state).length - keepSlots.length;
  return ready.filter(({ starts }) => free > 0 || (starts > 0 && free === 0)).map(({ step }) => step.id);
}

function isUnhindered(state: GraphState, step: StepState): boolean {
  if (unmetDependencies(state, step).length > 0) return false;
  if (!step.step.always && !step.step.join) return true;
  const ancestors = ancestorsIn(state.run.steps)(step.step.id);
  return ancestors.every((id) => hasEnded(stepOf(state, id) as StepState));
}

/** What `ok` must be if the result comes now, or nothing where that is open. */
export function okOf(state: GraphState): boolean | undefined {
  if (!state.cancelled) return !hasFailed(state);
  // The start of a step that could have started may still be on its way.
  const neverStarts = ({ step, status }: StepState): boolean =>
    status === "waiting" && !step.always && !step.empty && !state.couldHaveStarted?.has(step.id);
  return state.steps.some((step) => step.starts === 0 && neverStarts(step)) ? false : undefined;
}
