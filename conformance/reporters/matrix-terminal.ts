import CliTable from "cli-table3";
import { NO_BORDERS } from "../../text/no-borders.js";
import { visible } from "../../text/visible.js";
import { faultsOf } from "./faults.js";
import { type Column, legend, type Matrix, OUTCOMES, type Table } from "./matrix.js";
import { difference, STATUS_MARKS } from "./row-text.js";
import { limitsText, summaryOf, VERDICT_MARKS, verdictWords, whatIsMissing } from "./summary.js";
import type { Terminal } from "./terminal.js";

/** Each implementation's verdict and faults, and then the tables. `inFull` gives the command that shows one report. */
export function printMatrix(terminal: Terminal, matrix: Matrix, inFull: (path: string) => string): void {
  for (const column of matrix.columns) printFindings(terminal, column, inFull(column.path));
  terminal.line(`${matrix.headline} (${legend()})`);
  for (const { title, tables } of matrix.sections) {
    terminal.line();
    terminal.line(title);
    for (const table of tables) {
      terminal.line();
      for (const line of tableLines(table, terminal.width)) terminal.line(line);
    }
  }
}

/** Where the names do not fit, the columns have numbers, and a key above them. */
function tableLines(table: Table, width: number): string[] {
  const named = laidOut(table, ({ label }) => label);
  if (named.every((line) => line.length < width)) return named;
  const key = table.columns.map(({ number, label }) => `${number}: ${label}`);
  return [...key, ...laidOut(table, ({ number }) => `${number}`)];
}

function laidOut({ profile, columns, rows }: Table, heading: (column: Column) => string): string[] {
  const table = new CliTable({
    chars: NO_BORDERS,
    style: { head: [], border: [], "padding-left": 0, "padding-right": 2 },
    head: [profile, ...columns.map(heading)].map(visible),
  });
  for (const { id, cells } of rows)
    table.push([visible(id), ...cells.map(({ outcome }) => OUTCOMES[outcome].mark)]);
  return table
    .toString()
    .split("\n")
    .map((line) => line.trimEnd());
}

function printFindings(terminal: Terminal, { label, report }: Column, inFull: string): void {
  const faults = faultsOf(report);
  terminal.line(
    `${VERDICT_MARKS[report.verdict]} ${label} ${verdictWords(report)}: ${summaryOf(report)}`,
    report.verdict,
  );
  for (const sentence of whatIsMissing(report)) terminal.line(`  ${sentence}`);
  if (limitsText(report)) terminal.line(`  limits: ${limitsText(report)}`);
  for (const problem of report.problems) terminal.line(`  ${STATUS_MARKS.failed} ${problem}`);
  for (const { lead, folded } of faults) {
    terminal.line(`  ${STATUS_MARKS[lead.status]} ${lead.id}   ${difference(lead.counterexample)}`);
    if (folded.length > 0)
      terminal.line(`    probably the same fault: ${folded.map(({ id }) => id).join(", ")}`);
  }
  if (faults.length > 0) terminal.line(`  counterexamples: ${inFull}`);
  terminal.line();
}
