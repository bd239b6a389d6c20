import type { Command } from "commander";
import { UsageError } from "../text/usage-error.js";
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

Exits 0 if nothing failed, 1 if something did, 2 if a shard is missing, interrupted or from
another run, or if nothing was judged.`,
    )
    .action(run);
}

async function run(paths: string[], flags: ReportOptions): Promise<void> {
  const { outputsOf } = await import("./outputs.js");
  const { succeeded } = await import("../conformance/core/report.js");
  const { readReports } = await import("../conformance/stored/read-reports.js");
  const { merge } = await import("../conformance/stored/merge.js");

  // In `merge --json shard-*.json`, the first shard is named as the output.
  const { terminal, publish } = outputsOf(flags, paths, "merged");
  const shards = await readReports(paths);
  const report = merge(shards);
  terminal.heading(report.implementation, report.seed);
  terminal.rows(report.requirements);
  await publish(report);

  if (!succeeded(report)) return;
  const interrupted = shards.find((shard) => shard.report.incomplete === "interrupted");
  if (interrupted)
    throw new UsageError(`${interrupted.path} is from a run that was interrupted; run that shard again`);
}
