// Puts into words how a start or a result differs from the model.
import {
  due,
  type GraphState,
  hasEnded,
  hasFailed,
  inFlight,
  inputsOf,
  okOf,
  outstanding,
  type Rule,
  type StepState,
  stepOf,
  unmetDependencies,
} from "../../../src/model/graph.js";
import { referenceIn } from "../../../src/model/graph-references.js";
import { quote } from "../../../text/excerpt.js";
import type { Mismatch } from "../../core/case-kind.js";
import { differingKey, differs, own, sameJson } from "../../core/compare.js";
import { listOf } from "../../core/lines.js";
import { avoids, type Limits } from "../../protocol/limits.js";
import type { JsonObject } from "../../protocol/messages.js";
import { entryOf, noEntry } from "../nodes/results.js";

export type GraphAspect =
  | "once"
  | "dependencies"
  | "every"
  | "last"
  | "ok"
  | "stops"
  | "hang"
  | "no-inputs"
  | "parallel"
  | "eager"
  | "continue"
  | "results"
  | "limit"
  | "resolved"
  | "missing"
  | "unchanged"
  | "reported output"
  | "templates"
  | "empty-steps"
  | "cancel"
  | "fail-fast";

export interface GraphMismatch extends Mismatch<GraphAspect> {
  /** The step that it is about. */
  step?: string;
}

/** What to claim instead, for a failure that may be a choice of design. */
const WEAKER_CLAIMS = {
  eager: 'If it runs one level after another by design, claim "parallel" in place of "eager".',
  parallel: 'If it runs one step at a time by design, claim neither "parallel" nor "eager".',
  continue: 'If it stops at the first failure by design, do not claim "continue".',
  "fail-fast": 'If it goes on after a failure by design, do not claim "fail-fast".',
};

const HANDLED_FAILURES =
  'If it judges a run by its last steps by design, add "handled-failures" to limits.avoid, or check with --avoid handled-failures.';

const about = (id: string): { subject: string; step: string } => ({ subject: `step ${quote(id)}`, step: id });
export const idsOf = (steps: StepState[]): string[] => steps.map(({ step }) => step.id);

export function forbiddenStart(state: GraphState, id: string, rule: Rule): GraphMismatch {
  const step = stepOf(state, id) as StepState;
  const actual = state.hasResult ? "a start after the result" : "a start";
  const noStart = (aspect: GraphAspect, why: string): GraphMismatch => ({
    aspect,
    ...about(id),
    expected: `no start${why}`,
    actual,
  });
  switch (rule) {
    case "not in the run":
      return noStart(
        "once",
        `, as it is not ${state.run.targets ? "needed for the targets" : "in the graph"}`,
      );
    case "empty":
      return noStart("empty-steps", ", as it is empty");
    case "once":
      if (step.starts === 0)
        return noStart("once", step.kept ? ", as it is kept" : " once a dependent has started");
      if ((step.step.attempts ?? 1) > 1 || step.status === "skipped")
        return noStart("once", ` ${sinceWhen(step)}`);
      return { ...noStart("once", ""), expected: "one start", actual: actual.replace("a start", "a second") };
    case "dependencies": {
      const unmet = unmetDependencies(state, step);
      const [awaited] = idsOf(unmet.filter((dependency) => !hasEnded(dependency)));
      return awaited === undefined
        ? noStart("stops", `, as ${quote(idsOf(unmet)[0])} gave no output`)
        : noStart("dependencies", ` before ${quote(awaited)} has finished`);
    }
    case "missing path":
      return noStart("missing", `, as ${quote(own(inputsOf(state, step.step), "missing"))} is missing`);
    case "limit": {
      const [most, seen] = [state.run.concurrency, inFlight(state).length + 1];
      return { aspect: "limit", subject: "steps in flight", expected: `at most ${most}`, actual: `${seen}` };
    }
    case "stopped":
      return state.cancelled
        ? noStart("cancel", ", as it could not have started before the cancel")
        : {
            ...noStart("fail-fast", ", as it could not have started before the error"),
            hint: WEAKER_CLAIMS["fail-fast"],
          };
  }
}

function sinceWhen({ status, starts }: StepState): string {
  if (status === "in flight") return "while it is in flight";
  if (status === "error") return `after its ${starts} attempts`;
  return status === "ok" ? "after its output" : "after its skip";
}

/** For a start that is permitted. */
export function wrongInputs(state: GraphState, id: string, given: JsonObject): GraphMismatch | undefined {
  const { step } = stepOf(state, id) as StepState;
  const { inputs } = inputsOf(state, step) as { inputs: JsonObject };
  const key = differingKey(inputs, given);
  if (key === undefined) return undefined;
  const mapped = referenceIn(own(step.input_map, key)) ? "resolved" : "unchanged";
  const aspect = own(step.templates, key) ? "templates" : step.input_map ? mapped : "no-inputs";
  return {
    aspect,
    step: id,
    ...differs(`input ${quote(key)} of step ${quote(id)}`, own(inputs, key), own(given, key)),
  };
}

