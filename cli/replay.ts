import type { Command } from "commander";
import { type AdapterOptions, type ReportOptions, withAdapter, withReports } from "./options.js";

export function registerReplay(program: Command): void {
  const replay = program
    .command("replay")
    .description("run saved cases on an adapter")
    .usage("[options] [cases...] [-- command...]")
    .argument(
      "[cases]",
      "files that check --corpus saved, or folders of them (default: the corpus in dagcheck.json)",
    );
  withReports(withAdapter(replay))
    .addHelpText(
      "after",
      `
Examples:
  dagcheck replay corpus --module solution.py
  dagcheck replay corpus -- python3 adapter.py
  dagcheck replay corpus/graph.eager-5e6f7a8b.json --trace -- node adapter.js

Exits 0 if the cases pass, 1 if one fails, 2 if none can be run.`,
    )
    .action(async (first: string | undefined, rest: string[], flags: AdapterOptions & ReportOptions) =>
      (await import("./replay-action.js")).replay(first === undefined ? [] : [first, ...rest], flags),
    );
}
