import { LARGEST_DENSE } from "../../../generators/shapes.js";
import {
  eachSimpler,
  shorter,
  smallerGraphs,
  smallerObjects,
  smallerValues,
} from "../../../generators/smaller.js";
import { LARGEST_DESCRIBED } from "../../nodes/situations.js";
import { withoutOpenParts } from "../features/index.js";
import { isPlainOutput } from "../features/outputs.js";
import { withRuns } from "../features/series.js";
import { Outlook } from "../outlook.js";
import { atPace, runsOf, type Script, type ScriptedRun, type ScriptedStep } from "../script.js";
import type { GraphTrace } from "../trace.js";

/** The step that went wrong with its dependencies, then with all that it waits for, and then with all that had started. */
export function* relevantParts(
  data: Script,
  { mismatch, timeline, state, runs }: GraphTrace,
): Generator<Script> {
  if (!state) return;
  const outlook = new Outlook(data);
  const started = timeline.flatMap(({ event, step }) =>
    event === "started" || event === "awaited" ? (step ?? []) : [],
  );
  const id = mismatch?.step ?? "";
  const near = [id, ...(outlook.step(id)?.depends_on ?? [])];
  const lines = (ids: string[]): string[] =>
    ids.flatMap((each) => outlook.lineOf(each).map((step) => step.id));
  const failed = timeline.flatMap(({ event, step }) => (event === "failed" ? (step ?? []) : []));
  for (const ids of [
    near,
    lines([id, ...failed.slice(0, 1)]),
    data.nodes.length > 4 ? lines([id, ...started]) : [],
  ]) {
    const kept = new Set(ids);
    const nodes = data.nodes
      .filter((step) => kept.has(step.id))
      .map((step) => ({ ...step, depends_on: step.depends_on.filter((on) => kept.has(on)) }));
    if (nodes.length > 0 && nodes.length < data.nodes.length)
      yield withoutOpenParts(withRuns({ ...data, nodes }, runsOf(data).slice(0, runs.length + 1)));
  }
}

/**
 * The candidates for a failure. A forbidden start may have been a late one that was seen by luck, so such a case
 * ends up settled, and stays so. That makes it fail again when it is replayed. Any other needs no waits.
 */
export function* smallerFailures(data: Script, { forbiddenStart }: GraphTrace): Generator<Script> {
  if (data.settle && !forbiddenStart) yield { ...data, settle: undefined };
  if (data.nodes.length <= LARGEST_DESCRIBED && data.nodes.some(({ pace }) => pace))
    yield atPace(data, undefined);
  yield* smallerScripts(data);
  if (forbiddenStart && data.settle !== "both" && data.nodes.length <= LARGEST_DENSE)
    yield { ...data, settle: "both" };
}

/** Simpler scripts, boldest first. */
export function* smallerScripts(data: Script): Generator<Script> {
  for (const simpler of simplerScripts(data)) yield withoutOpenParts(simpler);
}

function* simplerScripts(data: Script): Generator<Script> {
  const { concurrency = 0, targets = [], runs = [] } = data;
  yield* withFewerSteps(data);
  if (concurrency > 1) {
    yield { ...data, concurrency: concurrency - 1 };
    // One slot fewer often fails only with one step fewer.
    yield* withFewerSteps({ ...data, concurrency: concurrency - 1 });
  }
  for (const fewer of shorter(targets)) yield { ...data, targets: fewer };
  for (const fewer of shorter(runs)) yield withRuns(data, fewer);
  for (const simpler of eachSimpler(runs, simplerRuns)) {
    yield { ...data, runs: simpler };
    // A step fewer often needs an interruption that comes a reply sooner.
    yield* withFewerSteps({ ...data, runs: simpler });
  }
  for (const nodes of eachSimpler(data.nodes, simplerSteps)) yield { ...data, nodes };
  for (const input of smallerObjects(data.input)) yield { ...data, input };
}

function* withFewerSteps(data: Script): Generator<Script> {
  for (const nodes of smallerGraphs(data.nodes)) yield { ...data, nodes };
}

function* simplerRuns(run: ScriptedRun): Generator<ScriptedRun> {
  const { cancel, kill, changed = [] } = run;
  if (cancel) yield { ...run, cancel: cancel - 1 };
  if (kill) yield { ...run, kill: kill - 1 };
  for (const fewer of shorter(changed)) yield { ...run, changed: fewer };
}

function* simplerSteps(step: ScriptedStep): Generator<ScriptedStep> {
  const { id, depends_on, turn, reply, before = [], ...options } = step;
  const { pace, input_map = {}, templates = {}, attempts = 1 } = options;
  if (step.attempts && before.length > 0) yield { ...step, attempts: undefined, before: undefined };
  for (const [option, value] of Object.entries(options))
    if (value !== undefined) yield { ...step, [option]: undefined };
  if (pace === "instant") yield { ...step, pace: "together" };
  if (attempts > 2) yield { ...step, attempts: attempts - 1 };
  for (const fewer of shorter(before)) yield { ...step, before: fewer.length > 0 ? fewer : undefined };
  for (const fewer of smallerObjects(input_map)) yield { ...step, input_map: fewer };
  for (const [name, parts] of Object.entries(templates))
    for (const fewer of [parts, ...shorter(parts)]) yield { ...step, templates: { [name]: fewer } };
  if (!("output" in reply) || !isPlainOutput(reply.output)) yield { ...step, reply: { output: "out" } };
  if ("output" in reply)
    for (const output of smallerValues(reply.output)) yield { ...step, reply: { output } };
}