/** For starts that were due in this state, and came only after other steps had been answered. */
function lateStart(state: GraphState, workers: number | undefined): GraphMismatch {
  const [byLevel] = due(
    { ...state, claims: new Set([...state.claims].filter((claim) => claim !== "eager")) },
    workers,
  );
  return {
    aspect: byLevel === undefined ? "eager" : "parallel",
    ...about(byLevel ?? due(state, workers)[0] ?? ""),
    expected: `a start while the harness holds ${listOf(idsOf(inFlight(state)))}`,
    actual: "none within the time-out",
    hint: WEAKER_CLAIMS[byLevel === undefined ? "eager" : "parallel"],
    disproves: byLevel === undefined ? ["eager"] : ["parallel", "eager"],
  };
}

/** The steps that the run is waiting to see started, whether or not they are due yet. */
export function runnable(state: GraphState): StepState[] {
  return state.steps.filter(
    (step) => step.status === "waiting" && unmetDependencies(state, step).length === 0,
  );
}

interface Result {
  ok: boolean;
  results?: unknown;
}

/** Whether a run has a failed step that a skip or an `always` step might be taken to have handled. */
export function hasHandledFailure({ steps }: GraphState): boolean {
  return (
    steps.some(({ status }) => status === "error") &&
    steps.some(({ step, passedOver }) => step.always || passedOver)
  );
}

export function wrongResult(state: GraphState, result: Result, limits: Limits): GraphMismatch | undefined {
  if (outstanding(state).length > 0) return earlyResult(state, result);
  const handled = hasHandledFailure(state);
  if (okOf(state) === !result.ok && !(handled && avoids(limits, "handled-failures"))) {
    const failed = state.steps.filter(({ status }) => status === "error");
    const byPathAlone = failed.length > 0 && failed.every(({ starts }) => starts === 0);
    return {
      aspect: byPathAlone ? "missing" : "ok",
      step: failed[0]?.step.id,
      ...differs("ok", !result.ok, result.ok),
      hint: handled && result.ok ? HANDLED_FAILURES : undefined,
    };
  }
  if (!state.claims.has("results") || state.cancelled) return undefined;
  return state.steps
    .map((step) => (step.step.empty ? undefined : wrongEntry(step, result.results)))
    .find(Boolean);
}

function wrongEntry(
  { step: { id }, status, starts, output }: StepState,
  results: unknown,
): GraphMismatch | undefined {
  const entry = entryOf(results, id);
  if (!entry) return { aspect: "results", step: id, ...noEntry(results, id) };
  if (entry.status !== status) {
    const aspect = status === "error" && starts === 0 ? "missing" : "results";
    return { aspect, ...about(id), expected: status, actual: entry.status };
  }
  return status === "ok" && !sameJson(output, entry.output ?? null)
    ? { aspect: "reported output", step: id, ...differs(`output of step ${quote(id)}`, output, entry.output) }
    : undefined;
}

function earlyResult(state: GraphState, { ok, results }: Result): GraphMismatch {
  const actual = `the result first, with ok ${ok}`;
  const afterFailure = hasFailed(state);
  const unstarted = runnable(state);
  // A step that is reported failed and was never started has had its inputs turned down.
  const turnedDown = unstarted.find(({ step }) => {
    const failed = state.claims.has("results")
      ? entryOf(results, step.id)?.status === "error"
      : !ok && !afterFailure;
    return failed && Object.keys(step.input_map ?? {}).length > 0;
  })?.step;
  if (turnedDown) {
    const refers = Object.values(turnedDown.input_map ?? {}).some((value) => referenceIn(value));
    return {
      aspect: refers ? "resolved" : "unchanged",
      ...about(turnedDown.id),
      expected: "a start",
      actual,
    };
  }
  const [held] = inFlight(state);
  const { step, starts } = (held ?? unstarted[0]) as StepState;
  return {
    aspect: afterFailure ? "continue" : held ? "last" : "every",
    ...about(step.id),
    expected: held ? "the result after its reply" : starts > 0 ? "another attempt" : "a start",
    actual,
    hint: afterFailure ? WEAKER_CLAIMS.continue : undefined,
  };
}

/** For starts that were due in `stalled` and did not come. `ended` is the state once every start was answered. */
export function stall(
  stalled: GraphState,
  ended: GraphState,
  result: object | undefined,
  workers: number | undefined,
): GraphMismatch {
  const awaited = due(stalled, workers);
  const lost = awaited.filter((id) => stepOf(ended, id)?.starts === stepOf(stalled, id)?.starts);
  // Without `continue`, a failure on the way to the end excuses a start that was merely late.
  const excused = !ended.claims.has("continue") && hasFailed(ended);
  const turnedDown = lost.some((id) => {
    const status = entryOf(own(result, "results"), id)?.status;
    return (
      stepOf(stalled, id)?.step.input_map && (status ? status === "error" : !hasFailed(stalled) && !excused)
    );
  });
  const never = {
    subject: "the run",
    step: lost[0],
    expected: `a start of ${listOf(awaited.slice(0, 10))}`,
    actual: "none",
  };

  if (result && turnedDown) return { ...never, aspect: "resolved" };
  if (lost.length < awaited.length || (result && excused)) return lateStart(stalled, workers);
  if (!result) return { ...never, aspect: "hang", actual: "a hang, also with every step answered" };
  return { ...never, aspect: hasFailed(stalled) || own(result, "ok") === false ? "continue" : "every" };
}
