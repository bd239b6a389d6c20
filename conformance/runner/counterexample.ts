import type { Counterexample } from "../core/report.js";
import type { Json } from "../protocol/messages.js";
import type { Finding } from "./finding.js";
import { limitHint } from "./hints.js";

const MAX_SHOWN = 80;

/** The command that repeats a run of these requirements. */
export type Again = (ids: string[]) => string;

/** Folds a run of equal lines, as in the trace of a stack overflow. */
function folded(text: string): string {
  return text.replace(
    /^(.*\n)\1{2,}/gm,
    (run, line: string) => `${line}(${run.length / line.length - 1} more of the same)\n`,
  );
}

export function counterexampleOf(finding: Finding, again: Again): Counterexample {
  const { requirement, foundBy, trial, needs, saved, rate, shrunk, confirmed, worse, sameFaultAs } = finding;
  const { kind, data } = trial.testCase;
  const { subject, expected, actual, hint } = trial.trace.mismatch;
  const { size, lines, nodes, timeline } = kind.exhibit(trial.trace);
  const omitted = lines.length - MAX_SHOWN;
  const sameAs = sameFaultAs?.requirement.id;
  return {
    size,
    subject,
    expected,
    actual,
    lines: omitted > 1 ? lines.toSpliced(MAX_SHOWN / 2, omitted, `… ${omitted} more lines`) : lines,
    nodes: nodes.length > MAX_SHOWN ? [] : nodes,
    timeline: timeline?.slice(-2 * MAX_SHOWN),
    hint: [hint, limitHint(needs, size), worse].filter(Boolean).join(" ") || undefined,
    stderr: folded(trial.log).trimEnd() || undefined,
    flaky: rate && true,
    shrinkingCutShort: (confirmed && !shrunk) || undefined,
    sameFaultAs: sameAs === requirement.id ? undefined : sameAs,
    foundBy: foundBy.id,
    again: saved?.again ?? again([...new Set([requirement.id, foundBy.id])]),
    case: { kind: kind.name, data: data as Json },
  };
}
