import { z } from "zod";
import type { Terms } from "../../core/requirement.js";
import type { Claims } from "../../protocol/claims.js";
import { type Kill, killStep } from "./kill.js";
import { attempt, type Call, type Made, type Rules, remade, type State } from "./rules.js";

/** Lets go of the tasks, and takes up none or those in a folder. */
export type Hold = { op: "new" } | { op: "open"; folder: number };

/** `by` is the process that makes the call, and `seenBy` the one that reads the view afterwards. */
type CallStep<C extends Call> = C & { by?: number; seenBy?: number };
export type Step<C extends Call> = CallStep<C> | Hold | Kill;

export interface History<C extends Call> {
  steps: Step<C>[];
  /** When the view is read besides at the end: after every call, after those that the rules pick, or never. */
  watch?: "calls" | "changes" | "end";
  /** How many processes open folder 0 at the start. If absent, it starts with `new`. */
  stored?: number;
  /** The claims that it was made for. Its features are worked out under these. */
  claims?: string[];
  /** For a part of the user's graph: the node that each name stands for. */
  names?: Record<string, string>;
}

export const REOPEN: Hold = { op: "open", folder: 0 };

/** Reading more tasks than this after every call would cost time in proportion to their square. */
export const MOST_WATCHED = 30;

export function historySchema<C extends Call>(call: z.ZodType<C>): z.ZodType<History<C>> {
  const process = z.int().min(0).max(7).optional();
  const step = z.union([
    z.intersection(call, z.object({ by: process, seenBy: process })),
    z.object({ op: z.literal("new") }),
    z.object({ op: z.literal("open"), folder: z.int().min(0) }),
    killStep,
  ]);
  return z.object({
    steps: z.array(step),
    watch: z.enum(["calls", "changes", "end"]).optional(),
    stored: z.int().min(1).max(8).optional(),
    claims: z.array(z.string()).optional(),
    names: z.record(z.string(), z.string()).optional(),
  });
}

export function isCall<C extends Call>(step: Step<C>): step is CallStep<C> {
  return step.op !== "new" && step.op !== "open" && step.op !== "kill";
}

/** The steps with a `list` after each write, unless that is the view, which is read anyway. */
export function withLists<C extends Call>(
  { view, writes }: Pick<Rules<State, C>, "view" | "writes">,
  steps: Step<C>[],
): Step<C>[] {
  if (view.op === "list") return steps;
  return steps.flatMap((step) =>
    isCall(step) && writes(step) ? [step, { op: "list", by: step.by } as CallStep<C>] : [step],
  );
}

/** A step that was taken, or one that the harness `added` for the step at `position`. */
export interface Entry<S extends State, C extends Call> {
  step: Step<C>;
  position: number;
  process: number;
  added?: boolean;
  made?: Made<S, C>;
  /** The calls on the tasks that were held, of which the first `depth` came before this one. */
  past: Made<S, C>[];
  depth: number;
}

/** Follows a history on the model: which tasks are held, and which steps that makes the harness send. */
export class Course<S extends State, C extends Call> {
  readonly entries: Entry<S, C>[] = [];
  folder: number | undefined;
  position = -1;
  #past: Made<S, C>[] = [];
  readonly #folders = new Map<number, Made<S, C>[]>();

  constructor(
    readonly rules: Rules<S, C>,
    readonly history: History<C>,
    readonly terms: Terms,
    /** Takes each call that may be refused to be refused. */
    private readonly refusing = false,
  ) {}

  get state(): S {
    return this.#past.at(-1)?.after ?? this.rules.init;
  }

  /** The steps with which the processes start. They open the folder one after another. */
  start(): Entry<S, C>[] {
    const { stored } = this.history;
    return Array.from({ length: stored ?? 1 }, (_, process) =>
      this.hold(stored ? REOPEN : { op: "new" }, process),
    );
  }

  hold(step: Hold, process = 0): Entry<S, C> {
    this.folder = step.op === "open" ? step.folder : undefined;
    this.#past = this.#folders.get(this.folder ?? -1) ?? [];
    if (this.folder !== undefined) this.#folders.set(this.folder, this.#past);
    return this.enter(step, process);
  }

