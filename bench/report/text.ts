import Grid from "cli-table3";
import { NO_BORDERS } from "../../text/no-borders.js";
import { visible } from "../../text/visible.js";
import type { Comparison } from "../results/compare.js";
import type { Results } from "../results/results.js";
import { answerOf, MARKS } from "./answer.js";
import { count, figure } from "./numbers.js";
import { detailsOf, methodOf, sideBySide, type Table } from "./table.js";

/** Each run's answer, and then one run's details or several runs side by side. */
export function resultsText(all: Results[]): string {
  const answers = all.flatMap((results) => [
    results.subjects[0].name,
    ...answerOf(results).flatMap(({ verdict, sentence, where }) => [
      `${MARKS[verdict]} ${sentence}`,
      `    on ${where}`,
    ]),
    "",
  ]);
  const table = all.length === 1 ? aligned(detailsOf(all[0] as Results), 2) : aligned(sideBySide(all));
  return text([...answers, ...table, "", ...methodOf(all)]);
}

export function comparisonText(file: string, comparisons: Comparison[]): string {
  const rows = comparisons.map(({ workload, outcome, change, remark = "" }) => [
    workload,
    (change ? `${figure(change.factor)}× the time at ${count(change.size)}` : remark) +
      (outcome === "regressed" ? ": REGRESSION" : ""),
  ]);
  const compared = comparisons.filter(({ outcome }) => outcome !== "not compared");
  const regressed = compared.filter(({ outcome }) => outcome === "regressed").map(({ workload }) => workload);
  const tally = `${compared.length} of ${comparisons.length} workloads compared`;
  const verdict = regressed.length > 0 ? `✗ slower on ${regressed.join(", ")}` : "✓ no regression";
  return text([
    "",
    `compared with ${file}`,
    ...aligned(rows),
    compared.length > 0 ? `${verdict}; ${tally}` : tally,
  ]);
}

function text(lines: string[]): string {
  return lines.map((line) => `${visible(line)}\n`).join("");
}

/** Indented lines, with the columns from `firstFigure` on aligned to the right. */
function aligned(rows: Table, firstFigure = Infinity): string[] {
  const style = { head: [], border: [], "padding-left": 2, "padding-right": 0 };
  const colAligns = (rows[0] ?? []).map((_, column) => (column < firstFigure ? "left" : "right"));
  const grid = new Grid({ chars: NO_BORDERS, style, colAligns });
  grid.push(...rows.map((row) => row.map(visible)));
  return grid
    .toString()
    .split("\n")
    .map((line) => line.trimEnd());
}
