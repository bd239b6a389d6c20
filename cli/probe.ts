import type { Command } from "commander";
import { withAdapter } from "./options.js";
import type { ProbeFlags } from "./probe-action.js";

export function registerProbe(program: Command): void {
  const probe = program
    .command("probe")
    .description("find out what an adapter or a module can claim, and which limits it needs")
    .usage("[options] [-- command...]")
    .option("--json <file>", "write the profiles and limits that it proposes");
  withAdapter(probe)
    .addHelpText(
      "after",
      `
Examples:
  dagcheck probe --module runner.py
  dagcheck probe -- dagcheck bridge adapter.sh

It makes at most 30 runs, and exits 0 whatever it finds. Only dagcheck check gives a verdict.`,
    )
    .action(async (command: string[], flags: ProbeFlags) =>
      (await import("./probe-action.js")).probeAdapter(command, flags),
    );
}
