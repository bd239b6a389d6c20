import type { Command } from "commander";
import { list, withAdapter, withReports } from "./options.js";
import type { ReplayFlags } from "./replay-action.js";

export function registerReplay(program: Command): void {
  const replay = program
    .command("replay")
    .description("run saved cases on an adapter")
    .usage("[options] [cases...] [-- command...]")
    .argument(
      "[cases]",
      "files that check --corpus saved, or folders of them (default: the corpus in dagcheck.json)",
    )
    .option("--baseline <file>", "accept the failures that this file names")
    .option("--only <filters>", "replay only the cases of these requirements, written as for check", list)
    .option("--skip <filters>", "leave out the cases of these", list);
  withReports(withAdapter(replay))
    .addHelpText(
      "after",
      `
Examples:
  dagcheck replay corpus --module solution.py
  dagcheck replay corpus -- python3 adapter.py
  dagcheck replay corpus/graph.eager-5e6f7a8b.json --trace -- node adapter.js

Exits 0 if the cases pass, 1 if one fails, 2 if one cannot be run.`,
    )
    .action(async (first: string | undefined, rest: string[], flags: ReplayFlags) =>
      (await import("./replay-action.js")).replay(first === undefined ? [] : [first, ...rest], flags),
    );
}
