import { quote } from "../../../text/excerpt.js";
import type { Difference } from "../../core/case-kind.js";
import { own } from "../../core/compare.js";
import { type StepResult, stepResult } from "../../protocol/messages.js";

/** A step's entry in the `results` of a plan or a graph, if it has a well-formed one. */
export function entryOf(results: unknown, id: string): StepResult | undefined {
  const entry = own(results, id);
  return stepResult.safeParse(entry).success ? (entry as StepResult) : undefined;
}

export function noEntry(results: unknown, id: string): Difference {
  return {
    subject: `results[${quote(id)}]`,
    expected: "a status and an output",
    actual: quote(own(results, id)),
  };
}
