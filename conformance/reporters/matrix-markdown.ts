import { markdownTable } from "markdown-table";
import { findingsMarkdown } from "./markdown.js";
import { code, nameCell, prose } from "./markdown-text.js";
import { anchorIn, type Cell, legend, type Matrix, OUTCOMES, type Table } from "./matrix.js";
import { VERDICT_MARKS, verdictWords } from "./summary.js";

/** The tables, and then each implementation's summary and counterexamples, which the cells link to. */
export function matrixMarkdown({ headline, sections, columns }: Matrix): string {
  const blocks = [
    `## dagcheck: ${headline}`,
    `${legend()}. The mark of a failure leads to its counterexample.`,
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

export function tableMarkdown(
  { profile, columns, rows }: Table,
  cell: (cell: Cell) => string = linkedMark,
): string {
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
