import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep, setImmediate as tick } from "node:timers/promises";
import type { GraphImplementation, GraphRun, StepReply } from "../../conformance/profiles/graph/protocol.js";
import type { Capability } from "../../conformance/profiles/registry.js";
import type { Limits } from "../../conformance/protocol/limits.js";
import type { Json, JsonObject, StepResult } from "../../conformance/protocol/messages.js";
import { Runner, type RunResult, type RunStep, type Step } from "../sound/runner.js";
import { levelsOf, Sorter } from "../sound/sorter.js";
import { choice, pick } from "./choices.js";
import { EXTRA, sorter } from "./liberties.js";
import { never } from "./watchful.js";
import { holdsErrorKey, inspectRun, type LastRun } from "./watchful-runner.js";

type Claims = readonly Capability<"graph">[];

/** What a run leaves for the one that resumes it. */
interface Checkpoint {
  outputs: [id: string, output: Json][];
  kept: string[];
  failed: string[];
  hasResult: boolean;
}

const FIRST: Checkpoint = { outputs: [], kept: [], failed: [], hasResult: true };

/**
 * A runner whose steps act like threads: a start leaves late, and replies are seen late and out of order. It takes
 * every liberty of spec/graph.md, as the seed chooses, and crashes on what it should never be sent.
 */
export function threadedRunner(seed: number, claims: Claims, limits: Limits = {}): GraphImplementation {
  let latest: ThreadedRun | undefined;
  return {
    capabilities: claims,
    run(params, runStep) {
      inspectRun(params, claims, limits, latest?.summary());
      const steps = Object.assign(new Sorter(), sorter(seed, false)).arrange(params.steps);
      if (!Array.isArray(steps)) return steps;
      const left = params.resumes === undefined ? undefined : latest?.leave();
      // The file is for a run that was killed. It ends at the result, and so can lack the last starts.
      const earlier = left?.hasResult ? left : (storedCheckpoint(params) ?? left ?? FIRST);
      latest = new ThreadedRun({ seed, claims, limits, params, runStep }, steps, earlier);
      return latest.result;
    },
    async cancel(run) {
      never(!claims.includes("cancel") || latest?.summary().params.run !== run, "a cancel of no open run");
      await latest?.cancel();
    },
  };
}

function storedCheckpoint({ path }: GraphRun): Checkpoint | undefined {
  const file = path && join(path, "checkpoint");
  return file && existsSync(file) ? (JSON.parse(readFileSync(file, "utf8")) as Checkpoint) : undefined;
}

interface Setting {
  seed: number;
  claims: Claims;
  limits: Limits;
  params: GraphRun;
  runStep: RunStep;
}

class ThreadedRun {
  readonly result: Promise<RunResult>;
  readonly #steps: Step[];
  readonly #levels: Map<Step, number>;
  readonly #waiting: Set<Step>;
  readonly #ended = new Map<string, StepResult>();
  readonly #starts = new Map<Step, number>();
  readonly #outputs: Map<string, Json>;
  readonly #kept: Set<string>;
  /** What has passed on the wire, whether or not the scheduler has seen it yet. */
  readonly #wire = { unanswered: 0, replies: 0, failed: false, succeeded: new Set<Step>() };
  /** The threads that hold a slot, and those that wait between attempts without one. */
  #busy = 0;
  #resting = 0;
  /** After a cancel or under `fail-fast`: the steps that it may still start. */
  #stillAllowed: Set<Step> | undefined;
  #failed = false;
  #cancelled = false;
  #concluded = false;
  #left = false;
  #end: (result: RunResult) => void = () => {};

