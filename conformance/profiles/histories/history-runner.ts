import { isDeepStrictEqual } from "node:util";
import { brokeDown, type Trace, traced } from "../../core/case-kind.js";
import { Stopped } from "../../core/stopped.js";
import type { AdapterPool } from "../../protocol/adapter-pool.js";
import { Breakdown, breakdownOf } from "../../protocol/breakdown.js";
import type { Pending, Session } from "../../protocol/session.js";
import { Course, type Entry, type History, isCall, type Step, withLists } from "./history.js";
import { type Kill, killDuring } from "./kill.js";
import { batchSize, noteBatch } from "./pace.js";
import { attempt, type Call, type Made, type Rules, remade, type State, type WrongAnswer } from "./rules.js";

export interface HistoryTrace<S extends State, C extends Call> extends Trace {
  history: History<C>;
  /** Up to the first one that went wrong. */
  entries: Entry<S, C>[];
  mismatch?: WrongAnswer;
}

/** Runs a history on an implementation and on the model, until the two differ. */
export class HistoryRunner<S extends State, C extends Call> {
  readonly trace: HistoryTrace<S, C>;
  readonly course: Course<S, C>;
  sessions: Session[] = [];

  readonly #paths = new Map<number, string>();
  /** How long the latest call of each operation took, in ms. */
  readonly #durations = new Map<string, number>();
  #unchecked: { entry: Entry<S, C>; answer: Pending<unknown> }[] = [];
  #batchStart = 0;

  constructor(
    private readonly rules: Rules<S, C>,
    private readonly history: History<C>,
    private readonly pool: AdapterPool,
  ) {
    this.trace = { history, entries: [] };
    this.course = new Course(rules, history, { claims: pool.claims, limits: pool.limits });
  }

  run(): Promise<HistoryTrace<S, C>> {
    const { course, pool, trace } = this;
    const { steps, stored = 1 } = this.history;
    return traced(trace, async () => {
      if (steps.some(({ op }) => op === "kill")) pool.keepSpares();
      const starting = Array.from({ length: stored }, (_, process) => pool.session(process));
      // If one fails to start, the others must not join the pool after the case has ended.
      await Promise.allSettled(starting);
      this.sessions = await Promise.all(starting);

      for (const entry of course.start()) await this.#sendAndWatch(entry);
      while (++course.position < steps.length && !trace.mismatch) {
        const step = steps[course.position] as Step<C>;
        if (!isCall(step) && step.op === "kill") await this.#kill(step);
        else await this.#sendAndWatch(course.take(step));
      }
      await this.#send(course.finish());
      await this.#check();
    });
  }

