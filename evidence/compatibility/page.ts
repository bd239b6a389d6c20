import { markdownTable } from "markdown-table";
import { limitsText, nameOf } from "../../conformance/reporters/summary.js";
import { failuresThrough, findingsOf, probeChanges } from "./disagreements.js";
import { LIBRARIES } from "./libraries.js";
import { SEED } from "./record.js";
import { REPRODUCTIONS } from "./reproduce.js";
import type { Checked, Finding, Subject } from "./subject.js";
import { APPLICATIONS } from "./subjects.js";

/** The text of docs/compatibility.md, from the recorded reports. */
export function page(checked: Checked[]): string {
  const among = (subjects: Subject[]): Checked[] =>
    checked.filter((one) => subjects.some(({ id }) => id === one.id));
  const rows = checked.map(row);
  return `# What dagcheck finds in real systems

Each finding links to a script that shows it without dagcheck. A _defect_ breaks the system's own docs; a limit or a
difference does not. The [full table](compatibility-table.md) has every requirement and counterexample.

## Defects in runners and trackers

${entries(among(APPLICATIONS), "defect")}

## Defects in libraries

${entries(among(LIBRARIES), "defect")}

## Limits

${entries(checked, "limit")}

## Differences

${entries(checked, "difference")}

## What was checked

Each adapter only translates, and claims what the system's docs promise. The libraries are also tried on \`scale\`. The
seed is ${SEED}. Runners and trackers had a \`--budget\`, on two cores that other work kept busy.

${markdownTable([["System", "Verdict", "Cases", "Seconds", "Limits and notes"], ...rows], { alignDelimiters: false })}

## What \`dagcheck probe\` proposes

${checked.filter(({ proposal }) => proposal).length} of these adapters were probed with their own claims and limits hidden. The probe found them again, with these changes:

${probeEntries(checked)}

An added claim held in the probe's few runs, but the system's docs do not promise it. An added limit would hide a finding
above, and the probe warns of that. The shell bridge hides ids from its tool, so a probe sees no need for \`odd-ids\`.

## Running it again

To remake this page, run \`npm run compatibility\` in a clone, on Debian, as root and with \`micromamba\`. Add
\`-- langgraph\` to check one system. It installs all but ABI-Core, which keeps its recorded report unless \`python3\` can
import it.
`;
}

function entries(checked: Checked[], kind: Finding["kind"]): string {
  return findingsOf(checked)
    .filter((finding) => finding.kind === kind)
    .map((finding) => entry(finding, finding.rare ? finding.requirements : failuresThrough(finding, checked)))
    .join("\n");
}

function entry({ title, explanation, docs, reproduction }: Finding, failures: string[]): string {
  const ids = failures.map((id) => `\`${id}\``).join(", ");
  const promise = docs ? ` From ${sourceLink(docs.source)}: “${docs.quote}”` : "";
  return `- **[${title}](../${REPRODUCTIONS}/${reproduction})** (${ids}). ${explanation}${promise}`;
}

function sourceLink(source: string): string {
  return URL.canParse(source) ? `[its docs](${source})` : source;
}

function row(checked: Checked): string[] {
  const { report, note } = checked;
  const limits = limitsText(report);
  return [
    nameOf(report),
    report.verdict,
    `${report.cases?.toLocaleString("en") ?? ""}`,
    `${Math.round(report.ms / 1000)}`,
    [limits && `Limits: ${limits}.`, note].filter(Boolean).join(" "),
  ];
}

/** A line for each way in which the probe differs, with the systems for which it does. */
function probeEntries(checked: Checked[]): string {
  const names = new Map<string, string[]>();
  for (const one of checked)
    for (const change of probeChanges(one) ?? [])
      names.set(change, [...(names.get(change) ?? []), one.report.implementation.name]);
  return [...names]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([change, systems]) => `- \`${change}\`: ${systems.join(", ")}`)
    .join("\n");
}
