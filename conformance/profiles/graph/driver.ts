import {
  due,
  type GraphState,
  inFlight,
  next,
  type Reply,
  ruleAgainst,
  stepOf,
} from "../../../src/model/graph.js";
import { listOf } from "../../core/lines.js";
import type { TimelineEvent } from "../../core/report.js";
import type { AdapterPool } from "../../protocol/adapter-pool.js";
import { breakdownOf } from "../../protocol/breakdown.js";
import { PING } from "../../protocol/messages.js";
import { isRefusal, type ParamsOf, type ResultOf } from "../../protocol/method.js";
import type { Pending, Session } from "../../protocol/session.js";
import { LARGEST_DESCRIBED } from "../nodes/situations.js";
import {
  forbiddenStart,
  type GraphMismatch,
  idsOf,
  runnable,
  stall,
  wrongInputs,
  wrongResult,
} from "./mismatch.js";
import { CANCEL, RUN, STEP_RUN } from "./protocol.js";
import type { Moment, RunRecord } from "./run-record.js";
import {
  interruptionNow,
  lingersAt,
  type ScriptCursor,
  type ScriptedRun,
  type ScriptedStep,
  settles,
} from "./script.js";
import type { GraphTrace } from "./trace.js";

/** How long a runner gets to see the error that fails its run, in ms. */
const TIME_TO_SEE_ERROR = 1000;

export interface RunPlan {
  params: ParamsOf<typeof RUN>;
  state: GraphState;
  scripted: ScriptedRun;
  cursor: ScriptCursor;
  /** Under `fail-fast`, hold every reply after the error until the runner has had time to see it. */
  patient: boolean;
}

/** Drives one run of a valid graph: holds the replies to its steps, sends them as scripted, and asks the model. */
export class GraphDriver {
  readonly #steps: Map<string, ScriptedStep>;
  readonly #held = new Map<ScriptedStep, (reply: Reply) => void>();
  readonly #result: Pending<ResultOf<typeof RUN>>;
  readonly #moments: Moment[] = [];
  #state: GraphState;
  /** The state at the result or the kill. */
  #ended: GraphState | undefined;
  #replies = 0;
  #mostInFlight = 0;
  #startedSinceReply = false;
  #awaitsCancel = false;
  /** Under `fail-fast`: whether the error that fails the run is the latest reply, or others have followed it. */
  #error: "just sent" | "seen" | "followed" | undefined;
  /** Set once a fault is found. From then on every step is answered at once, and nothing is recorded. */
  #decided = false;

  constructor(
    private readonly plan: RunPlan,
    private readonly trace: GraphTrace,
    private readonly pool: AdapterPool,
    private readonly session: Session,
  ) {
    this.#steps = new Map(trace.script.nodes.map((step) => [step.id, step]));
    this.#state = trace.state = plan.state;
    this.#result = session.ask(RUN, plan.params);
    session.listen(
      STEP_RUN,
      (params, reply) => params.run === plan.params.run && this.#onStart(params, reply),
    );
  }

