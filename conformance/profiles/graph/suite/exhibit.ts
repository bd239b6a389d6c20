import { type GraphState, stepOf } from "../../../../src/model/graph.js";
import { quote } from "../../../../text/excerpt.js";
import type { Exhibit } from "../../../core/case-kind.js";
import { listOf, nodeLines } from "../../../core/lines.js";
import { entryOf } from "../../nodes/results.js";
import { marksOf } from "../features/index.js";
import { predict } from "../prediction.js";
import { repliesOf, type ScriptedReply, type ScriptedRun, type ScriptedStep } from "../script.js";
import type { GraphTrace } from "../trace.js";

const PACES = {
  instant: ", as soon as it starts",
  together: ", in one write with the next reply",
  lingering: ", after a wait",
};
const STATUSES = {
  waiting: "not started",
  "in flight": "running",
  ok: "ok",
  error: "error",
  skipped: "skipped",
};

export function exhibit({ script, state, results, timeline, runs: ended }: GraphTrace): Exhibit {
  const { nodes, input, concurrency, targets, runs = [] } = script;
  const predicted = state && predict(script, { claims: new Set(["eager", "continue"]), limits: {} });
  const expected = (predicted?.[ended.length] ?? predicted?.at(-1))?.last;
  const steps = nodeLines("step", nodes, (line, step) => [
    line + optionsOf(step),
    state && !step.empty ? repliesInWords(step) : undefined,
  ]);
  const started = new Set(timeline.filter(({ event }) => event === "started").map(({ step }) => step));
  // The model has no state for a step that is not in the run, even if it started.
  const seen = (id: string): string =>
    started.has(id) && !(state && stepOf(state, id)) ? STATUSES["in flight"] : statusIn(state, id);
  return {
    size: nodes.length,
    lines: [
      ...(Object.keys(input).length > 0 ? [`input ${quote(input)}`] : []),
      ...(concurrency === undefined ? [] : [`concurrency ${concurrency}`]),
      ...(targets ? [`targets ${listOf(targets)}`] : []),
      ...steps,
      ...runs.flatMap(runInWords),
    ],
    nodes: nodes.map((step) => {
      const { id, depends_on } = step;
      const marks = [
        ...marksOf(step),
        ...(runs.some(({ changed }) => changed?.includes(id)) ? ["changed"] : []),
      ];
      return {
        id,
        dependsOn: depends_on,
        marks: marks.length > 0 ? marks : undefined,
        expected: expected && statusIn(expected, id),
        actual: entryOf(results, id)?.status ?? seen(id),
      };
    }),
    timeline,
  };
}

function statusIn(state: GraphState | undefined, id: string): string {
  return STATUSES[(state && stepOf(state, id)?.status) ?? "waiting"];
}

function optionsOf(step: ScriptedStep): string {
  const inputs = [
    step.input_map && ` takes ${quote(step.input_map)}`,
    step.templates && ` fills ${quote(step.templates)}`,
  ];
  return [...inputs, ...marksOf(step).map((mark) => `, ${mark}`)].join("");
}

function repliesInWords(step: ScriptedStep): string {
  const inWords = ({ reply }: ScriptedReply): string =>
    "output" in reply ? quote(reply.output) : "error" in reply ? "an error" : "a skip";
  return repliesOf(step).map(inWords).join(", then ") + (step.pace ? PACES[step.pace] : "");
}

function runInWords({ cancel, kill, changed }: ScriptedRun, index: number): string[] {
  const after = (replies: number): string =>
    replies === 0 ? "before any reply" : `after ${replies} ${replies > 1 ? "replies" : "reply"}`;
  return [
    ...(index > 0
      ? [changed ? `run again with ${changed.length > 0 ? listOf(changed) : "nothing"} changed` : "resume"]
      : []),
    ...(kill !== undefined
      ? [`SIGKILL ${after(kill)}`]
      : cancel !== undefined
        ? [`cancel ${after(cancel)}`]
        : []),
  ];
}
