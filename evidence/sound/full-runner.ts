import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { GraphRun, GraphStep, StepReply } from "../../conformance/profiles/graph/protocol.js";
import type { Json, JsonObject } from "../../conformance/protocol/messages.js";
import { Runner, type RunResult, type RunStep, type Step } from "./runner.js";

/** What a run leaves for the run that resumes it. */
export interface Checkpoint {
  outputs: [id: string, output: Json][];
  /** A sound runner has no use for these. */
  starts: [id: string, starts: number][];
  failed: string[];
}

export type Template = NonNullable<GraphStep["templates"]>[string];

const NO_CHECKPOINT: Checkpoint = { outputs: [], starts: [], failed: [] };

/** A `Runner` that also has the options of a step and of a run. */
export class FullRunner extends Runner {
  failsFast = false;
  cancelled = false;
  path: string | undefined;
  /** The run just before, in this process. */
  previous: Checkpoint = NO_CHECKPOINT;
  earlier: Checkpoint = NO_CHECKPOINT;
  resumes = false;
  starts = new Map<Step, number>();
  passedOver = new Set<Step>();

  /** The ids of the steps that the targets need. */
  needed(targets: string[], steps: GraphStep[]): Set<string> {
    const needed = new Set(targets);
    for (const id of needed)
      for (const on of steps.find((step) => step.id === id)?.depends_on ?? []) needed.add(on);
    return needed;
  }

  isStopped(): boolean {
    return this.cancelled || (this.failsFast && !this.ok);
  }

  override take(): Step | undefined {
    return this.isStopped() ? undefined : super.take();
  }

  override reach(step: Step): void {
    if (step.node.empty) this.passThrough(step);
    else if (step.node.join && !this.joinRuns(step)) this.skip(step);
    else super.reach(step);
  }

  passThrough(empty: Step): void {
    this.succeed(empty, null);
  }

  /** For a join, each of whose dependencies has given an output or been passed over. */
  joinRuns(step: Step): boolean {
    return step.needs.some((on) => !this.passedOver.has(on));
  }

  override inputsOf(step: Step): JsonObject | undefined {
    const inputs = super.inputsOf(step);
    const texts = Object.entries(step.node.templates ?? {}).map(([name, parts]) => [
      name,
      this.fill(parts, step),
    ]);
    return inputs && { ...inputs, ...Object.fromEntries(texts) };
  }

  fill(template: Template, step: Step): string {
    return template
      .map((part) => (typeof part === "string" ? part : this.textOf(part.output, step)))
      .join("");
  }

  textOf(id: string, _step: Step): string {
    return String(this.results.get(id)?.output);
  }

  override launch(step: Step, inputs: JsonObject): void {
    this.starts.set(step, this.startsOf(step) + 1);
    this.save();
    super.launch(step, inputs);
  }

  startsOf(step: Step): number {
    return this.starts.get(step) ?? 0;
  }

  attemptsOf(step: Step): number {
    return step.node.attempts ?? 1;
  }

  override land(step: Step, reply: StepReply): void {
    const retries = "error" in reply && this.startsOf(step) < this.attemptsOf(step);
    if (retries || "skipped" in reply) {
      this.inFlight--;
      if (retries) this.retry(step);
      else this.skip(step);
      this.pump();
    } else {
      super.land(step, reply);
    }
  }

  retry(step: Step): void {
    this.ready.push(step);
  }

  skip(step: Step): void {
    this.passedOver.add(step);
    this.results.set(step.node.id, { status: "skipped" });
    this.skipBelow(step);
  }

  mayFail(step: Step): boolean {
    return step.node.allow_failure === true;
  }

  override fail(step: Step): void {
    if (this.mayFail(step)) this.allow(step);
    else super.fail(step);
  }

  allow(step: Step): void {
    this.results.set(step.node.id, { status: "error" });
    for (const dependent of step.dependents) this.release(dependent);
  }

  override skipBelow(ended: Step): void {
    const below = [ended];
    for (const step of below) {
      for (const dependent of step.dependents) {
        if (dependent.node.always) this.releaseAlways(dependent, step);
        else if (this.absorbs(dependent, step)) this.releaseJoin(dependent, step);
        else if (!this.statusOf(dependent)) {
          if (this.passedOver.has(step)) this.passedOver.add(dependent);
          this.results.set(dependent.node.id, { status: "skipped" });
          below.push(dependent);
        }
      }
    }
  }

  /** For an `always` step, one of whose dependencies has ended without an output. */
  releaseAlways(step: Step, _dependency: Step): void {
    this.release(step);
  }

  /** Whether the step can still run, although this dependency has ended without an output. */
  absorbs(step: Step, dependency: Step): boolean {
    return step.node.join === true && this.passedOver.has(dependency);
  }

  releaseJoin(step: Step, _dependency: Step): void {
    this.release(step);
  }

  cancel(): void | Promise<void> {
    this.cancelled = true;
  }

  checkpoint(): Checkpoint {
    const results = [...this.results];
    return {
      outputs: results.flatMap(([id, { status, output = null }]): Checkpoint["outputs"] =>
        status === "ok" ? [[id, output]] : [],
      ),
      starts: [...this.starts].map(([{ node }, starts]) => [node.id, starts]),
      failed: results.filter(([, { status }]) => status === "error").map(([id]) => id),
    };
  }

  save(): void {
    if (!this.path) return;
    writeFileSync(join(this.path, "new"), JSON.stringify(this.checkpoint()));
    renameSync(join(this.path, "new"), join(this.path, "checkpoint"));
  }

  load(): Checkpoint {
    if (!this.path) return this.previous;
    const file = join(this.path, "checkpoint");
    return existsSync(file) ? (JSON.parse(readFileSync(file, "utf8")) as Checkpoint) : NO_CHECKPOINT;
  }

  /** The ids of the steps whose outputs a change makes stale. */
  stale(changed: string[], steps: GraphStep[]): Set<string> {
    const stale = new Set(changed);
    for (const on of stale)
      for (const { id, depends_on } of steps) if (depends_on.includes(on)) stale.add(id);
    return stale;
  }

  forget({ changed = [], steps }: GraphRun): void {
    const stale = this.stale(changed, steps);
    this.earlier = { ...this.earlier, outputs: this.earlier.outputs.filter(([id]) => !stale.has(id)) };
  }

  /** The outputs that it does not produce again. */
  kept(): Checkpoint["outputs"] {
    return this.earlier.outputs;
  }

  override begin(): void {
    for (const [id, output] of this.kept()) this.results.set(id, { status: "ok", output });
    const left = this.steps.filter((step) => !this.statusOf(step));
    this.pending = new Map(
      left.map((step) => [step, this.awaited(step) - step.needs.filter((on) => this.statusOf(on)).length]),
    );
    for (const step of left.filter((step) => this.pending.get(step) === 0)) this.reach(step);
    this.pump();
  }

  override result(): RunResult {
    if (this.cancelled) this.ok = false;
    return super.result();
  }

  override async run(run: GraphRun, runStep: RunStep): Promise<RunResult> {
    this.path = run.path;
    this.resumes = run.resumes !== undefined;
    if (this.resumes) this.earlier = this.load();
    this.forget(run);
    const needed = run.targets && this.needed(run.targets, run.steps);
    const steps = needed
      ? run.steps
          .filter(({ id }) => needed.has(id))
          .map((step) => ({ ...step, depends_on: step.depends_on.filter((id) => needed.has(id)) }))
      : run.steps;
    const result = await super.run({ ...run, steps }, runStep);
    this.save();
    return result;
  }
}
