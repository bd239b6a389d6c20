import type { Json } from "../protocol/messages.js";
import { type Court, type Trial, timedOut } from "./court.js";
import type { Finding } from "./examine.js";
import type { Counterexample } from "./report.js";
import type { Mismatch } from "./requirement.js";
import { shrink } from "./shrink.js";

const MAX_SHOWN = 80;
const ERRATIC =
  "It did not recur in a fresh process, so it depends on timing or on what earlier cases left behind.";

/** The command that repeats a run of these requirements. */
export type Again = (ids: string[]) => string;

/** Shrinks a finding and puts it in words. It is `erratic` if the adapter broke down once, and then did not. */
export async function refine(
  court: Court,
  finding: Finding,
  again: Again,
): Promise<{ counterexample: Counterexample; erratic: boolean }> {
  const { requirement } = finding;
  const recurs = async (trial: Trial): Promise<boolean> => {
    if (timedOut(trial)) return true;
    await court.rig.restart();
    return (await court.try(requirement, trial.specimen)).broken.size > 0;
  };
  const erratic = finding.trial.trace.breakdown !== undefined && !(await recurs(finding.trial));
  const trial = erratic ? finding.trial : await shrink(court, requirement, finding.trial);
  const steady = !erratic && (await recurs(trial));
  return { counterexample: present({ ...finding, trial }, again, steady ? undefined : ERRATIC), erratic };
}

export function present(finding: Finding, again: Again, caveat?: string): Counterexample {
  const { requirement, foundBy, trial } = finding;
  const { kind, data } = trial.specimen;
  const { subject, expected, actual, hint } = trial.broken.get(requirement) as Mismatch;
  const { size, lines, nodes, timeline } = kind.exhibit(trial.trace);
  const omitted = lines.length - MAX_SHOWN;
  return {
    size,
    subject,
    expected,
    actual,
    lines: omitted > 1 ? lines.toSpliced(MAX_SHOWN / 2, omitted, `… ${omitted} more lines`) : lines,
    nodes: nodes.length > MAX_SHOWN ? [] : nodes,
    timeline: timeline?.slice(-2 * MAX_SHOWN),
    hint: [hint, caveat].filter(Boolean).join(" ") || undefined,
    stderr: trial.trace.breakdown?.stderr.trimEnd() || undefined,
    foundBy: foundBy.id,
    again: finding.again ?? again([...new Set([requirement.id, foundBy.id])]),
    case: { kind: kind.name, data: data as Json },
  };
}
