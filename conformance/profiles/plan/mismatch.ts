import { quote } from "../../../text/excerpt.js";
import type { Mismatch } from "../../core/case-kind.js";
import { differingKey, differs, notEachOnce, own, sameJson } from "../../core/compare.js";
import type { JsonObject } from "../../protocol/messages.js";
import { entryOf, noEntry } from "../nodes/results.js";
import type { Outcome } from "./outcomes.js";
import { isPlainOutput } from "./plan-case.js";
import type { ToolCall } from "./tools.js";

const NO_CALLS_HINT =
  "No tool call reached dagcheck. If it calls tools of its own, route them through tool.call in an adapter, or through a top-level dispatch(tool, arguments) under --module.";

export interface PlanAnswer {
  order: string[];
  results: JsonObject;
}

/**
 * The first way in which a run of a valid plan differs from the model. Order comes first, then the steps
 * as they run, since a wrong order or one wrong status is enough to make everything after it wrong too.
 */
export function firstMismatch(
  expected: Outcome[],
  calls: ToolCall[],
  answer: PlanAnswer,
): Mismatch | undefined {
  const extra = calls.find(({ step }) => !step);
  if (extra) {
    const allowed = expected.filter(({ step }) => step.tool === extra.tool).length;
    const made = calls.filter(({ tool }) => tool === extra.tool).length;
    return { aspect: "calls", ...differs(`calls of ${quote(extra.tool)}`, allowed, made) };
  }

  const callOf = new Map(calls.map((call) => [call.step, call]));
  const due = expected.filter(({ step }) => callOf.has(step)).map(({ step }) => step.id);
  const made = calls.map(({ step }) => step?.id);
  if (!sameJson(due, made)) return { aspect: "order", ...differs("order of tool calls", due, made) };

  const ids = expected.map(({ step }) => step.id);
  const incomplete = notEachOnce(ids, answer.order);
  if (incomplete) return { aspect: "report", ...incomplete };
  if (!sameJson(ids, answer.order)) return { aspect: "order", ...differs("order", ids, answer.order) };

  for (const outcome of expected) {
    const mismatch = ofStep(outcome, callOf.get(outcome.step), answer.results);
    if (mismatch?.aspect === "calls" && calls.length === 0) return { ...mismatch, hint: NO_CALLS_HINT };
    if (mismatch) return mismatch;
  }
  return undefined;
}

function ofStep(outcome: Outcome, call: ToolCall | undefined, results: JsonObject): Mismatch | undefined {
  const { step, status, output } = outcome;
  const subject = `step ${quote(step.id)}`;
  const entry = entryOf(results, step.id);
  if (status === "skipped" && call)
    return { aspect: "skip", subject, expected: "no tool call", actual: "one" };
  if (status !== "skipped" && !call) {
    // An error without a call is how most implementations turn down an argument.
    const [key] = entry?.status === "error" ? suspectArguments(outcome) : [];
    const cause = key === undefined ? { aspect: "calls" } : causeOf(outcome, key);
    return { ...cause, subject, expected: "a tool call", actual: `none, and the result ${quote(entry)}` };
  }

  const key = call && differingKey(outcome.arguments, call.arguments);
  if (call && key !== undefined) {
    const actual = own(call.arguments, key);
    return {
      ...causeOf(outcome, key, actual),
      ...differs(`argument ${quote(key)} of ${subject}`, own(outcome.arguments, key), actual),
    };
  }

  if (!entry) return { aspect: "report", ...noEntry(results, step.id) };
  if (entry.status !== status) {
    return {
      aspect: status === "skipped" ? "skip" : "status",
      subject,
      expected: status,
      actual: entry.status,
    };
  }
  if ((entry.output ?? null) === output) return undefined;
  return {
    aspect: status === "skipped" ? "skip" : "output",
    ...differs(`output of ${subject}`, output, entry.output),
  };
}

/** The arguments with a dollar sign, those first that an implementation is likeliest to turn down. */
function suspectArguments({ step, references }: Outcome): string[] {
  const dollars = Object.keys(step.arguments).filter((key) => quote(step.arguments[key]).includes("$"));
  const rank = (key: string): number => {
    const source = references.get(key);
    return !source ? 0 : step.depends_on.includes(source.id) ? 2 : 1;
  };
  return dollars.sort((a, b) => rank(a) - rank(b));
}

/** Which rule on arguments a wrong value breaks. `actual` is what the tool got, if anything. */
function causeOf(
  { step, references }: Outcome,
  key: string,
  actual?: unknown,
): Pick<Mismatch, "aspect" | "suspects"> {
  const source = references.get(key);
  if (!source) return { aspect: "literal" };
  const earlier = step.depends_on.includes(source.id) ? [] : ["earlier references"];
  if (actual === undefined || actual === step.arguments[key])
    return { aspect: "reference", suspects: earlier };
  const odd = source.output.includes("$") ? "dollar outputs" : "odd inputs";
  return { aspect: "value", suspects: isPlainOutput(source.output) ? earlier : [odd] };
}