  constructor(
    private readonly setting: Setting,
    order: Step[],
    private readonly earlier: Checkpoint,
  ) {
    const { targets } = setting.params;
    const needed = new Set(order.filter(({ node }) => targets?.includes(node.id) ?? true));
    for (const step of needed) for (const on of step.needs) needed.add(on);
    this.#steps = order.filter((step) => needed.has(step));
    this.#levels = levelsOf(this.#steps) as Map<Step, number>;
    this.#outputs = new Map(earlier.outputs);
    this.#kept = new Set(earlier.kept);
    for (const [id, output] of earlier.outputs)
      if (this.#kept.has(id) || this.#pick([true, false], "keeps", id))
        this.#ended.set(id, { status: "ok", output });
    this.#waiting = new Set(this.#steps.filter(({ node }) => !this.#ended.has(node.id)));
    this.result = new Promise((end) => {
      this.#end = end;
    });
    this.#save();
    this.#schedule();
  }

  summary(): LastRun {
    return { params: this.setting.params, succeeded: this.#concluded && !this.#failed && !this.#cancelled };
  }

  /** Its checkpoint, taken only now: a start that follows the conclusion can still reach the wire before the result. */
  leave(): Checkpoint {
    this.#left = true;
    return this.#checkpoint();
  }

  async cancel(): Promise<void> {
    // A reply that came in the same read is received first.
    await tick();
    never(this.#cancelled, "a second cancel");
    never(
      this.#wire.unanswered === 0 || this.#wire.failed,
      "a cancel with no step in flight, or after a failure",
    );
    const { replies } = this.#wire;
    this.#cancelled = true;
    this.#stillAllowed = this.#couldStart();
    this.#schedule();
    await sleep(this.#pick([0, 0, 0, 5], "answer"));
    never(this.#wire.replies > replies, "a reply before the answer to a cancel");
  }

  #pick<T>(options: readonly T[], ...facts: unknown[]): T {
    return pick(options, this.setting.seed, this.setting.params.steps.length, ...facts);
  }

  #claims(capability: Capability<"graph">): boolean {
    return this.setting.claims.includes(capability);
  }

  async #dawdle(...facts: unknown[]): Promise<void> {
    const luck = choice(60, this.setting.seed, this.setting.params.run, ...facts);
    if (luck < 6) await (luck === 0 ? sleep(8) : tick());
  }

  /** Of the steps that could start at this moment on the wire, it goes on to start all or none. */
  #couldStart(): Set<Step> {
    const { unanswered, succeeded } = this.#wire;
    const willing =
      this.#pick([true, false], "goes on") && unanswered < (this.setting.params.concurrency ?? Infinity);
    return new Set(
      [...this.#waiting].filter(({ needs }) => willing && needs.every((on) => succeeded.has(on))),
    );
  }

  #passes({ node }: Step): boolean {
    const status = this.#ended.get(node.id)?.status;
    return status === "ok" || (status === "error" && node.allow_failure === true);
  }

  #inputsOf(step: Step): JsonObject | undefined {
    const source = (name: string): Json | undefined =>
      name === "input" ? this.setting.params.input : this.#ended.get(name)?.output;
    return Object.assign(new Runner(), { source }).inputsOf(step);
  }

