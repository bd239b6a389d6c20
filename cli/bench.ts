import { type Command, InvalidArgumentError, Option } from "commander";
import type { CommandOptions } from "../bench/command.js";
import { BASELINE_NAMES, type BaselineName } from "../bench/names.js";
import { FORMAT_NAMES } from "../graphs/files/format-names.js";
import { UsageError } from "../text/usage-error.js";
import { list, type ModuleOptions, wholeNumber, withModule } from "./options.js";

export function registerBench(program: Command): void {
  withModule(program.command("bench"))
    .description("measure what a failure cascade costs in a tracker or a runner, and how that grows")
    .usage("[options] [-- command...]")
    .argument("[command...]", "an adapter with the tracker or graph profile; without one, the engine")
    .option("--only <workloads>", "run only these workloads or profiles, separated by commas", list)
    .option(
      "--baselines <names>",
      `all, none, or some of ${BASELINE_NAMES.join(", ")} (default: map and reference, which is the engine; with no adapter, map and cpp)`,
      baselines,
    )
    .option(
      "--sizes <tasks>",
      "the sizes, separated by commas (default: as large as the budget allows)",
      sizes,
    )
    .option("--budget <seconds>", "about how long to take; the cascades come first", budget, 60)
    .option("--seed <n>", "fix the generated graphs and failures", wholeNumber(Number.MIN_SAFE_INTEGER), 1)
    .option("--graph <file>", "add your own graph as the workload `graph`; - for stdin")
    .addOption(new Option("--format <name>", "read the graph as this format").choices(FORMAT_NAMES))
    .option("--python <file>", "run this adapter as the Python baseline")
    .option("--json <file>", "write every measurement as JSON; - for stdout")
    .option("--html <file>", "write one page with the answer, the times and the charts")
    .option("--svg <folder>", "draw a log-log chart of each workload")
    .option("--compare <file>", "fail on a regression since this earlier --json")
    .addHelpText(
      "after",
      `
Workloads of both profiles: chain, star, tree, ladder, layered.
Of tracker alone: local, shared, fan-out, fan-in, retry, link, add, render. Of graph alone: rerun.
--only also takes tracker or graph for a whole profile, and names such as graph.chain.

Examples:
  dagcheck bench --module solution.py --html bench.html
  dagcheck bench --json before.json -- python3 adapter.py
  dagcheck bench --compare before.json -- python3 adapter.py
  dagcheck bench --only graph.chain,graph.star -- node runner.js
  dagcheck bench --graph tasks.json --only graph -- ./tracker

Exits 1 for a wrong answer or a regression, 2 for a usage error or a --compare that could
compare nothing, and otherwise 0.`,
    )
    .action(async (command: string[], options: Omit<CommandOptions, "command"> & ModuleOptions) => {
      if (command[0] === "" || (command.length === 0 && process.argv.includes("--"))) {
        throw new UsageError("there is no command after --; leave the -- out to measure the engine");
      }
      const { module, claim } = options;
      if (claim && command.length === 0 && module === undefined)
        throw new UsageError("--claim needs an adapter after --, or --module FILE");
      const { benchCommand } = await import("../bench/command.js");
      const { commandFor, moduleHint, withHint } = await import("./module.js");
      try {
        process.exitCode = await benchCommand({
          ...options,
          command: await commandFor(command, { module, claim }),
          // A module's claims are changed as it is loaded.
          claim: module === undefined ? claim : [],
        });
      } catch (error) {
        throw withHint(error, moduleHint(command, "bench"));
      }
    });
}

function baselines(text: string): readonly BaselineName[] {
  if (text === "all") return BASELINE_NAMES;
  const asked = text === "none" ? [] : [...new Set(list(text))];
  const known = BASELINE_NAMES.filter((name) => asked.includes(name));
  if (known.length < asked.length)
    throw new InvalidArgumentError(`Use all, none, or ${BASELINE_NAMES.join(", ")}.`);
  return known;
}

function sizes(text: string): number[] {
  const values = [...new Set(list(text).map(Number))].sort((a, b) => a - b);
  if (values.every((size) => Number.isInteger(size) && size >= 100 && size <= 1e6)) return values;
  throw new InvalidArgumentError("Use whole numbers from 100 to 1000000, as in 100,1000,1e4.");
}

function budget(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("Use a number of seconds above 0.");
}
