import type { z } from "zod";
import type { Mismatch } from "../../core/case-kind.js";
import type { Row } from "../../core/lines.js";
import type { DrawnNode } from "../../core/report.js";
import type { Terms } from "../../core/requirement.js";
import type { ClaimRules, Claims } from "../../protocol/claims.js";
import type { Node } from "../../protocol/messages.js";
import type { Method } from "../../protocol/method.js";

/** The name that a task's `add` gave it, so that dropping one call leaves the others their meaning. */
export type Ref = string | number;

/** A call as a case holds it. The one that makes a task is `add`, and the one that shows all tasks is `list`. */
export interface Call {
  op: string;
  on?: Ref | Ref[];
  parent?: Ref;
}

/** All that the answers to come depend on. It is never edited, and `tasks` stays the same array until they change. */
export interface State {
  readonly tasks: readonly object[];
}

export interface Request<C extends Call> {
  call: C;
  method: Method;
  params: unknown;
}

/** A call that was made, on the implementation or on the model alone. Only the first has an `answer`. */
export interface Made<S extends State, C extends Call> extends Request<C> {
  before: S;
  after: S;
  claims: Claims;
  answer?: unknown;
}

export interface WrongAnswer extends Mismatch {
  /** The name of the task that is wrong, if it is one task. */
  task?: string;
}

/** Something that calls use and a history can do without. See `CaseKind.features`. */
export interface Feature<S extends State, C extends Call> {
  name: string;
  has(made: Made<S, C>): boolean;
  /** What takes the place of a call that has it, if anything does. `all` are the calls of the case. */
  without?(call: C, all: Call[]): C | undefined;
}

/** A kind of history: all that the kit needs to run, reopen, kill, race, exhaust and shrink it. */
export interface Rules<S extends State, C extends Call> {
  profile: ClaimRules;
  call: z.ZodType<C>;
  methods: Record<"new" | "open", Method>;
  /** Whether a process may be sent a call before it has answered the last. */
  pipelined: boolean;
  /** The read by which the harness watches a history. */
  view: C;

  init: S;
  writes(call: C): boolean;
  /** The task that the call adds or is about. */
  taskOf(call: C): Ref | undefined;
  /** Whether a case with this call still means what it did under these claims. */
  suits(state: S, call: C, claims: Claims): boolean;
  /** Whether the spec settles the call's outcome. Any other call is left out. */
  allows(state: S, call: C, claims: Claims): boolean;
  request(state: S, call: C): Request<C>;
  /** The state after a call. Without an answer, it is that of an implementation which takes no liberty. */
  step(state: S, request: Request<C>, claims: Claims, answer?: unknown): S;
  /** Whether only the call's answer tells the state after it. */
  needsAnswer(made: Made<S, C>): boolean;
  /** Whether the implementation is free to refuse a call that changes the tasks. */
  mayRefuse?(made: Made<S, C>): boolean;
  /** `past` has the earlier calls on these tasks, which may explain a wrong read. */
  judge(made: Made<S, C>, past: Made<S, C>[]): WrongAnswer | undefined;
  /** The aspect of a breakdown in the call. */
  aspectOf(made: Made<S, C>, past: Made<S, C>[]): string;
  /** Whether the view is read after this call in a history that watches `changes`. */
  isWatched(made: Made<S, C>, next?: Call): boolean;

  /** Whether one answer to `list` could fit both states. */
  looksAlike(one: S, other: S, claims: Claims): boolean;
  /** The answer that a call which was killed would have got, going by what `list` answered afterwards. */
  lostAnswer?(call: C, listing: unknown): unknown;
  /** Whether these calls may be on their way to several processes at once. Each is also asked `allows`. */
  mayRace?(calls: C[]): boolean;
  /** Whether these calls are allowed in every order and state, so that a race need not pause between them. */
  mayRaceFreely?(calls: C[], terms: Terms): boolean;
  /** A name for racing calls that have a requirement of their own. It is their aspect, feature and situation. */
  sortOfRace?(calls: C[]): string | undefined;

  /** Most particular first. */
  features: Feature<S, C>[];
  situations(made: Made<S, C>, past: Made<S, C>[]): string[];

  /** Each task under its name, with those that it waits for. */
  graph(state: S): Node[];
  /** The fewest calls that lead to this state, or nearly. */
  callsFor(state: S): C[];
  simpler?(call: C): Iterable<C>;
  /** The same steps with plainer names, where a counterexample shows them. */
  renamed?<Step extends Call>(steps: Step[]): Step[];

  describe(made: Made<S, C>): Row;
  /** The tasks after the call, with what its answer had wrong about them. */
  draw(made: Made<S, C>): DrawnNode[];
}

export function when(condition: unknown, situation: string): string[] {
  return condition ? [situation] : [];
}

export function repeatsDependency({ on }: Call): boolean {
  return Array.isArray(on) && new Set(on).size < on.length;
}

export function changes({ before, after }: Made<State, Call>): boolean {
  return before.tasks !== after.tasks;
}

/** The call on the model, or nothing if the spec, the claims or the limits keep it from being sent. */
export function attempt<S extends State, C extends Call>(
  rules: Rules<S, C>,
  before: S,
  call: C,
  { claims, limits: { nodes = Number.POSITIVE_INFINITY, avoid } }: Terms,
): Made<S, C> | undefined {
  if (!rules.allows(before, call, claims) || (call.op === "add" && before.tasks.length >= nodes))
    return undefined;
  const request = rules.request(before, call);
  const { method, params } = request;
  const made = { call, method, params, before, claims, after: rules.step(before, request, claims) };
  const isAvoided = (name: string): boolean =>
    rules.features.some((each) => each.name === name && each.has(made));
  return avoid?.some(isAvoided) ? undefined : made;
}

/** The same request in another state, or with its answer. */
export function remade<S extends State, C extends Call>(
  rules: Rules<S, C>,
  made: Made<S, C>,
  answer: unknown,
  before = made.before,
): Made<S, C> {
  return { ...made, before, answer, after: rules.step(before, made, made.claims, answer) };
}