  #finishStep(step: Step, result: StepResult): void {
    this.#waiting.delete(step);
    this.#ended.set(step.node.id, result);
    if (result.status === "error" && !step.node.allow_failure) this.#failed = true;
    if (result.status === "ok") this.#outputs.set(step.node.id, result.output ?? null);
    this.#save();
  }

  #isReady(step: Step): boolean {
    if (!step.node.always) return step.needs.every((on) => this.#passes(on));
    const awaited = new Set(step.needs);
    if (this.#pick([true, false], "patient"))
      for (const on of awaited) for (const above of on.needs) awaited.add(above);
    return [...awaited].every(({ node }) => this.#ended.has(node.id));
  }

  #pace(): "eager" | "levels" | "serial" {
    if (this.#claims("eager") || this.#steps.length > 500) return "eager";
    const mustOverlap = this.#claims("parallel") && this.setting.params.resumes === undefined;
    return this.#pick(mustOverlap ? ["levels", "levels", "eager"] : ["serial", "levels", "eager"], "pace");
  }

  #afterFailure(): "go on" | "drain" | "leave" | "leave and go on" {
    if (this.#claims("continue") && !this.#cancelled) return "go on";
    return this.#pick(["go on", "drain", "leave", "leave and go on"], "failure");
  }

  /** The next step to take a slot, if one may. */
  #choose(): Step | undefined {
    const { params, limits } = this.setting;
    const pace = this.#pace();
    const pool = (limits.workers ?? Infinity) + this.#pick([0, 0, 1], "spare worker");
    if (this.#busy >= (pace === "serial" ? 1 : Math.min(pool, params.concurrency ?? pool))) return undefined;
    if ((this.#failed || this.#cancelled) && !this.#afterFailure().endsWith("go on")) return undefined;
    const lowest = this.#steps.reduce(
      (least, step) => (this.#ended.has(step.node.id) ? least : Math.min(least, this.#levels.get(step) ?? 0)),
      Infinity,
    );
    const ready = [...this.#waiting].filter(
      (step) =>
        (pace !== "levels" || this.#levels.get(step) === lowest) &&
        (this.#starts.has(step) || (this.#stillAllowed?.has(step) ?? true)) &&
        this.#isReady(step),
    );
    return ready.at(this.#pick([0, -1], this.#ended.size));
  }

  #schedule(): void {
    for (;;) {
      for (const step of this.#waiting) {
        const isLost = (on: Step): boolean => this.#ended.has(on.node.id) && !this.#passes(on);
        if (!step.node.always && step.needs.some(isLost)) this.#finishStep(step, { status: "skipped" });
      }
      // A missing path is noticed only when its step gets a slot.
      const step = this.#choose();
      if (!step) break;
      const inputs = this.#inputsOf(step);
      if (inputs) void this.#work(step, inputs);
      else this.#finishStep(step, { status: "error" });
    }
    const leaves = (this.#failed || this.#cancelled) && this.#afterFailure().startsWith("leave");
    if (leaves || this.#busy + this.#resting === 0) this.#conclude();
  }

  #attemptsOf({ node: { id, attempts = 1 } }: Step): number {
    const wasKilled = !this.earlier.hasResult && !this.earlier.failed.includes(id);
    return wasKilled ? this.#pick([1, attempts, Math.max(1, attempts - 1)], "attempts", id) : attempts;
  }

  /** The thread of one attempt. */
  async #work(step: Step, inputs: JsonObject): Promise<void> {
    const { id, allow_failure } = step.node;
    this.#waiting.delete(step);
    this.#busy++;
    for (const { node } of step.needs) this.#kept.add(node.id);
    await this.#dawdle("start", id);
    const attempt = (this.#starts.get(step) ?? 0) + 1;
    this.#starts.set(step, attempt);
    this.#outputs.delete(id);
    this.#save();

    this.#wire.unanswered++;
    const reply = await this.setting.runStep(id, inputs);
    const isLast = "error" in reply && attempt >= this.#attemptsOf(step);
    const couldStart = isLast && !allow_failure && this.#claims("fail-fast") ? this.#couldStart() : undefined;
    this.#receive(step, reply, isLast);
    await this.#dawdle("reply", id);

    this.#stillAllowed ??= couldStart;
    if ("error" in reply && !isLast) await this.#rest(step);
    else if ("error" in reply) this.#finishStep(step, { status: "error" });
    else
      this.#finishStep(step, reply.skipped ? { status: "skipped" } : { status: "ok", output: reply.output });
    this.#busy--;
    this.#schedule();
  }

  #receive(step: Step, reply: StepReply, isLastError: boolean): void {
    const avoidsErrorKeys = this.setting.limits.avoid?.includes("error-keys");
    if (avoidsErrorKeys && "output" in reply && holdsErrorKey(reply.output)) this.#failed = true;
    this.#wire.unanswered--;
    this.#wire.replies++;
    this.#wire.failed ||= isLastError;
    if (!("error" in reply) && !reply.skipped) this.#wire.succeeded.add(step);
  }

  /** The wait between two attempts, with the slot or without. */
  async #rest(step: Step): Promise<void> {
    const lent = this.#pick([0, 1], "lends its slot");
    this.#busy -= lent;
    this.#resting += lent;
    this.#schedule();
    await (this.#pick([true, false, false], "backs off", step.node.id) ? sleep(3) : tick());
    this.#busy += lent;
    this.#resting -= lent;
    this.#waiting.add(step);
  }

  #checkpoint(): Checkpoint {
    const hasResult = this.#concluded;
    const keepsAll = hasResult && this.#claims("continue") && !this.#cancelled;
    return {
      outputs: [...this.#outputs],
      kept: [...(keepsAll ? this.#outputs.keys() : this.#kept)],
      failed: [...this.#ended].filter(([, { status }]) => status === "error").map(([id]) => id),
      hasResult,
    };
  }

  #save(): void {
    const { path } = this.setting.params;
    if (!path || this.#concluded || this.#left) return;
    writeFileSync(join(path, "new"), JSON.stringify(this.#checkpoint()));
    renameSync(join(path, "new"), join(path, "checkpoint"));
  }

  #conclude(): void {
    if (this.#concluded || this.#left) return;
    this.#concluded = true;
    const allBegan = this.#steps.every((step) => this.#starts.has(step) || this.#outputs.has(step.node.id));
    const ok = this.#cancelled ? allBegan && this.#pick([true, false], "ok") : !this.#failed;
    const entries = this.setting.params.steps.map(({ id }) => [
      id,
      {
        output: this.#pick([null, "none", undefined]),
        ...(this.#ended.get(id) ?? { status: "not run" }),
        ...EXTRA,
      },
    ]);
    const judged = this.#claims("results") && !this.#cancelled;
    const results = judged ? Object.fromEntries(entries) : this.#pick([undefined, null, "open"], "results");
    this.#end({ ok, results, ...EXTRA });
  }
}
