import type { Dag } from "../order/dag.js";
import type { Vertex } from "../order/edges.js";
import { Callbacks } from "./callbacks.js";
import { checkRunOptions, checkStepOptions, type RunOptions, type StepOptions } from "./options.js";
import { Outcomes } from "./outcomes.js";
import { ReadyQueue } from "./ready-queue.js";
import { failure, type GraphResult, SKIP, type StepResult } from "./results.js";
import { changedSteps, earlierResult, keptResult, stepsOfRun } from "./selection.js";
import { Stamps } from "./stamps.js";
import { Turn } from "./turn.js";

export interface StepContext {
  id: string;
  /** The run's signal, or one that never aborts. */
  signal: AbortSignal;
  /** 1 for the first attempt. A run always gives it; a test that calls a step directly need not. */
  attempt?: number;
}

/** How the steps of one kind of graph are run. */
interface Work<Inputs> {
  stepOptions(step: Vertex): StepOptions;
  /** What the step is given that no other step made. A result is kept only while this stays the same. */
  ownInputs(step: Vertex): unknown;
  /** A fresh copy for each attempt. If this throws, the step fails without starting. */
  inputs(step: Vertex, outcomes: Outcomes): Inputs;
  run(step: Vertex, inputs: Inputs, context: StepContext): unknown;
}

/** What one attempt returned or threw. */
interface Reply {
  step: Vertex;
  threw: boolean;
  value: unknown;
}

/** One run of a graph. Steps only add to `#replies`, and callbacks to `#ready`. All else happens in `run`, so nothing is re-entered. */
export class Scheduler<Inputs> {
  readonly #dag: Dag;
  readonly #work: Work<Inputs>;
  readonly #options: RunOptions;
  readonly #signal: AbortSignal;
  readonly #steps: readonly Vertex[];
  readonly #ready: ReadyQueue;
  readonly #outcomes: Outcomes;
  readonly #attemptsMade: Uint32Array;
  readonly #stamps: Stamps;
  /** Made when a step first starts, since it may edit an instance that it shares with the input. */
  readonly #stampOf: string[];
  readonly #callbacks = new Callbacks(() => this.#wake());
  readonly #turn = new Turn();
  #inFlight = 0;
  #replies: Reply[] = [];
  #wake = () => {};
  #ok = true;
  /** Under `onFailure: "stop"`, the id of the step that failed the run. */
  #stoppedBy: readonly string[] = [];

  constructor(dag: Dag, work: Work<Inputs>, options: RunOptions) {
    checkRunOptions(options);
    for (const step of dag.order) checkStepOptions(dag.id(step), work.stepOptions(step), options);
    this.#dag = dag;
    this.#work = work;
    this.#options = options;
    this.#signal = options.signal ?? new AbortController().signal;
    this.#steps = stepsOfRun(dag, options);
    this.#ready = new ReadyQueue(dag, this.#steps);
    this.#outcomes = new Outcomes(dag, (step) => work.stepOptions(step).join === true);
    this.#stamps = new Stamps(dag, work.ownInputs);
    this.#stampOf = new Array(dag.ids.length).fill("");
    this.#attemptsMade = new Uint32Array(dag.ids.length);
  }

