import type { Command } from "commander";
import { type ReportOptions, withReports } from "./options.js";

export function registerMerge(program: Command): void {
  const merge = program
    .command("merge")
    .description("join the JSON reports of a sharded check into one")
    .argument("<reports...>", "one --json file for each shard");
  withReports(merge)
    .addHelpText(
      "after",
      `
Examples:
  dagcheck check --seed 7 --shard 1/2 --json 1.json -- python3 adapter.py
  dagcheck check --seed 7 --shard 2/2 --json 2.json -- python3 adapter.py
  dagcheck merge 1.json 2.json --html report.html

Exits 0 if the whole passed, 1 if it failed, and 2 if it is inconclusive, or a shard is missing or
from another run.`,
    )
    .action(run);
}

async function run(paths: string[], flags: ReportOptions): Promise<void> {
  const { outputsOf } = await import("./outputs.js");
  const { readReports } = await import("../conformance/stored/read-reports.js");
  const { merge } = await import("../conformance/stored/merge.js");

  // In `merge --json shard-*.json`, the first shard is named as the output.
  const { terminal, publish } = outputsOf(flags, paths, "merged");
  const report = merge(await readReports(paths));
  terminal.heading(report.implementation, report.seed);
  terminal.rows(report.requirements);
  await publish(report);
}
