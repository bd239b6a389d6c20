import type { GraphRun, GraphStep, StepReply } from "../../conformance/profiles/graph/protocol.js";
import type { Json, JsonObject, StepResult } from "../../conformance/protocol/messages.js";
import type { Refusal } from "../../conformance/protocol/method.js";
import { Sorter, type Vertex } from "./sorter.js";

export type Step = Vertex<GraphStep>;
export type RunStep = (id: string, inputs: JsonObject) => Promise<StepReply>;
export type RunResult = { ok: boolean; results?: Record<string, StepResult> } | Refusal;

/** Runs one graph, eagerly and past failures. A missing path is `undefined`. */
export class Runner extends Sorter {
  steps: Step[] = [];
  input: Json = null;
  limit = Number.POSITIVE_INFINITY;
  runStep: RunStep = () => Promise.reject(new Error("no run is open"));
  end: () => void = () => {};
  crash: (error: unknown) => void = () => {};

  pending = new Map<Step, number>();
  ready: Step[] = [];
  inFlight = 0;
  ok = true;
  results = new Map<string, StepResult>();

  statusOf(step: Vertex): StepResult["status"] | undefined {
    return this.results.get(step.node.id)?.status;
  }

  member(value: Json, part: string): Json | undefined {
    if (Array.isArray(value)) return /^(0|[1-9]\d*)$/.test(part) ? value[Number(part)] : undefined;
    return value !== null && typeof value === "object" && Object.hasOwn(value, part)
      ? value[part]
      : undefined;
  }

  source(name: string, _step: Step): Json | undefined {
    return name === "input" ? this.input : this.results.get(name)?.output;
  }

  partsOf(reference: string): string[] {
    return reference.slice(1).split(".");
  }

  resolve(value: Json, step: Step): Json | undefined {
    if (typeof value !== "string" || !value.startsWith("$")) return value;
    const [name = "", ...parts] = this.partsOf(value);
    let found = this.source(name, step);
    for (const part of parts) found = found === undefined ? found : this.member(found, part);
    return found;
  }

  inputsOf(step: Step): JsonObject | undefined {
    const entries = Object.entries(step.node.input_map ?? {});
    const resolved = entries.map(([name, value]) => [name, this.resolve(value, step)]);
    return resolved.some(([, value]) => value === undefined) ? undefined : Object.fromEntries(resolved);
  }

  hasRoom(): boolean {
    return this.inFlight < this.limit;
  }

  /** The next step to start, if any may start now. */
  take(): Step | undefined {
    return this.ready.shift();
  }

  over(): boolean {
    return this.inFlight === 0;
  }

  pump(): void {
    while (this.hasRoom()) {
      const step = this.take();
      if (!step) break;
      this.start(step);
    }
    if (this.over()) this.end();
  }

  start(step: Step): void {
    const inputs = this.inputsOf(step);
    if (inputs) this.launch(step, inputs);
    else this.miss(step);
  }

  launch(step: Step, inputs: JsonObject): void {
    this.inFlight++;
    this.runStep(step.node.id, inputs)
      .then((reply) => this.land(step, reply))
      .catch(this.crash);
  }

  land(step: Step, reply: StepReply): void {
    this.inFlight--;
    if ("error" in reply || this.looksFailed(reply.output)) this.fail(step);
    else this.succeed(step, reply.output);
    this.pump();
  }

  looksFailed(_output: Json): boolean {
    return false;
  }

  succeed(step: Step, output: Json): void {
    this.results.set(step.node.id, { status: "ok", output });
    for (const dependent of step.dependents) this.release(dependent);
  }

  release(step: Step): void {
    const left = (this.pending.get(step) ?? 0) - 1;
    this.pending.set(step, left);
    if (left === 0) this.reach(step);
  }

  /** For a step that has no dependency left to wait for. */
  reach(step: Step): void {
    this.ready.push(step);
  }

  miss(step: Step): void {
    this.fail(step);
  }

  fail(step: Step): void {
    this.ok = false;
    this.results.set(step.node.id, { status: "error" });
    this.skipBelow(step);
  }

  skipBelow(failed: Step): void {
    const below = new Set(failed.dependents);
    for (const step of below) {
      if (this.statusOf(step)) continue;
      this.results.set(step.node.id, { status: "skipped" });
      for (const dependent of step.dependents) below.add(dependent);
    }
  }

  reported(result: StepResult, _id: string): StepResult | undefined {
    return result;
  }

  result(): RunResult {
    const entries = [...this.results].map(([id, result]) => [id, this.reported(result, id)]);
    return { ok: this.ok, results: Object.fromEntries(entries) };
  }

  begin(): void {
    this.pending = new Map(this.steps.map((step) => [step, this.awaited(step)]));
    this.ready = this.steps.filter((step) => this.pending.get(step) === 0);
    this.pump();
  }

  async run({ steps, input, concurrency }: GraphRun, runStep: RunStep): Promise<RunResult> {
    const order = this.arrange(steps);
    if (!Array.isArray(order)) return order;
    Object.assign(this, { steps: order, input, runStep, limit: concurrency ?? this.limit });
    await new Promise<void>((end, crash) => {
      Object.assign(this, { end, crash });
      this.begin();
    });
    return this.result();
  }
}
