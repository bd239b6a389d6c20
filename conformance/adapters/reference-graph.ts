import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type GraphResult, type GraphStep, type RunOptions, runGraph, SKIP } from "../../src/index.js";
import type {
  GraphCapability,
  GraphImplementation,
  GraphRun,
  GraphStep as WireStep,
} from "../profiles/graph/protocol.js";
import { CAPABILITIES } from "../profiles/registry.js";
import type { Json, JsonObject, StepResult as WireResult } from "../protocol/messages.js";
import { orRefusal } from "./reference-refusal.js";

export interface GraphOptions {
  /** Graphs run level by level while still claiming `eager`, which the suite must catch. */
  levels?: boolean;
  /** Claims `fail-fast` in place of `continue` and the capabilities that need it. */
  failFast?: boolean;
}

type Results = GraphResult["results"];
type RunStep = Parameters<GraphImplementation["run"]>[1];

/** `runGraph` as an implementation of the profile `graph`. */
export function referenceGraph({ levels = false, failFast = false }: GraphOptions): GraphImplementation {
  const unclaimed: GraphCapability[] = failFast ? ["continue", "results", "always"] : ["fail-fast"];
  const controllers = new Map<GraphRun["run"], AbortController>();
  let latest: { run: GraphRun["run"]; results: Results } | undefined;

  function earlierResults({ resumes, path }: GraphRun): Results | undefined {
    if (resumes === undefined) return undefined;
    if (path !== undefined) return readLog(path, resumes);
    if (latest?.run === resumes) return latest.results;
    throw new RangeError(`run ${resumes} cannot be resumed, because it is not the run just before this one`);
  }

  async function execute(graph: GraphRun, runStep: RunStep): Promise<GraphResult> {
    const { run = 0, steps, input, concurrency, targets, changed, path } = graph;
    const controller = new AbortController();
    controllers.set(run, controller);
    try {
      const result = await runGraph(
        steps.map((step) => engineStep(step, runStep)),
        {
          input,
          concurrency,
          targets,
          schedule: levels ? "levels" : "eager",
          onFailure: failFast ? "stop" : "continue",
          signal: controller.signal,
          resume: earlierResults(graph),
          changed,
          onFinish: path === undefined ? undefined : appendToLog(path, run),
        },
      );
      latest = { run, results: result.results };
      return result;
    } finally {
      controllers.delete(run);
    }
  }

  return {
    capabilities: CAPABILITIES.graph.filter((capability) => !unclaimed.includes(capability)),
    run: (graph, runStep) => orRefusal(async () => onTheWire(await execute(graph, runStep))),
    cancel: (run) => controllers.get(run)?.abort(),
  };
}

function engineStep(step: WireStep, runStep: RunStep): GraphStep {
  const { input_map, templates = {} } = step;
  // The engine has no templates, so each output that one reads comes as an input of its own.
  const read = Object.values(templates).flatMap((parts) => parts.filter((part) => typeof part !== "string"));
  const extra = Object.fromEntries(read.map(({ output }) => [`output of ${output}`, `$${output}`]));
  return {
    id: step.id,
    dependsOn: step.depends_on,
    inputMap: read.length > 0 ? { ...input_map, ...extra } : input_map,
    join: step.join,
    attempts: step.attempts,
    allowFailure: step.allow_failure,
    always: step.always,
    async run(inputs) {
      if (step.empty) return null;
      const own = Object.entries(inputs as JsonObject).filter(([name]) => !Object.hasOwn(extra, name));
      const texts = Object.entries(templates).map(([name, parts]) => [
        name,
        parts
          .map((part) =>
            typeof part === "string" ? part : (inputs as JsonObject)[`output of ${part.output}`],
          )
          .join(""),
      ]);
      const replied = runStep(step.id, Object.fromEntries([...own, ...texts]));
      if (step.input_map) overwrite(inputs);
      const reply = await replied;
      if ("error" in reply) throw new Error(reply.error);
      return reply.skipped ? SKIP : reply.output;
    },
  };
}

function onTheWire({ ok, results }: GraphResult): { ok: boolean; results: Record<string, WireResult> } {
  const entries = Object.entries(results).map(([id, { status, output = null }]) => [
    id,
    { status, output: output as Json },
  ]);
  return { ok, results: Object.fromEntries(entries) };
}

/** Edits inputs that have been sent, at every depth, so that the suite would see an edit reach another step. */
function overwrite(inputs: object): void {
  const containers = new Set([inputs]);
  for (const container of containers) {
    for (const [key, value] of Object.entries(container)) {
      if (typeof value === "object" && value !== null) containers.add(value);
      Reflect.set(container, key, "overwritten");
    }
    Reflect.set(container, Array.isArray(container) ? container.length : "added", "added");
  }
}

/** Each run has a log of its own, with a line for each result. The results that it kept come first. */
function logPath(folder: string, run: number): string {
  return join(folder, `run-${run}.jsonl`);
}

function appendToLog(folder: string, run: number): RunOptions["onFinish"] {
  return (id, result) => appendFileSync(logPath(folder, run), `${JSON.stringify([id, result])}\n`);
}

function readLog(folder: string, run: number): Results {
  // A kill may come before the first line, hence the flag that makes the file, or in the middle of the last.
  const text = readFileSync(logPath(folder, run), { encoding: "utf8", flag: "a+" });
  const wholeLines = text.split("\n").slice(0, -1);
  return Object.fromEntries(wholeLines.map((line) => JSON.parse(line)));
}