  /** Gives what happened in the run, or nothing if it showed a fault. */
  async drive(): Promise<RunRecord | undefined> {
    const last = await this.#runToEnd();
    const { state: first, scripted } = this.plan;
    return last && { script: this.trace.script, scripted, first, moments: this.#moments, last };
  }

  async #runToEnd(): Promise<GraphState | undefined> {
    while (!this.#isOver()) {
      if (this.#held.size === 0) await this.#await(() => this.#isOver() || this.#held.size > 0);
      else if (!(await this.session.happens(() => this.#isOver() || this.#due().length === 0)))
        await this.#stall();
      else if (!this.#isOver() && this.#interruption() === "kill") return this.#kill();
      else if (await this.#isQuiet()) await this.#act();
    }
    if (this.#decided) await this.#windUp();
    if (this.#result.value) await this.#finish();
    return this.#decided ? undefined : this.#ended;
  }

  #isOver(): boolean {
    return this.#decided || this.#result.value !== undefined;
  }

  #due(): string[] {
    return due(this.#state, this.pool.limits.workers);
  }

  #interruption(): "cancel" | "kill" | undefined {
    return interruptionNow(this.plan.scripted, this.#replies, this.#state);
  }

  #holdsEveryReply(): boolean {
    return this.#awaitsCancel || (this.plan.patient && this.#error === "just sent") || !!this.#interruption();
  }

  /** Moves the model on. The states of a large run are not kept, since each is as large as the graph. */
  #advance(event: Moment["event"]): void {
    if (!this.#ended && this.#steps.size <= LARGEST_DESCRIBED)
      this.#moments.push({ state: this.#state, event });
    if (event.type !== "kill") this.#state = next(this.#state, event);
  }

  #record(event: TimelineEvent["event"], step?: string): void {
    if (this.#decided) return;
    this.trace.timeline.push({ event, step });
    this.trace.state = this.#state;
  }

  #fail(mismatch: GraphMismatch | undefined): void {
    if (!mismatch || this.#decided) return;
    this.trace.mismatch = mismatch;
    this.#decided = true;
  }

  #onStart({ id, inputs }: ParamsOf<typeof STEP_RUN>, reply: (reply: Reply) => void): boolean {
    this.#noteResult();
    const before = this.#state;
    let rule = ruleAgainst(before, id);
    if (rule === "stopped" && this.#error === "followed" && !this.plan.patient) {
      this.trace.startedAfterError = true;
      rule = undefined;
    }
    const step = stepOf(before, id) && rule !== "once" && rule !== "empty" ? this.#steps.get(id) : undefined;
    if (step) {
      this.#advance({ type: "start", id });
      this.#held.set(step, reply);
      this.#mostInFlight = Math.max(this.#mostInFlight, this.#held.size);
    }
    this.#startedSinceReply = true;
    this.trace.firstStarted ??= id;
    if (!this.#decided && (rule || !this.#ended)) {
      this.#record("started", id);
      this.trace.forbiddenStart = rule !== undefined;
      this.#fail(rule ? forbiddenStart(before, id, rule) : wrongInputs(before, id, inputs ?? {}));
    }

    if (this.#ended) this.#answerLate();
    else if (step && (this.#decided || (step.pace === "instant" && !this.#holdsEveryReply())))
      this.#release(step);
    return step !== undefined;
  }

  #send(step: ScriptedStep, reply: Reply): void {
    this.#held.get(step)?.(reply);
    this.#held.delete(step);
    this.#advance({ type: "reply", id: step.id, reply });
  }

  #release(step: ScriptedStep): void {
    const reply = this.plan.cursor.take(step);
    this.#send(step, reply);
    this.#replies++;
    this.#startedSinceReply = false;
    if (this.#state.couldHaveStarted && !this.#state.cancelled)
      this.#error = this.#error ? "followed" : "just sent";
    this.#record("output" in reply ? "released" : "error" in reply ? "failed" : "skipped", step.id);
  }

  #nextToAnswer(): ScriptedStep | undefined {
    return this.plan.cursor.nextOf((step) => this.#held.has(step));
  }

  #lingers(): boolean {
    const step = this.#nextToAnswer();
    return step !== undefined && lingersAt(this.trace.script, step);
  }

  /** Sends the next reply and those that go in one write with it, or the cancel if its moment has come. */
  async #act(): Promise<void> {
    while (!this.#holdsEveryReply()) {
      const step = this.#nextToAnswer();
      if (step) this.#release(step);
      if (step?.pace !== "together" || this.#lingers()) return;
    }
    if (this.#interruption() === "cancel") return this.#cancel();
    if (this.#error !== "just sent" || !this.plan.patient) return;
    await this.session.happensWithin(TIME_TO_SEE_ERROR, () => this.#isOver());
    this.#error = "seen";
  }

  /** Lets every start arrive that the last reply set off. Quiet means that none did. */
  async #isQuiet(): Promise<boolean> {
    const state = this.#state;
    const stirred = (): boolean => this.#isOver() || this.#state !== state;
    // The first answer to a ping may overtake those starts. One of them shows as much as that answer does.
    for (let trips = this.#startedSinceReply ? 1 : 2; trips > 0 && !this.#isOver(); trips--) {
      const pong = this.session.ask(PING, {});
      await this.#await(() => this.#isOver() || pong.value !== undefined, "a reply to ping");
    }
    if (this.#couldHideStart() && this.#lingers())
      await this.session.happensWithin(this.pool.settle, stirred);
    return !stirred();
  }

  /** Whether a start that is forbidden now could pass as lawful, or go unjudged, after the next reply. */
  #couldHideStart(): boolean {
    return this.trace.script.nodes.some(({ id, attempts = 1 }) => {
      const { starts = 0, status } = stepOf(this.#state, id) ?? {};
      return starts === 0 || (starts < attempts && status === "in flight");
    });
  }

  async #await(done: () => boolean, what?: string): Promise<void> {
    const breakdown = await breakdownOf(() => this.session.until(done));
    if (!breakdown) return;
    if (breakdown.kind === "timeout") {
      const awaited =
        what || this.#state.couldHaveStarted ? [] : this.#noteAwaited(idsOf(runnable(this.#state)));
      const expected =
        what ?? (awaited.length > 0 ? `a start of ${listOf(awaited)}, or the result` : "the result");
      const hint = what
        ? "An adapter must answer ping also while it awaits a step's reply."
        : "If it is only slow, raise --timeout.";
      this.#fail({
        aspect: "hang",
        subject: "the run",
        step: awaited[0],
        expected,
        actual: breakdown.message,
        hint,
      });
    }
    throw breakdown;
  }

  #noteAwaited(ids: string[]): string[] {
    for (const id of ids.slice(0, 10)) this.#record("awaited", id);
    return ids.slice(0, 10);
  }

  /** A start that was due has not come. Letting the run go on shows whether it is late, lost or hung. */
  async #stall(): Promise<void> {
    const stalled = this.#state;
    this.#noteAwaited(this.#due());
    const { workers } = this.pool.limits;
    this.trace.stalled = this.#decided = true;
    await this.#windUp(this.session.timeout);
    const mismatch = stall(stalled, this.#state, this.#result.value, workers);
    const most = this.#mostInFlight;
    if (mismatch.disproves && most > 1 && inFlight(stalled).length === most)
      mismatch.hint = `Exactly ${most} steps were in flight. If it runs no more at once by design, give ${most} as limits.workers, or check with --workers ${most}.`;
    this.trace.mismatch = mismatch;
  }

  async #cancel(): Promise<void> {
    this.#advance({ type: "cancel" });
    this.#record("cancel");
    const answer = this.session.ask(CANCEL, { run: this.plan.params.run });
    this.#awaitsCancel = true;
    const answered = await this.session.happens(() => this.#decided || answer.value !== undefined);
    this.#awaitsCancel = false;
    if (answered) return this.#record("cancelled");
    this.trace.stalled = true;
    const expected = `an answer while the harness holds ${listOf([...this.#held.keys()].map(({ id }) => id))}`;
    this.#fail({ aspect: "cancel", subject: "graph.cancel", expected, actual: "none within the time-out" });
  }

  async #kill(): Promise<GraphState> {
    this.#record("killed");
    this.#advance({ type: "kill" });
    this.session.stopListening();
    await this.pool.kill();
    return this.#state;
  }

  /** Answers every step of a run that has shown a fault, so that the process is fit for the next case. */
  async #windUp(timeout?: number): Promise<void> {
    if (!this.#ended) for (const step of this.#held.keys()) this.#release(step);
    await this.pool.windUp(() => this.#result.value !== undefined, 0, timeout);
  }

  /** Judges the result if it has just come, which may be in the same read as a start that follows it. */
  #noteResult(): void {
    const result = this.#result.value;
    if (!result || this.#ended) return;
    this.#record("result");
    if (!this.#decided && isRefusal(result)) {
      this.trace.refusal = result;
      this.#decided = true;
    } else if (!this.#decided && !isRefusal(result)) {
      this.trace.accepted = result;
      this.trace.results = result.results;
      this.#fail(wrongResult(this.#state, result, this.pool.limits));
    }
    this.#advance({ type: "result" });
    this.#ended = this.#state;
  }

  #answerLate(): void {
    if (!this.#awaitsCancel) for (const step of this.#held.keys()) this.#send(step, STEP_RUN.late);
  }

  async #finish(): Promise<void> {
    this.#noteResult();
    const unanswered = this.#held.size > 0;
    this.#answerLate();
    // If those replies bring the adapter down, it is this case that did it.
    if (unanswered) await this.session.request(PING, {});
    if (settles(this.trace.script, "result"))
      await this.session.happensWithin(this.pool.settle, () => this.#decided);
  }
}