  /** Nothing for a step that may not be taken now. */
  take(step: Step<C>, added = false): Entry<S, C> | undefined {
    const { stored = 1 } = this.history;
    if (!isCall(step)) {
      if (stored > 1 || (step.op === "kill" && this.folder === undefined)) return undefined;
      return step.op === "kill" ? this.enter(step) : this.hold(step);
    }
    let made = attempt(this.rules, this.state, step, this.terms);
    if (made && this.refusing && this.rules.mayRefuse?.(made))
      made = remade(this.rules, made, { refused: true });
    return made && Object.assign(this.enter(step, (step.by ?? 0) % stored, made), { added });
  }

  /** The read of the view that follows a step, if one does. */
  watch({ step, made, process, position }: Entry<S, C>): Entry<S, C> | undefined {
    const { rules, history, state } = this;
    const next = history.steps[position + 1];
    if (step.op === rules.view.op || (next?.op === rules.view.op && !history.stored)) return undefined;
    if (history.watch === undefined || history.watch === "end") return undefined;
    const isDue = state.tasks.length <= MOST_WATCHED || !made || position % 16 === 0;
    const isPicked = made ? rules.isWatched(made, next) : state.tasks.length > 0;
    if (!isDue || !(isPicked || history.watch === "calls" || (!made && position >= 0))) return undefined;
    return this.take({ ...rules.view, by: (isCall(step) ? step.seenBy : undefined) ?? process }, true);
  }

  /** The read of the view with which every history ends, unless that has just been made. */
  finish(): Entry<S, C> | undefined {
    const { view } = this.rules;
    return this.entries.at(-1)?.step.op === view.op ? undefined : this.take(view, true);
  }

  enter(step: Step<C>, process = 0, made?: Made<S, C>): Entry<S, C> {
    const entry = {
      step,
      position: this.position,
      process,
      made,
      past: this.#past,
      depth: this.#past.length,
    };
    this.entries.push(entry);
    if (made) this.#past.push(made);
    return entry;
  }
}

/** The steps that would be sent to an implementation which takes no liberty, or which is `refusing` all that it may. */
export function predict<S extends State, C extends Call>(
  rules: Rules<S, C>,
  history: History<C>,
  terms: Terms,
  refusing = false,
): Entry<S, C>[] {
  const course = new Course(rules, history, terms, refusing);
  for (const entry of course.start()) course.watch(entry);
  for (const step of history.steps) {
    course.position++;
    const entry = course.take(step);
    if (entry) course.watch(entry);
  }
  course.finish();
  return course.entries;
}

/** A case that does not say what it was made for gets every claim, and the first of two that exclude each other. */
export function termsOf(
  { profile }: Pick<Rules<State, Call>, "profile">,
  { claims }: { claims?: string[] },
): Terms {
  const isExcluded = (claim: string): boolean =>
    profile.excludes?.some(([, second]) => second === claim) === true;
  return {
    claims: new Set(claims ?? profile.capabilities.filter((claim) => !isExcluded(claim))),
    limits: {},
  };
}

/** The history with each step replaced by what `edit` gives for it, and without the steps that may not be taken. */
export function rewritten<S extends State, C extends Call>(
  rules: Rules<S, C>,
  history: History<C>,
  edit: (made: Made<S, C>) => C | undefined = ({ call }) => call,
): History<C> {
  const course = new Course(rules, history, termsOf(rules, history));
  course.start();
  const steps = history.steps.flatMap((step): Step<C>[] => {
    const made = isCall(step) ? attempt(rules, course.state, step, course.terms) : undefined;
    const edited = made ? edit(made) : step;
    if (made && edited === step) return [course.enter(step, 0, made).step];
    return edited && course.take(edited) ? [edited] : [];
  });
  return { ...history, steps };
}

export function isSendable<S extends State, C extends Call>(
  rules: Rules<S, C>,
  history: History<C>,
  claims: Claims,
): boolean {
  const { steps, stored = 0 } = history;
  const isStored = stored > 0 || steps.some(({ op }) => op === "open" || op === "kill");
  if ((isStored && !claims.has("durable")) || (stored > 1 && !claims.has("shared"))) return false;
  const course = new Course(rules, history, { claims, limits: {} });
  course.start();
  return steps.every((step) => {
    const suits = !isCall(step) || rules.suits(course.state, step, claims);
    course.take(step);
    return suits;
  });
}
