import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep, setImmediate as tick } from "node:timers/promises";
import type { GraphImplementation, GraphRun, StepReply } from "../../conformance/profiles/graph/protocol.js";
import type { Capability } from "../../conformance/profiles/registry.js";
import { avoids, type Limits } from "../../conformance/protocol/limits.js";
import type { Json, JsonObject, StepResult } from "../../conformance/protocol/messages.js";
import { Runner, type RunResult, type RunStep, type Step } from "../sound/runner.js";
import { ancestorsOf, levelsOf, Sorter } from "../sound/sorter.js";
import { choice, pick } from "./choices.js";
import { EXTRA, sorter } from "./liberties.js";
import { never } from "./watchful.js";
import { inspectEnd, inspectReply, inspectRun, type LastRun } from "./watchful-runner.js";

type Claims = readonly Capability<"graph">[];

/** What a run leaves for the one that resumes it. */
interface Checkpoint {
  outputs: [id: string, output: Json][];
  kept: string[];
  failed: string[];
  /** Every output of the series, also those that were lost since. */
  given: [id: string, output: Json][];
  hasResult: boolean;
}

/** In a graph with more steps it does nothing that takes time for each of them. */
const LARGE = 500;
const FIRST: Checkpoint = { outputs: [], kept: [], failed: [], given: [], hasResult: true };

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

