import type { Has } from "../faults/fault.js";
import type { GRAPH } from "../faults/graph.js";
import { type Node, reached } from "./nodes.js";
import { type Inputs, resolved } from "./references.js";
import { type Context, store } from "./service.js";

interface Step extends Node {
  input_map?: Inputs;
  attempts?: number;
  allow_failure?: boolean;
  always?: boolean;
}

export interface Request {
  run: number;
  steps: Step[];
  input: Inputs;
  concurrency?: number;
  targets?: string[];
  resumes?: number;
  path?: string;
}

export interface Job extends Step {
  level: number;
  status: "waiting" | "running" | "ok" | "error" | "skipped";
  output: unknown;
  errors: number;
  /** Counts the steps that have ended in this run, up to this one. */
  endedAt: number;
}

interface Reply {
  output?: unknown;
  error?: string;
  skipped?: boolean;
}

const ended = ({ status }: Job): boolean => status !== "waiting" && status !== "running";
const failed = (job: Job): boolean => job.status === "error" && !job.allow_failure;

/** One run of a graph. `jobs` has dependencies before their dependents. */
export class Run {
  private readonly has: Has<typeof GRAPH>;
  private readonly byId: Map<string, Job>;
  private readonly endedTogether = new Set<Job>();
  private queuedAtCancel: Job[] | undefined;
  private latestStart: Job | undefined;
  private busy = 0;
  private ends = 0;
  private errors = 0;
  private ok = true;
  private stopped = false;
  private over = false;

  constructor(
    private readonly context: Context<typeof GRAPH>,
    readonly request: Request,
    readonly jobs: Job[],
    private readonly answer: (result: object) => void,
  ) {
    this.has = context.has;
    this.byId = new Map(jobs.map((job) => [job.id, job]));
  }

  cancel(): void {
    const drains = this.has("cancel-lets-queued-steps-start");
    this.queuedAtCancel = drains
      ? this.jobs.filter((job) => job.status === "waiting" && this.ready(job))
      : [];
    if (!this.has("cancelled-run-is-ok")) this.ok = false;
  }

  advance(): void {
    if (this.over) return;
    const { has } = this;
    const busyBefore = this.busy;
    const refills = busyBefore === 0 || !has("slots-are-refilled-only-when-all-are-free");
    for (let ends = -1; ends < this.ends; ) {
      ends = this.ends;
      for (const job of this.jobs) {
        if (job.status !== "waiting") continue;
        const busy = has("limit-is-checked-once-for-all-ready-steps") && this.ends ? busyBefore : this.busy;
        const free = busy < this.slots() && (refills || !this.request.concurrency);
        if (this.cannotRun(job)) this.end(job, "skipped");
        else if (free && this.mayStart(job) && this.ready(job)) this.start(job);
      }
    }
    const waiting = this.jobs.some(({ status }) => status === "waiting");
    const running = this.jobs.some(({ status }) => status === "running");
    if (waiting) {
      if (!running && this.busy < this.slots()) this.finish();
    } else if (
      !running ||
      (has("result-awaits-only-the-latest-start") && this.latestStart?.status === "ok") ||
      (has("failed-run-does-not-await-its-last-steps") && !this.ok)
    ) {
      this.finish();
    }
  }

  private slots(): number {
    if (this.has("undeclared-pool-holds-ten-steps")) return 10;
    const together = this.context.claims("eager") || this.context.claims("parallel");
    return together ? (this.request.concurrency ?? Number.POSITIVE_INFINITY) : 1;
  }

  private above(job: Job): Job[] {
    return job.depends_on.flatMap((on) => this.byId.get(on) ?? []);
  }

  private cannotRun(job: Job): boolean {
    const { has } = this;
    let above = this.above(job);
    const skipped = ({ status }: Job): boolean => status === "skipped";
    if (job.always) return has("always-step-is-skipped-below-a-skipped-step") && above.some(skipped);
    if (has("failure-stops-all-later-levels")) above = this.jobs.filter(({ level }) => level < job.level);
    if (has("only-the-dependency-that-ended-last-is-checked")) {
      above = above.every(ended) ? above.sort((a, b) => a.endedAt - b.endedAt).slice(-1) : [];
    }
    return above.some(failed) || (above.some(skipped) && !has("failure-stops-only-direct-dependents"));
  }

  private mayStart(job: Job): boolean {
    return !this.stopped && (this.queuedAtCancel?.includes(job) ?? true);
  }