  /** Gives every step of the run a result. */
  async run(): Promise<GraphResult> {
    const onAbort = () => this.#wake();
    this.#signal.addEventListener("abort", onAbort);
    try {
      this.#resume();
      while (this.#awaitsCallbacks()) await this.#nextEvent();
      for (;;) {
        this.#callbacks.throwIfRejected();
        this.#handleReplies();
        const isTurnOver = this.#startReadySteps();
        if (isTurnOver) await this.#turn.next();
        else if (this.#awaitsCallbacks() || (this.#inFlight > 0 && !this.#isAborted()))
          await this.#nextEvent();
        else break;
      }
      if (this.#isHalted()) this.#endUnfinishedSteps();
      while (this.#awaitsCallbacks()) await this.#nextEvent();
    } finally {
      this.#signal.removeEventListener("abort", onAbort);
    }
    // An abort does not wait for callbacks, so a result may not have been saved.
    return { ok: this.#ok && !this.#callbacks.arePending, results: this.#outcomes.byId(this.#steps) };
  }

  /** Reports what is dropped and what is kept before anything starts, so that a kill cannot undo either. */
  #resume(): void {
    const changed = changedSteps(this.#dag, this.#options);
    for (const id of [...changed].map(this.#dag.id)) {
      if (earlierResult(id, this.#options)) this.#report(id, { status: "skipped", causes: [id] });
    }
    if (!this.#options.resume) return;
    for (const step of this.#steps) {
      const id = this.#dag.id(step);
      const earlier = changed.has(step) ? undefined : earlierResult(id, this.#options);
      const kept = keptResult(step, earlier, this.#work.stepOptions(step), this.#stamps);
      if (!kept) continue;
      this.#outcomes.set(step, kept);
      this.#report(id, kept);
    }
  }

  #awaitsCallbacks(): boolean {
    this.#callbacks.throwIfRejected();
    return this.#callbacks.arePending && !this.#isAborted();
  }

  /** Waits for a reply, the end of a callback or an abort. */
  #nextEvent(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }

  #isAborted(): boolean {
    return this.#options.signal?.aborted === true;
  }

  #isHalted(): boolean {
    return this.#stoppedBy.length > 0 || this.#isAborted();
  }

  /** Tells whether it stopped early to give the event loop a turn. */
  #startReadySteps(): boolean {
    const { concurrency = Infinity, schedule, signal } = this.#options;
    while (!this.#isHalted()) {
      if (signal && this.#turn.isOver()) return true;
      if (this.#inFlight >= concurrency) break;
      const isIdle = this.#inFlight === 0 && !this.#callbacks.arePending;
      const step = schedule === "levels" ? this.#ready.takeByLevel(isIdle) : this.#ready.take();
      if (step === undefined) break;
      const isKept = this.#outcomes.get(step) !== undefined;
      if (isKept) this.#ready.release(step);
      else if (this.#outcomes.allow(step) || this.#work.stepOptions(step).always) this.#start(step);
      else this.#skip(step);
    }
    return false;
  }

  #start(step: Vertex): void {
    this.#stampOf[step] ||= this.#stamps.fresh(step);
    let inputs: Inputs;
    try {
      inputs = this.#work.inputs(step, this.#outcomes);
    } catch (error) {
      this.#fail(step, error, this.#work.stepOptions(step).allowFailure);
      return;
    }
    const id = this.#dag.id(step);
    this.#callbacks.after(this.#options.onStart?.(id));
    const attempt = ++(this.#attemptsMade[step] as number);
    this.#inFlight++;
    try {
      Promise.resolve(this.#work.run(step, inputs, { id, signal: this.#signal, attempt })).then(
        (value) => this.#receive({ step, threw: false, value }),
        (value: unknown) => this.#receive({ step, threw: true, value }),
      );
    } catch (value) {
      queueMicrotask(() => this.#receive({ step, threw: true, value }));
    }
  }

  #receive(reply: Reply): void {
    if (this.#isAborted()) return;
    if (this.#replies.push(reply) === 1) this.#wake();
  }

  #handleReplies(): void {
    for (const { step, threw, value } of this.#replies) {
      this.#inFlight--;
      if (threw) this.#retryOrFail(step, value);
      else if (value === SKIP) this.#end(step, { status: "skipped", causes: [this.#dag.id(step)] });
      else this.#end(step, { status: "ok", output: value, stamp: this.#stampOf[step] });
    }
    this.#replies = [];
  }

  /** A further attempt takes over the slot of the one before it. `allowFailure` covers only the last attempt. */
  #retryOrFail(step: Vertex, error: unknown): void {
    const { attempts = 1, allowFailure } = this.#work.stepOptions(step);
    if ((this.#attemptsMade[step] as number) >= attempts) this.#fail(step, error, allowFailure);
    else if (this.#isHalted()) this.#fail(step, error);
    else this.#start(step);
  }

  #fail(step: Vertex, error: unknown, allowed = false): void {
    if (!allowed && this.#ok) {
      this.#ok = false;
      if (this.#options.onFailure === "stop") this.#stoppedBy = [this.#dag.id(step)];
    }
    this.#end(step, failure(error, allowed ? { stamp: this.#stampOf[step] as string } : undefined));
  }

  #end(step: Vertex, result: StepResult): void {
    this.#outcomes.set(step, result);
    this.#report(this.#dag.id(step), result, () => this.#ready.release(step));
  }

  #skip(step: Vertex): void {
    this.#report(this.#dag.id(step), this.#outcomes.skip(step, this.#stoppedBy), () =>
      this.#ready.release(step),
    );
  }

  #report(id: string, result: StepResult, next?: () => void): void {
    this.#callbacks.after(this.#options.onFinish?.(id, result), next);
  }

  /** The steps that an abort left in flight fail, and those that never started are skipped. */
  #endUnfinishedSteps(): void {
    const unfinished = this.#steps.filter((step) => !this.#outcomes.get(step));
    for (const step of unfinished) {
      if (this.#attemptsMade[step] !== 0) this.#fail(step, this.#signal.reason);
    }
    for (const step of unfinished) {
      if (this.#attemptsMade[step] === 0) this.#skip(step);
    }
    if (unfinished.length > 0) this.#ok = false;
  }
}