/** Whether the steps that have been passed over take this one with them. */
function isPassedOver({ node, needs }: Step, passedOver: Set<Step>): boolean {
  const isGone = (on: Step): boolean => passedOver.has(on);
  return node.join ? needs.every(isGone) : !node.always && needs.some(isGone);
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
  /** The steps that have not been looked at since a dependency ended. */
  readonly #unsure: Set<Step>;
  readonly #ended = new Map<string, StepResult>();
  readonly #starts = new Map<Step, number>();
  readonly #outputs: Map<string, Json>;
  readonly #kept: Set<string>;
  readonly #given: Checkpoint["given"];
  readonly #passedOver = new Set<Step>();
  /** What has passed on the wire, whether or not the scheduler has seen it yet. */
  readonly #wire = {
    unanswered: 0,
    replies: 0,
    failed: false,
    succeeded: new Set<Step>(),
    skipped: new Set<Step>(),
  };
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
  #crash: (error: unknown) => void = () => {};

  constructor(
    private readonly setting: Setting,
    order: Step[],
    private readonly earlier: Checkpoint,
  ) {
    const { targets, changed } = setting.params;
    const needed = new Set(order.filter(({ node }) => targets?.includes(node.id) ?? true));
    for (const step of needed) for (const on of step.needs) needed.add(on);
    this.#steps = order.filter((step) => needed.has(step));
    this.#levels = levelsOf(this.#steps) as Map<Step, number>;
    const stale = new Set(changed);
    for (const { node } of order) if (node.depends_on.some((id) => stale.has(id))) stale.add(node.id);
    this.#outputs = new Map(earlier.outputs.filter(([id]) => !stale.has(id)));
    this.#kept = new Set(earlier.kept.filter((id) => !stale.has(id)));
    this.#given = [...earlier.given];
    for (const [id, output] of this.#outputs)
      if (this.#kept.has(id) || this.#pick([true, false], "keeps", id))
        this.#ended.set(id, { status: "ok", output });
    this.#waiting = new Set(this.#steps.filter(({ node }) => !this.#ended.has(node.id)));
    this.#unsure = new Set(this.#waiting);
    this.result = new Promise((end, crash) => {
      this.#end = end;
      this.#crash = crash;
    });
    this.#save();
    this.#schedule();
  }

  summary(): LastRun {
    return {
      params: this.setting.params,
      succeeded: this.#hasSucceeded(),
      skipped: this.#wire.skipped.size > 0,
    };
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

  #hasSucceeded(): boolean {
    return this.#concluded && !this.#failed && !this.#cancelled;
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
    const hasSlot = this.#wire.unanswered < (this.setting.params.concurrency ?? Infinity);
    if (!hasSlot || this.#pick([false, true], "goes on")) return new Set();
    const [succeeded, passedOver] = [new Set(this.#wire.succeeded), new Set(this.#wire.skipped)];
    const free = new Set<Step>();
    for (const step of this.#steps) {
      if (isPassedOver(step, passedOver)) passedOver.add(step);
      else if (step.needs.every((on) => succeeded.has(on) || (step.node.join && passedOver.has(on))))
        (step.node.empty ? succeeded : free).add(step);
    }
    return free;
  }

  #passes({ node }: Step): boolean {
    const status = this.#ended.get(node.id)?.status;
    return status === "ok" || (status === "error" && node.allow_failure === true);
  }

  #inputsOf(step: Step): JsonObject | undefined {
    const source = (name: string): Json | undefined =>
      name === "input" ? this.setting.params.input : this.#ended.get(name)?.output;
    const inputs = Object.assign(new Runner(), { source }).inputsOf(step);
    const textOf = (id: string): Json | undefined => {
      never(typeof source(id) !== "string", "a template that reads something other than a string");
      return source(id);
    };
    const texts = Object.entries(step.node.templates ?? {}).map(([name, parts]) => [
      name,
      parts.map((part) => (typeof part === "string" ? part : textOf(part.output))).join(""),
    ]);
    return inputs && { ...Object.fromEntries(texts), ...inputs };
  }

  #finishStep(step: Step, result: StepResult): void {
    this.#waiting.delete(step);
    this.#ended.set(step.node.id, result);
    for (const dependent of step.dependents) this.#unsure.add(dependent);
    if (result.status === "error" && !step.node.allow_failure) this.#failed = true;
    if (result.status === "ok") this.#outputs.set(step.node.id, result.output ?? null);
    this.#save();
  }

  #isReady(step: Step): boolean {
    const { always, join } = step.node;
    if (!always && !join) return step.needs.every((on) => this.#passes(on));
    const awaited = this.#pick([true, false], "patient") ? ancestorsOf(step) : step.needs;
    return awaited.every(({ node }) => this.#ended.has(node.id));
  }

  /** Ends a waiting step that is never to start, once that is certain. */
  #endWithoutStart(step: Step): void {
    const { always, empty } = step.node;
    const isLost = (on: Step): boolean =>
      this.#ended.has(on.node.id) && !this.#passes(on) && !this.#passedOver.has(on);
    if (always) return;
    if (isPassedOver(step, this.#passedOver)) this.#passOver(step);
    else if (step.needs.some(isLost)) this.#finishStep(step, { status: "skipped" });
    else if (empty && !this.#pick([true, false], "empty steps queue") && this.#isReady(step))
      this.#finishStep(step, { status: "ok" });
  }

  #passOver(step: Step): void {
    this.#passedOver.add(step);
    this.#finishStep(step, { status: "skipped" });
  }

  #pace(): "eager" | "levels" | "serial" {
    if (this.#claims("eager") || this.#steps.length > LARGE) return "eager";
    const { resumes, steps } = this.setting.params;
    const mustOverlap =
      this.#claims("parallel") && resumes === undefined && !steps.some(({ empty }) => empty);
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
    const level = pace === "levels" ? this.#lowestLevel() : undefined;
    const mayStart = (step: Step): boolean =>
      this.#isReady(step) &&
      (level === undefined || this.#levels.get(step) === level) &&
      (this.#starts.has(step) || step.node.empty || (this.#stillAllowed?.has(step) ?? true));
    const waiting = [...this.#waiting];
    return this.#pick([true, false], this.#ended.size) ? waiting.find(mayStart) : waiting.findLast(mayStart);
  }

  #lowestLevel(): number {
    const left = this.#steps.filter(({ node }) => !this.#ended.has(node.id));
    return Math.min(...left.map((step) => this.#levels.get(step) ?? 0));
  }

  #schedule(): void {
    for (;;) {
      for (const step of this.#unsure) {
        this.#unsure.delete(step);
        if (this.#waiting.has(step)) this.#endWithoutStart(step);
      }
      // A missing path is noticed only when its step gets a slot.
      const step = this.#choose();
      if (!step) break;
      const inputs = this.#inputsOf(step);
      if (step.node.empty) this.#finishStep(step, { status: "ok" });
      else if (inputs) this.#work(step, inputs).catch(this.#crash);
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
    else if (reply.skipped) this.#passOver(step);
    else this.#finishStep(step, { status: "ok", output: reply.output });
    this.#busy--;
    this.#schedule();
  }

  #receive(step: Step, reply: StepReply, isLastError: boolean): void {
    const earlier = this.#given.flatMap(([id, output]) => (id === step.node.id ? [output] : []));
    inspectReply(reply, this.setting, earlier);
    this.#wire.unanswered--;
    this.#wire.replies++;
    this.#wire.failed ||= isLastError;
    if ("error" in reply) return;
    this.#wire[reply.skipped ? "skipped" : "succeeded"].add(step);
    if (this.#claims("rerun") && this.#steps.length <= LARGE) this.#given.push([step.node.id, reply.output]);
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
    const keepsAll = this.#hasSucceeded() || (hasResult && this.#claims("continue") && !this.#cancelled);
    return {
      outputs: [...this.#outputs],
      kept: [...(keepsAll ? this.#outputs.keys() : this.#kept)],
      failed: [...this.#ended].filter(([, { status }]) => status === "error").map(([id]) => id),
      given: this.#given,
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
    inspectEnd(this.#steps, this.#wire.skipped, (step) => this.#ended.get(step.node.id)?.status === "error");
    const entries = this.setting.params.steps.map(({ id, empty }) => {
      const ended = this.#ended.get(id) ?? { status: "not run" };
      const entry = { output: this.#pick([null, "none", undefined]), ...ended, ...EXTRA };
      return [id, empty ? this.#pick([entry, undefined, "empty", { status: "error" }], "entry", id) : entry];
    });
    const judged = this.#claims("results") && !this.#cancelled;
    const results = judged ? Object.fromEntries(entries) : this.#pick([undefined, null, "open"], "results");
    this.#end({ ok: this.#ok(), results, ...EXTRA });
  }

  #ok(): boolean {
    const anyOk = this.#pick([true, false], "ok");
    const isHandled =
      avoids(this.setting.limits, "handled-failures") &&
      this.#failed &&
      (this.#passedOver.size > 0 || this.#steps.some(({ node }) => node.always));
    if (isHandled) return anyOk;
    const isLeftOut = (step: Step): boolean =>
      !(
        this.#starts.has(step) ||
        this.#outputs.has(step.node.id) ||
        this.#passedOver.has(step) ||
        step.node.empty
      );
    return this.#cancelled ? anyOk && !this.#steps.some(isLeftOut) : !this.#failed;
  }
}
