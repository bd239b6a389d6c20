import type { Coverage } from "../../core/case-kind.js";
import type { Json } from "../../protocol/messages.js";
import { LARGEST_DESCRIBED, roughly, shapeSituations } from "../nodes/situations.js";
import { type Outcome, outcomes, thatRun } from "./outcomes.js";
import type { PlanCase } from "./plan-case.js";

/** What holding back a reply costs, in messages. */
const PAUSE_COST = 2;

export function planCoverage({ nodes, pauses, settles }: PlanCase): Coverage {
  const expected = outcomes(nodes);
  const statuses = new Map(expected.map(({ step, status }) => [step.id, status]));
  const running = thatRun(expected);
  const holds = pauses || settles;
  const cost = 1 + running.length + (holds ? PAUSE_COST : 0);
  if (nodes.length > LARGEST_DESCRIBED) return { situations: shapeSituations(nodes), cost };
  return {
    situations: [
      ...shapeSituations(nodes),
      ...expected.flatMap((outcome, place) => statusSituations(outcome, statuses, expected[place - 1])),
      ...running.flatMap(valueSituations),
      `${roughly(running.filter(({ status }) => status === "error").length)} errors`,
      `${roughly(running.length - new Set(running.map(({ step }) => step.tool)).size)} calls of a tool called before`,
      ...(holds ? [`a reply held back among ${roughly(running.length)} calls`] : []),
    ],
    cost,
  };
}

function statusSituations(
  { step, status }: Outcome,
  statuses: Map<string, string>,
  previous: Outcome | undefined,
): string[] {
  const ends = [step.depends_on[0], step.depends_on.at(-1)].map((id) => id && statuses.get(id));
  const all = [...new Set(step.depends_on.map((id) => statuses.get(id)))].sort();
  return [
    `${status} with dependencies that are ${all}, the first and last being ${ends}`,
    `${status} straight after ${previous?.status ?? "the start"}`,
  ];
}

function valueSituations({ step, references }: Outcome): string[] {
  const ofArguments = Object.entries(step.arguments).map(([name, value]) => {
    const source = references.get(name);
    if (!source) return `a literal like ${pattern(value)}`;
    return step.depends_on.includes(source.id)
      ? `a reference to an output like ${pattern(source.output)}`
      : "a reference to an earlier step";
  });
  return [
    `an output like ${pattern(step.output)}`,
    `${roughly(references.size)} references to ${roughly(new Set(references.values()).size)} steps`,
    ...ofArguments,
  ];
}

/** How a value begins, with each run of like characters as one, so that `out1` and `out23` are one situation. */
function pattern(value: Json): string {
  return JSON.stringify(value)
    .slice(0, 12)
    .replace(/[a-z]+/g, "a")
    .replace(/[A-Z]+/g, "A")
    .replace(/[1-9]\d*/g, "1")
    .slice(0, 6);
}
