#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { VERSION } from "../conformance/core/version.js";
import { registerBench } from "./bench.js";
import { registerBridge } from "./bridge.js";
import { registerCheck } from "./check.js";
import { registerInit } from "./init.js";
import { registerInspect } from "./inspect.js";
import { exitOnSignals } from "./interrupt.js";
import { registerMerge } from "./merge.js";
import { registerProbe } from "./probe.js";
import { registerReplay } from "./replay.js";
import { registerReport } from "./report.js";
import { registerRun } from "./run.js";
import { registerServe } from "./serve.js";
import { reportTrouble, watchOutput } from "./trouble.js";

const program = new Command("dagcheck")
  .description("Checks the dependency logic of planners, task trackers and workflow runners.")
  .version(VERSION)
  .exitOverride()
  .showHelpAfterError("(add --help for usage)");

// Each command imports what it needs when it runs: the suite starts `serve` many times.
registerCheck(program);
registerInit(program);
registerProbe(program);
registerReplay(program);
registerMerge(program);
registerReport(program);
registerInspect(program);
registerBench(program);
registerRun(program);
registerServe(program);
registerBridge(program);

// The other commands start no adapter. They keep the default, which also stops a loop that never yields.
program.hook("preAction", (_, command) => {
  if (!["check", "probe", "replay", "bench"].includes(command.name())) return;
  exitOnSignals();
  process.on("uncaughtException", (error) => {
    reportTrouble(error);
    process.exit(2);
  });
});

watchOutput();

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) {
    reportTrouble(error);
  } else if (error.exitCode !== 0) {
    // Commander has printed what is wrong with the arguments.
    process.exitCode = 2;
    await import("./stale-reports.js")
      .then(({ discardStaleReports }) => discardStaleReports(process.argv.slice(2)))
      .catch(reportTrouble);
  }
}
