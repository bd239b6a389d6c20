import type { Command } from "commander";
import { UsageError } from "../text/usage-error.js";
import { type ReportOptions, withReports } from "./options.js";

interface Flags extends ReportOptions {
  badge?: string;
  all?: boolean;
}

export function registerReport(program: Command): void {
  const report = program
    .command("report")
    .description("show a saved report in any format, or compare several")
    .argument("<reports...>", "files that --json of check or bench wrote");
  withReports(report)
    .option("--badge <file>", "write an SVG badge for a README")
    .option("--all", "print every counterexample, also known ones and those that repeat a fault")
    .addHelpText(
      "after",
      `
Examples:
  dagcheck report report.json --all                   print it, with every counterexample
  dagcheck report report.json --badge dagcheck.svg
  dagcheck report old.json new.json --html diff.html  requirements by implementation, differences first

Exits 0 whatever the reports say, and 2 if a file cannot be read or written.`,
    )
    .action(run);
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const { outputsOf } = await import("./outputs.js");
  const { readReports } = await import("../conformance/stored/read-reports.js");

  // In `report --json old.json new.json`, a report to compare is named as the output.
  const { terminal, write } = outputsOf(flags, paths, "matrix");
  const { reportBench } = await import("./bench-report.js");
  if (await reportBench(paths, flags, write)) return;
  const saved = await readReports(paths);
  const [first, second] = saved;
  if (second && flags.badge !== undefined) throw new UsageError("--badge needs exactly one report");

  if (second) {
    const { matrixOf } = await import("../conformance/reporters/matrix.js");
    const { printMatrix } = await import("../conformance/reporters/matrix-terminal.js");
    const { dagcheckWords, shellLine } = await import("./command-line.js");
    const { MATRIX_WRITERS } = await import("./report-writers.js");
    const matrix = matrixOf(saved);
    printMatrix(terminal, matrix, (path) => shellLine([...dagcheckWords(), "report", "--all", path]));
    await write(MATRIX_WRITERS, matrix);
  } else if (first) {
    const { REPORT_WRITERS } = await import("./report-writers.js");
    const { report } = first;
    terminal.heading(report.implementation, report.seed);
    terminal.rows(report.requirements);
    terminal.verdict(report, { all: flags.all });
    await write(REPORT_WRITERS, report);
  }
}
