import { writeFileSync } from "node:fs";
import { markdownTable } from "markdown-table";
import { resultsText } from "../../bench/report/text.js";
import type { Results } from "../../bench/results/results.js";
import { type BenchOptions, runBench } from "../../bench/run-bench.js";
import { packageFile } from "../../bench/subjects/package-file.js";
import type { Markup } from "../../text/markup.js";

export interface FigureOptions {
  /** Charts are written too. */
  write: boolean;
  /** Small sizes and short budgets, to try the command. */
  small: boolean;
  /** The programs of the Node versions to compare. */
  node: string[];
}

/** A Markdown table whose first row is its heading, and whose first column is text. */
export function table(rows: string[][]): string {
  const align = rows[0]?.map((_, column) => (column === 0 ? "" : "r"));
  return markdownTable(rows, { align, alignDelimiters: false });
}

/** Runs the benchmark, with its own report on stderr. Throws if a subject gives a wrong answer. */
export async function bench(options: Omit<BenchOptions, "seed">): Promise<Results> {
  const results = await runBench({ ...options, seed: 1 });
  await Promise.all(options.subjects.map((subject) => subject.stop()));
  process.stderr.write(resultsText([results]));
  const wrong = results.workloads.find(({ series }) => series.some(({ verdict }) => verdict === "wrong"));
  if (wrong) throw new Error(`a subject gave a wrong answer on ${wrong.name}`);
  return results;
}

export function writeChart(name: string, { source }: Markup): void {
  writeFileSync(packageFile(`docs/charts/${name}.svg`), source);
}
