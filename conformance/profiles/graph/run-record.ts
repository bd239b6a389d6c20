// What happened in a run, or what the model says would happen, and ways to ask whether a situation came up in it.
import {
  type GraphEvent,
  type GraphState,
  hasFailed,
  inFlight,
  type Reply,
  type StepState,
  stepOf,
} from "../../../src/model/graph.js";
import { runnable } from "./mismatch.js";
import { lingersAt, type Script, type ScriptedRun, type ScriptedStep, settles } from "./script.js";

/** An event, with the state just before it. */
export interface Moment {
  state: GraphState;
  event: GraphEvent | { type: "kill" };
}

export interface RunRecord {
  script: Script;
  scripted: ScriptedRun;
  first: GraphState;
  moments: Moment[];
  last: GraphState;
}

export type RunTest = (run: RunRecord) => unknown;
type StepTest = (step: StepState, state: GraphState) => unknown;

export const above = (state: GraphState, { dependencies }: StepState): StepState[] =>
  dependencies.map((at) => state.steps[at] as StepState);
export const below = (state: GraphState, { dependents }: StepState): StepState[] =>
  dependents.map((at) => state.steps[at] as StepState);

export const ran = ({ status, starts }: StepState): boolean => status === "ok" && starts > 0;
export const failed = ({ status, step }: StepState): boolean => status === "error" && !step.allow_failure;
export const skipped = ({ passedOver, starts }: StepState): boolean => passedOver === true && starts > 0;
export const cutOff = ({ status, passedOver }: StepState): boolean => status === "skipped" && !passedOver;
export const hasDependent = ({ dependents }: StepState): boolean => dependents.length > 0;

export const succeeded: RunTest = ({ last }) => last.hasResult && !last.cancelled && !hasFailed(last);
export const waitsAfterResult: RunTest = ({ script, last }) => last.hasResult && settles(script, "result");

export function runBefore({ script, scripted }: RunRecord): ScriptedRun | undefined {
  return script.runs?.[script.runs.indexOf(scripted) - 1];
}

export function waitsForSlot(state: GraphState): boolean {
  const { concurrency } = state.run;
  return concurrency !== undefined && runnable(state).length + inFlight(state).length > concurrency;
}

export function all(...tests: RunTest[]): RunTest {
  return (run) => tests.every((test) => test(run));
}

/** Some step is like this when the run begins. */
export function atFirst(test: StepTest): RunTest {
  return ({ first }) => first.steps.some((step) => test(step, first));
}

/** Some step is like this when the run has ended. */
export function atLast(test: StepTest): RunTest {
  return ({ last }) => last.steps.some((step) => test(step, last));
}

export function atStart(test: StepTest): RunTest {
  return ({ moments }) =>
    moments.some(
      ({ state, event }) => event.type === "start" && test(stepOf(state, event.id) as StepState, state),
    );
}

export function atReply(test: (step: StepState, state: GraphState, reply: Reply) => unknown): RunTest {
  return ({ moments }) =>
    moments.some(
      ({ state, event }) =>
        event.type === "reply" && test(stepOf(state, event.id) as StepState, state, event.reply),
    );
}

/** The harness waited for late starts while it held a step like this. */
export function atWait(test: StepTest): RunTest {
  return (run) =>
    atReply((held, state) => lingersAt(run.script, held.step as ScriptedStep) && test(held, state))(run);
}

export function at(type: "cancel" | "kill", test: (state: GraphState) => unknown): RunTest {
  return ({ moments }) => moments.some(({ state, event }) => event.type === type && test(state));
}
