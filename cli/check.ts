import { type Command, InvalidArgumentError, Option } from "commander";
import { DEFAULT_RUNS, MAX_BUDGET, MAX_JOBS, THOROUGH_RUNS } from "../conformance/runner/defaults.js";
import { FORMAT_NAMES } from "../graphs/files/format-names.js";
import type { CheckFlags } from "./check-action.js";
import { list, wholeNumber, withAdapter, withReports } from "./options.js";

function shard(text: string): CheckFlags["shard"] {
  const [, index = 0, count = 0] = (/^(\d{1,4})\/(\d{1,4})$/.exec(text) ?? []).map(Number);
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError("Give i/n with i from 1 to n, such as 2/4.");
}

function seconds(text: string): number {
  const value = /^\d*\.?\d+$/.test(text) ? Number(text) : 0;
  if (value > 0 && value <= MAX_BUDGET) return value;
  throw new InvalidArgumentError(`Give a number of seconds above 0 and up to ${MAX_BUDGET}, such as 60.`);
}

export function registerCheck(program: Command): void {
  const check = program
    .command("check")
    .description("run the conformance suite on an adapter or a module")
    .usage("[options] [-- command...]")
    .option("--only <filters>", "requirement ids, profiles, profile:capability, or ids with *", list)
    .option("--skip <filters>", "leave these out, written as for --only", list)
    .option("--budget <seconds>", "end within this time, with the most telling cases run first", seconds)
    .option("--jobs <n>", "run this many processes of the adapter at once", wholeNumber(1, MAX_JOBS))
    .option("--runs <n>", `scale the number of generated cases (default: ${DEFAULT_RUNS})`, wholeNumber(1))
    .option(
      "--seed <n>",
      "fix the cases (default: the baseline's seed, or a random one)",
      wholeNumber(Number.MIN_SAFE_INTEGER),
    )
    .option("--thorough", `exhaust small cases up to 4 nodes, and set --runs to ${THOROUGH_RUNS}`)
    .option("--graph <file>", "also run cases on your own graph")
    .addOption(new Option("--format <name>", "the format of that graph").choices(FORMAT_NAMES))
    .option("--require <claims>", "fail unless these are claimed, as in tracker:retry", list)
    .option("--baseline <file>", "accept the failures that this file names")
    .option("--update-baseline", "write this run's failures and claims to the baseline")
    .option("--corpus <folder>", "run the cases saved here first, and save new counterexamples")
    .addOption(new Option("--no-thorough").hideHelp())
    .addOption(new Option("--no-update-baseline").hideHelp())
    .option("--shard <i/n>", "run one of n parts, to be joined by dagcheck merge", shard);
  withReports(withAdapter(check))
    .addHelpText(
      "after",
      `
Examples:
  dagcheck check --module solution.py
  dagcheck check -- python3 adapter.py
  dagcheck check --only tracker.failure-cascades --seed 7 -- python3 adapter.py
  dagcheck check --budget 60 -- ./slow-adapter
  dagcheck check --baseline dagcheck-baseline.json --junit report.xml -- node adapter.js
  dagcheck check --graph tasks.json --html report.html -- ./adapter

Exits 0 if it passed, 1 if it failed, and 2 if the run was inconclusive or could not be made.
dagcheck.json in the current folder may hold the command or module, and any option.
To write an adapter, start with dagcheck init.`,
    )
    .action(async (command: string[], flags: CheckFlags) =>
      (await import("./check-action.js")).check(command, flags),
    );
}