  private ready(job: Job): boolean {
    const { has } = this;
    const above = this.above(job);
    if (has("repeated-dependency-is-awaited-twice") && new Set(above).size < above.length) return false;
    if (has("first-finished-dependency-starts-the-step") && above.some(ended)) return true;
    if (has("always-step-starts-at-the-first-failure") && job.always && above.some(failed)) return true;
    if (this.context.claims("eager") && !has("eager-runner-waits-for-the-level")) return above.every(ended);
    return this.jobs.every((other) => other.level >= job.level || ended(other));
  }

  private inputsOf(job: Job): Inputs | undefined {
    const { has, request } = this;
    if (!job.input_map) return has("step-without-a-map-gets-the-run-input") ? request.input : {};
    const direct = has("references-reach-only-direct-dependencies");
    const visible = reached(this.above(job), (other) => (direct ? [] : this.above(other)));
    const scope = new Map([...visible].map(({ id, output }) => [id, output]));
    return resolved(job.input_map, scope.set("input", request.input), has);
  }

  private start(job: Job): void {
    const { has } = this;
    const inputs = this.inputsOf(job);
    if (!inputs) {
      const { ok } = this;
      if (has("allowed-missing-path-fails-the-run")) job.allow_failure = false;
      this.end(job, "error");
      if (has("missing-path-leaves-the-run-ok")) this.ok = ok;
      return;
    }
    job.status = "running";
    this.latestStart = job;
    this.busy++;
    this.attempt(job, inputs);
    if (has("join-starts-twice-if-replies-come-together")) {
      const together = new Set(this.above(job).filter((other) => this.endedTogether.has(other)));
      if (together.size > 1) this.context.ask("step.run", { run: this.request.run, id: job.id, inputs });
    }
  }

  private async attempt(job: Job, inputs: Inputs): Promise<void> {
    const { has, request } = this;
    const reply = await this.context.ask<Reply>("step.run", { run: request.run, id: job.id, inputs });
    if (this.over) return;
    if (has("output-is-stored-only-at-the-next-reply")) store(request.path, this.jobs);
    const status = this.statusOf(reply);
    if (status === "error" && this.triesAgain(job)) {
      this.attempt(job, has("further-attempt-gets-unresolved-inputs") ? (job.input_map ?? {}) : inputs);
      if (has("further-attempt-takes-no-slot") && job.errors === 1) {
        this.busy--;
        this.advance();
      }
      return;
    }
    const retried = job.errors > (status === "error" ? 1 : 0);
    const keepsSlot = status === "error" && has("failed-step-never-frees-its-slot");
    if (!keepsSlot && !(retried && has("further-attempt-takes-no-slot"))) this.busy--;
    if (status === "error" && has("error-frees-its-slot-before-it-stops-the-run")) this.advance();
    if (status === "ok") job.output = reply.output;
    this.end(job, status);
    if (!has("output-is-stored-only-at-the-next-reply")) store(request.path, this.jobs);
    if (has("ok-follows-the-last-reply")) this.ok = status === "ok";
    if (has("later-output-clears-the-stop")) this.stopped = status === "error";
    if (status === "skipped" && has("skip-stops-the-run-like-a-failure")) this.stopped = true;
    this.endedTogether.add(job);
    setImmediate(() => this.endedTogether.clear());
    this.advance();
  }

  private statusOf({ output, error, skipped }: Reply): Job["status"] {
    if (skipped) return "skipped";
    if (output === null && this.has("null-output-is-a-failure")) return "error";
    if (Object.hasOwn(Object(output), "error") && this.has("output-with-an-error-key-is-a-failure"))
      return "error";
    return error ? "error" : "ok";
  }

  private triesAgain(job: Job): boolean {
    const { has } = this;
    job.errors++;
    this.errors++;
    if (!this.mayStart(job) || (job.allow_failure && has("allowed-failure-is-not-tried-again"))) return false;
    const errors = has("steps-share-one-count-of-errors") ? this.errors : job.errors;
    return errors < (job.attempts ?? 1) + Number(has("attempts-are-read-as-retries") && "attempts" in job);
  }

  private end(job: Job, status: Job["status"]): void {
    job.status = status;
    job.endedAt = ++this.ends;
    if (!failed(job)) return;
    this.ok = false;
    if (!this.context.claims("continue")) this.stopped = true;
  }

  private finish(): void {
    const { has } = this;
    this.over = true;
    const results: Inputs = has("results-lose-the-id-proto") ? {} : Object.create(null);
    for (const job of this.jobs) {
      const indirect = job.status === "skipped" && !this.above(job).some(failed);
      if (indirect && has("results-leave-out-indirect-dependents-of-a-failure")) continue;
      const output = has("results-turn-falsy-outputs-into-null") ? job.output || null : job.output;
      results[job.id] = { status: ended(job) ? job.status : "skipped", output };
    }
    this.answer(this.context.claims("results") ? { ok: this.ok, results } : { ok: this.ok });
  }
}
