import type { Report } from "../../conformance/core/report.js";
import type { Limits } from "../../conformance/protocol/limits.js";
import type { Checked, Finding, Subject } from "./subject.js";

function failedIn({ requirements }: Report): string[] {
  return requirements.filter(({ status }) => status === "failed").map(({ id }) => id);
}

/** Each finding once, though several subjects may have it. */
export function findingsOf(subjects: Subject[]): Finding[] {
  return [...new Set(subjects.flatMap(({ findings }) => findings))];
}

/** The requirements that failed through a finding, in any subject that has it. */
export function failuresThrough(finding: Finding, checked: Checked[]): string[] {
  const failed = checked
    .filter(({ findings }) => findings.includes(finding))
    .flatMap(({ report }) => failedIn(report));
  return finding.requirements.filter((id) => failed.includes(id));
}

function termsOf(profiles: Record<string, string[]>, { workers, avoid = [] }: Limits = {}): string[] {
  const limits = [...avoid.map((name) => `avoid ${name}`), ...(workers ? [`workers ${workers}`] : [])];
  return [...Object.values(profiles).flat(), ...limits];
}

/** What the probe would add to an adapter's claims and limits, as in `+eager`, and what it would take away. */
export function probeChanges({ report, proposal }: Checked): string[] | undefined {
  if (!proposal) return undefined;
  const own = termsOf(report.implementation.profiles, report.limits);
  const proposed = termsOf(proposal.profiles, proposal.limits);
  return [
    ...proposed.filter((term) => !own.includes(term)).map((term) => `+${term}`),
    ...own.filter((term) => !proposed.includes(term)).map((term) => `-${term}`),
  ];
}

/** Where the reports and the findings differ: each failure needs a finding, and each finding a failure. */
export function disagreements(checked: Checked[]): string[] {
  return [
    ...checked.flatMap(({ id, findings, report }) => {
      const explained = findings.flatMap(({ requirements }) => requirements);
      const unexplained = failedIn(report).filter((failed) => !explained.includes(failed));
      return [
        ...report.problems.map((problem) => `${id}: ${problem}`),
        ...unexplained.map((failed) => `${id} fails ${failed}, which no finding explains`),
      ];
    }),
    ...findingsOf(checked)
      .filter((finding) => !finding.rare && failuresThrough(finding, checked).length === 0)
      .map(({ title }) => `no failure shows that ${title}`),
  ];
}
