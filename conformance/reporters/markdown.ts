import { markdownTable } from "markdown-table";
import type { Report, RequirementResult } from "../core/report.js";
import { type Failure, type Fault, faultsOf } from "./faults.js";
import { code, details, fenced, nameCell, prose } from "./markdown-text.js";
import { counterexampleLines, remarks, STATUS_MARKS, specPage, standing } from "./row-text.js";
import {
  claimedPart,
  limitsText,
  nameOf,
  runFacts,
  summaryOf,
  VERDICT_MARKS,
  verdictWords,
  whatIsMissing,
} from "./summary.js";

/** A summary for a CI page, in GitHub's Markdown: the verdict, each fault, then the requirements of the claimed profiles. */
export function markdown(report: Report): string {
  const table = markdownTable(
    [["Result", "Requirement", "Says", "Cases", "Notes"], ...claimedPart(report).requirements.map(row)],
    { align: ["l", "l", "l", "r", "l"], alignDelimiters: false },
  );
  const blocks = [
    `## ${VERDICT_MARKS[report.verdict]} dagcheck: ${code(nameOf(report))} ${verdictWords(report)}`,
    ...findingsMarkdown(report),
    ...details("Every requirement", [table]),
  ];
  return `${blocks.join("\n\n")}\n`;
}

/** Blocks for the summary, the problems and the faults. `anchorOf` names the failures that a link leads to. */
export function findingsMarkdown(report: Report, anchorOf?: (failure: Failure) => string): string[] {
  const { problems } = report;
  const limits = limitsText(report);
  return [
    `**${prose(summaryOf(report))}** · ${runFacts(report).map(prose).join(" · ")}`,
    ...(limits ? [`Limits: ${limits}`] : []),
    ...whatIsMissing(report).map(prose),
    ...(problems.length > 0 ? ["### ✗ Problems with the run"] : []),
    ...problems.map((text) => fenced(text.split("\n"))),
    ...faultsOf(report).flatMap((fault) => faultBlocks(fault, anchorOf)),
  ];
}

function faultBlocks({ lead, folded }: Fault, anchorOf?: (failure: Failure) => string): string[] {
  // A link to a folded failure leads to its fault, since a host does not open `details` for a link.
  const anchors = anchorOf ? [lead, ...folded].map((failure) => `<a id="${anchorOf(failure)}"></a>`) : [];
  const others = folded.flatMap((failure) => [`**${code(failure.id)}**`, ...failureBlocks(failure)]);
  return [
    `### ${anchors.join("")}${STATUS_MARKS[lead.status]} ${code(lead.id)}${standing(lead)}`,
    ...failureBlocks(lead),
    ...(folded.length > 0
      ? [
          `Probably the same fault: ${folded.map(({ id }) => code(id)).join(", ")}`,
          ...details("Their counterexamples", others),
        ]
      : []),
  ];
}

function failureBlocks(failure: Failure): string[] {
  return [
    `${prose(failure.sentence)} (${prose(specPage(failure))})`,
    fenced(counterexampleLines(failure.counterexample)),
  ];
}

function row(requirement: RequirementResult): string[] {
  const { id, sentence, status, cases } = requirement;
  return [
    `${STATUS_MARKS[status]} ${status}`,
    nameCell(id),
    prose(sentence),
    status === "skipped" ? "" : cases.toLocaleString("en"),
    remarks(requirement).map(prose).join("; "),
  ];
}
