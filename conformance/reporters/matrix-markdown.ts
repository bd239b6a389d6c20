import { markdownTable } from "markdown-table";
import { faultsOf } from "./faults.js";
import { findingsMarkdown } from "./markdown.js";
import { code, nameCell, prose } from "./markdown-text.js";
import {
  anchorIn,
  type Cell,
  type Column,
  legend,
  type Matrix,
  OUTCOMES,
  type Table,
  TOTALLED,
  totalsOf,
} from "./matrix.js";
import { standing } from "./row-text.js";
import { VERDICT_MARKS, verdictWords } from "./summary.js";

/** The verdicts, the tables, and then each implementation's summary and counterexamples, which the cells link to. */
export function matrixMarkdown({ headline, sections, columns }: Matrix): string {
  const blocks = [
    `## dagcheck: ${headline}`,
    markdownTable([["Implementation", "Verdict", ...TOTALLED, "Failures"], ...columns.map(verdictRow)], {
      align: ["l", "l", ...TOTALLED.map(() => "r"), "l"],
      alignDelimiters: false,
    }),
    `${legend()}. A requirement differs if one passes it and another fails it. The mark of a failure leads to its counterexample.`,
    ...sections.flatMap(({ title, tables }) => [
      `### ${title}`,
      ...tables.map((table) => tableMarkdown(table)),
    ]),
    ...columns.flatMap((column) => {
      return [
        `## ${VERDICT_MARKS[column.report.verdict]} ${code(column.label)} ${verdictWords(column.report)}`,
        ...findingsMarkdown(column.report, (failure) => anchorIn(column, failure)),
      ];
    }),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function verdictRow(column: Column): string[] {
  const { label, report } = column;
  const failures = faultsOf(report).map(
    ({ lead, folded }) =>
      `[${nameCell(lead.id)}](#${anchorIn(column, lead)})${standing(lead)}${folded.length > 0 ? ` and ${folded.length} more` : ""}`,
  );
  const verdict = `${VERDICT_MARKS[report.verdict]} ${verdictWords(report)}`;
  return [nameCell(label), verdict, ...totalsOf(column).map(String), failures.join(", ")];
}

function tableMarkdown({ profile, columns, rows }: Table, cell: (cell: Cell) => string = linkedMark): string {
  return markdownTable(
    [
      [prose(profile), ...columns.map(({ label }) => nameCell(label))],
      ...rows.map(({ id, cells }) => [nameCell(id), ...cells.map((one) => cell(one))]),
    ],
    { align: ["l", ...columns.map(() => "c")], alignDelimiters: false },
  );
}

function linkedMark({ column, outcome, result }: Cell): string {
  const { mark } = OUTCOMES[outcome];
  return result?.counterexample ? `[${mark}](#${anchorIn(column, result)})` : mark;
}
