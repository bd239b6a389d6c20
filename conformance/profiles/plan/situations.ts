import { ancestorsIn } from "../../../src/model/order.js";
import { parsed } from "../../../src/model/plan.js";
import type { Coverage } from "../../core/case-kind.js";
import { sameJson } from "../../core/compare.js";
import type { Json } from "../../protocol/messages.js";
import { LARGEST_DESCRIBED, roughly, shapeSituations } from "../nodes/situations.js";
import { type Outcome, outcomes, thatRun } from "./outcomes.js";
import type { PlanCase, ScriptedStep } from "./plan-case.js";

/** In requests. */
const COST = { call: 0.1, pauses: 1 };

/** The kinds of output that the rules tell apart. One output may be of several. */
export const OUTPUTS = {
  "an error": (text) => text.startsWith("error: "),
  "an error with no space after its colon": (text) => /^error:(?! )/.test(text),
  "`error` with no colon": (text) => /^error(?!:)/.test(text),
  "`error:` in another case": (text) => /^E(rror|RROR):/.test(text),
  "`error:` after other text": (text) => text.indexOf("error:") > 0 && !text.startsWith("error:"),
  "padded with spaces": (text) => text !== text.trim(),
  "a JSON number": (_, value) => typeof value === "number",
  "a JSON string": (text, value) => typeof value === "string" && value !== text,
  "a JSON array or object": (_, value) => typeof value === "object" && value !== null,
  "zero, false, null or empty": (_, value) => !value,
  "digits that are not JSON": (text) => /^0\d+$/.test(text),
  "plain text": (text, value) => /^[a-z]/.test(text) && value === text,
} satisfies Record<string, (text: string, value: Json) => boolean>;

export function planCoverage({ nodes, pauses, settles }: PlanCase): Coverage {
  const expected = outcomes(nodes);
  const running = thatRun(expected);
  const cost = 1 + COST.call * running.length + (pauses || settles ? COST.pauses : 0);
  const situations = new Set(shapeSituations(nodes));
  const add = (more: Iterable<string>): void => {
    for (const situation of more) situations.add(situation);
  };
  add(statusSituations(expected));
  if (nodes.length > LARGEST_DESCRIBED) return { situations: [...situations], cost };

  const ancestors = ancestorsIn(nodes);
  for (const [place, outcome] of running.entries()) {
    const { step } = outcome;
    const before = running.slice(0, place);
    add(kindsOf(step.output).map((kind) => `an output that is ${kind}`));
    add(argumentSituations(outcome, before, ancestors(step.id)));
    for (const earlier of before.filter((other) => other.step.tool === step.tool)) {
      const call = sameJson(earlier.arguments, outcome.arguments)
        ? "the same call"
        : "another call of one tool";
      situations.add(`${call} after it gave ${earlier.status}`);
    }
    if (!running[place + 1] || running[place + 1]?.step.depends_on.includes(step.id)) continue;
    if (settles && place === 0) situations.add("a long call while another step is ready");
    if (pauses && step.depends_on.length > 0)
      situations.add("a dependent's call while another step is ready");
  }
  return { situations: [...situations], cost };
}

function* statusSituations(expected: Outcome[]): Generator<string> {
  const statuses = new Map(expected.map(({ step, status }) => [step.id, status]));
  const counts = { ok: 0, error: 0, skipped: 0 };
  for (const { step, status } of expected) {
    const above = [...new Set(step.depends_on)].map((id) => statuses.get(id));
    yield `a step whose status is ${status}`;
    if (above.length === 1) yield `a step whose one dependency is ${above[0]}`;
    if (above.length > 1) yield `a step whose first dependency is ${above[0]} and last ${above.at(-1)}`;
    if (status !== "skipped" && counts.error > 0) yield "a call after a failure";
    if (status !== "skipped" && counts.skipped > 0) yield "a call after a skip";
    yield `${roughly(++counts[status])} steps that are ${status}`;
  }
}

function* argumentSituations(
  { step, references }: Outcome,
  before: Outcome[],
  ancestors: string[],
): Generator<string> {
  const ok = before.filter(({ status }) => status === "ok").map((other) => `$${other.step.id}`);
  const direct = [...references.values()].filter(({ id }) => step.depends_on.includes(id));
  if (new Set(direct).size > 1) yield "references to two dependencies";
  if (new Set(direct).size < direct.length) yield "two references to one dependency";
  for (const [name, value] of Object.entries(step.arguments)) {
    const source = references.get(name);
    if (!source) {
      const text = JSON.stringify(value);
      yield `a literal like ${pattern(value)}`;
      if (ok.some((reference) => text.includes(reference)))
        yield `a reference inside ${typeof value === "string" ? "a text" : "an array or object"}`;
      else if (text.startsWith('"$')) yield "a dollar sign that names no step";
      else if (!text.includes("$")) yield "a literal with no dollar sign";
    } else if (direct.includes(source)) yield* readSituations(source, ok);
    else
      yield `a reference to ${ancestors.includes(source.id) ? "an indirect dependency" : "an unrelated step"}`;
  }
}

function* readSituations({ output }: ScriptedStep, ok: string[]): Generator<string> {
  for (const kind of kindsOf(output)) yield `a reference to an output that is ${kind}`;
  if (ok.includes(output)) yield "a reference to an output that spells a reference";
  else if (ok.some((reference) => output.includes(`"${reference}"`)))
    yield "a reference to JSON that holds a reference";
}

function kindsOf(output: string): string[] {
  const value = parsed(output);
  const kinds = Object.entries(OUTPUTS).filter(([, holds]) => holds(output, value));
  return [...kinds.map(([kind]) => kind), `like ${pattern(output)}`];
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
