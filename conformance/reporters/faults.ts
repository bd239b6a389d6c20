import { sameJson } from "../core/compare.js";
import type { Counterexample, Report, RequirementResult } from "../core/report.js";
import { HARMS } from "../core/requirement.js";

export type Failure = RequirementResult & { counterexample: Counterexample };

/** Failures that appear to have one cause. */
export interface Fault {
  /** The one that the others come down to. */
  lead: Failure;
  folded: Failure[];
}

/** A report's failures by fault, the worst first. A new failure is never folded under a known one. */
export function faultsOf({ requirements }: Report): Fault[] {
  const failures = requirements.filter((row): row is Failure => row.counterexample !== undefined);
  failures.sort(worstFirst);
  const leads = new Map(failures.map((failure) => [failure, failure]));
  // Of two that come down to each other, the worse one leads.
  for (const failure of failures.toReversed()) {
    const cause = failures.find((other) => other.status === failure.status && comesDownTo(failure, other));
    if (!cause) continue;
    const [own, lead] = [leads.get(failure), leads.get(cause) as Failure];
    for (const each of failures) if (leads.get(each) === own) leads.set(each, lead);
  }
  return failures
    .filter((failure) => leads.get(failure) === failure)
    .map((lead) => ({ lead, folded: failures.filter((each) => each !== lead && leads.get(each) === lead) }));
}

/** New failures, lone time-outs and then known failures; each by harm, steady ones first, and then by size. */
function worstFirst(a: Failure, b: Failure): number {
  const keys: ((failure: Failure) => number)[] = [
    ({ status }) => ["failed", "unjudged", "known"].indexOf(status),
    ({ harm = "work" }) => HARMS.indexOf(harm),
    ({ counterexample }) => Number(counterexample.flaky === true),
    ({ counterexample }) => counterexample.size,
  ];
  return keys.map((key) => key(a) - key(b)).find(Boolean) ?? 0;
}

/** A report of version 1 has no `sameFaultAs`. There, a case may be the same as another's, or break its rule alike. */
function comesDownTo(failure: Failure, other: Failure): boolean {
  const [own, others] = [failure.counterexample, other.counterexample];
  if (own.sameFaultAs !== undefined) return own.sameFaultAs === other.id;
  if (other === failure || others.size > own.size || own.shrinkingCutShort) return false;
  const alike = own.expected === others.expected && own.actual === others.actual;
  const broken = [other.id, ...(others.alsoBreaks ?? [])];
  return (
    sameJson(own.case, others.case) || (alike && (own.alsoBreaks ?? []).some((id) => broken.includes(id)))
  );
}