  async #sendAndWatch(entry: Entry<S, C> | undefined): Promise<void> {
    await this.#send(entry);
    await this.#send(entry && this.course.watch(entry));
  }

  async #send(entry: Entry<S, C> | undefined): Promise<void> {
    if (!entry || this.trace.mismatch) return;
    const { rules, sessions } = this;
    if (this.#unchecked.length === 0) this.#batchStart = performance.now();
    this.#unchecked.push({ entry, answer: this.#ask(entry) });
    // Only one process's calls keep their order when they are pipelined.
    const most = rules.pipelined && sessions.length === 1 ? batchSize(sessions[0] as Session) : 1;
    if (this.#unchecked.length >= most || (entry.made && rules.needsAnswer(entry.made))) await this.#check();
  }

  #ask({ step, made, process }: Entry<S, C>): Pending<unknown> {
    const session = this.sessions[process] as Session;
    if (made) return session.ask(made.method, made.params);
    if (!("folder" in step)) return session.ask(this.rules.methods.new, {});
    // Every folder but the first has a space in its name.
    const prefix = `${step.folder > 0 ? "other " : ""}${this.rules.profile.name}-`;
    const path = this.#paths.get(step.folder) ?? this.pool.folder(prefix);
    this.#paths.set(step.folder, path);
    return session.ask(this.rules.methods.open, { path });
  }

  /** Awaits the answers so far, and compares them with the model. */
  async #check(): Promise<void> {
    const batch = this.#unchecked.splice(0);
    const last = batch.at(-1);
    if (!last) return;
    for (const { entry, answer } of batch) {
      this.trace.entries.push(entry);
      this.#judge(entry, answer.value ?? (await this.#reply(entry, answer)));
      if (this.trace.mismatch)
        return this.pool.windUp(() => last.answer.value !== undefined, last.entry.process);
    }
    const ms = performance.now() - this.#batchStart;
    noteBatch(this.sessions[last.entry.process] as Session, batch.length, ms);
    this.#durations.set(last.entry.step.op, ms / batch.length);
  }

  async #reply(
    { step, made, process, past, depth }: Entry<S, C>,
    answer: Pending<unknown>,
  ): Promise<unknown> {
    try {
      return await (this.sessions[process] as Session).reply(answer);
    } catch (error) {
      if (error instanceof Breakdown) {
        const aspect = made ? this.rules.aspectOf(made, past.slice(0, depth)) : step.op;
        this.trace.mismatch = { aspect, ...brokeDown(`${this.rules.profile.name}.${step.op}`, error) };
      }
      throw error;
    }
  }

  #judge({ made, past, depth }: Entry<S, C>, answer: unknown): void {
    if (!made) return;
    const { rules } = this;
    Object.assign(made, rules.needsAnswer(made) ? remade(rules, made, answer) : { answer });
    this.trace.mismatch = rules.judge(made, past.slice(0, depth));
  }

  /**
   * The following calls that may be in flight at a kill. They stop where a list could no longer tell how many took
   * effect: at a state that looks like an earlier one and differs in what is hidden.
   */
  #inFlight({ sent }: Kill): Made<S, C>[] {
    const { rules, course } = this;
    const from = course.position + 1;
    const calls: Made<S, C>[] = [];
    for (const step of this.history.steps.slice(from, from + (rules.pipelined ? sent : Math.min(sent, 1)))) {
      const states = [course.state, ...calls.map(({ after }) => after)];
      const made = isCall(step) && attempt(rules, states.at(-1) as S, step, course.terms);
      if (!made || (rules.needsAnswer(made) && !rules.lostAnswer)) break;
      const { after, claims } = made;
      if (states.some((state) => rules.looksAlike(state, after, claims) && !isDeepStrictEqual(state, after)))
        break;
      calls.push(made);
    }
    return calls;
  }

  async #kill(kill: Kill): Promise<void> {
    await this.#check();
    const { rules, course, trace, pool } = this;
    const { folder, position } = course;
    if (folder === undefined || trace.mismatch || this.sessions.length > 1) return;

    const calls = this.#inFlight(kill);
    const answers = calls.map(({ method, params }) => (this.sessions[0] as Session).ask(method, params));
    const ms = this.#durations.get(calls[0]?.call.op ?? "") ?? this.#durations.get("add");
    const breakdown = await breakdownOf(() => killDuring(pool, answers, kill, ms));
    const answered = breakdown ? calls.length : answers.findLastIndex(({ value }) => value !== undefined) + 1;
    for (const [at, made] of calls.slice(0, answered).entries()) {
      course.position++;
      const entry = course.enter(made.call, 0, made);
      const answer = answers[at] as Pending<unknown>;
      if (breakdown || answer.value !== undefined) this.#unchecked.push({ entry, answer });
    }
    await this.#check();
    if (breakdown) throw breakdown;
    if (trace.mismatch) return;

    const killed = { ...course.enter(kill), position: position + calls.length };
    const unanswered = calls.slice(answered);
    trace.entries.push(...unanswered.map((made) => ({ ...killed, step: made.call, made })));
    trace.entries.push({ ...killed, step: { ...kill, sent: calls.length } });
    this.sessions[0] = await pool.session();
    await this.#send({ ...course.hold({ op: "open", folder }), position: killed.position });
    await this.#check();

    const listing = attempt(rules, course.state, { op: "list" } as C, course.terms) as Made<S, C>;
    const entry = { ...killed, step: listing.call, made: listing, added: true };
    trace.entries.push(entry);
    listing.answer = await this.#reply(entry, this.#ask(entry));
    // The calls that were lost are the next steps, so that the rest of the history means what it did.
    for (const made of this.#survivors(unanswered, listing)) {
      course.position++;
      course.enter(made.call, 0, made);
    }
    Object.assign(listing, remade(rules, listing, listing.answer, course.state));
    trace.mismatch = rules.judge(listing, killed.past);
  }

  /** The leading calls whose effect the listing shows. If it fits none, a lone call is taken to have been made. */
  #survivors(unanswered: Made<S, C>[], listing: Made<S, C>): Made<S, C>[] {
    const { rules } = this;
    const fits = (state: S): boolean => !rules.judge(remade(rules, listing, listing.answer, state), []);
    const calls = unanswered.map((made) =>
      remade(rules, made, rules.lostAnswer?.(made.call, listing.answer)),
    );
    const count = calls.findLastIndex(({ after }) => fits(after)) + 1;
    return count === 0 && calls.length === 1 && !fits(listing.before) ? calls : calls.slice(0, count);
  }
}

/**
 * Where calls went unread before a wrong answer, an earlier one may be at fault. The same calls with every one read,
 * and `listed` too, tell which. The mismatch takes its aspect from that run, if it fails too.
 */
export async function lookCloser<S extends State, C extends Call>(
  rules: Rules<S, C>,
  trace: Trace,
  history: History<C>,
  pool: AdapterPool,
  listed: boolean,
): Promise<void> {
  const { mismatch, breakdown } = trace;
  if (!mismatch || breakdown) return;
  const calls = history.steps.flatMap((step) => (step.op === "kill" ? [] : [step]));
  const steps = listed ? withLists(rules, calls) : calls;
  const closer = await new HistoryRunner(rules, { ...history, steps, watch: "calls" }, pool)
    .run()
    .catch((error) => {
      // The mismatch stands even if the run is stopped meanwhile.
      if (!(error instanceof Stopped)) throw error;
    });
  if (closer?.breakdown) await pool.sweep();
  else if (closer?.mismatch) mismatch.aspect = closer.mismatch.aspect;
}
