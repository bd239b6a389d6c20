import type { RUN } from "../../conformance/profiles/graph/protocol.js";
import type { Node, StepResult } from "../../conformance/protocol/messages.js";
import { isRefusal, type ResultOf } from "../../conformance/protocol/method.js";
import { graph } from "../../src/model/index.js";
import { quote } from "../../text/excerpt.js";
import { type Case, dependenciesOf, WrongAnswer } from "./case.js";
import { INDEPENDENT_STEPS } from "./graph-workloads.js";

export type RunResult = ResultOf<typeof RUN>;

/** These ids suit an adapter that avoids `odd-ids`. */
export const idOf = (step: number): string => `s${step}`;

export function stepsOf(built: Case): Node[] {
  return Array.from({ length: built.size }, (_, index) => ({
    id: idOf(index + 1),
    depends_on: dependenciesOf(built, index + 1).map(idOf),
  }));
}

/** Takes the model through a run, and gives its last state. Throws a `WrongAnswer` for what the model forbids. */
export function checkRun(
  built: Case,
  from: graph.GraphState,
  events: graph.GraphEvent[],
  result: RunResult,
): graph.GraphState {
  if (isRefusal(result)) throw new WrongAnswer(`a valid graph was refused: ${quote(result)}`);
  let state = from;
  for (const event of events) {
    if (event.type === "result") checkResult(built, state, result);
    const rule = event.type === "start" && graph.ruleAgainst(state, event.id);
    if (rule) throw new WrongAnswer(`${label(built, event.id)} started against the rule "${rule}"`);
    // After the result the model lets an unknown step start, and has no state for it.
    if (!("id" in event) || graph.stepOf(state, event.id)) state = graph.next(state, event);
  }
  return state;
}

function checkResult(built: Case, state: graph.GraphState, result: { ok: boolean; results?: unknown }): void {
  const [left] = graph.outstanding(state);
  if (left) throw new WrongAnswer(`the result came while ${label(built, left.step.id)} was ${left.status}`);
  if (result.ok !== graph.okOf(state))
    throw new WrongAnswer(`ok is ${result.ok}, although ${result.ok ? "a" : "no"} step failed`);
  if (!state.claims.has("results")) return;
  const entries: Record<string, Partial<StepResult> | null | undefined> = Object(result.results);
  for (const { step, status, output } of state.steps) {
    const entry = entries[step.id];
    if (entry?.status === status && (status !== "ok" || entry.output === output)) continue;
    const expected = status === "ok" ? `ok with the output ${quote(output)}` : status;
    throw new WrongAnswer(
      `${label(built, step.id)} in results: expected ${expected}, got ${entry ? quote(entry) : "no entry"}`,
    );
  }
}

/** The user's own steps come after one added root, and before the independent steps. */
function label({ names, size }: Case, id: string): string {
  const step = Number(id.slice(1));
  const name = step <= size - INDEPENDENT_STEPS && names?.[(step - 2) % names.length];
  return `step ${quote(id)}${name ? ` (${quote(name)})` : ""}`;
}
