import type { Report } from "../conformance/core/report.js";
import { LARGEST_CASE } from "../conformance/generators/part.js";
import { isAcyclic } from "../conformance/generators/validity.js";
import type { CheckOptions } from "../conformance/options.js";
import type { Node } from "../conformance/protocol/messages.js";
import { runWithStored } from "../conformance/stored/stored-run.js";
import type { FormatName } from "../graphs/files/format-names.js";
import { readGraphFile, toWorkload } from "../graphs/files/read-graph.js";
import { UsageError } from "../text/usage-error.js";
import { visible } from "../text/visible.js";
import { adapterOf } from "./adapter.js";
import { flagWords } from "./command-line.js";
import { interruption } from "./interrupt.js";
import type { AdapterOptions, ReportOptions } from "./options.js";
import { outputsOf } from "./outputs.js";
import { SETTINGS_FILE, settingsFor } from "./settings.js";
import { reportTrouble } from "./trouble.js";

export interface CheckFlags extends CheckOptions, AdapterOptions, ReportOptions {
  graph?: string;
  format?: FormatName;
  shard?: Report["shard"];
}

const LONG_RUN_MS = 30_000;
const LONG_RUN = "This may take a while. --budget SECONDS bounds a run, and Ctrl-C ends it with a report.";

export async function check(words: string[], given: CheckFlags): Promise<void> {
  const { command, ...settings } = await settingsFor(words, given.module);
  const flags: CheckFlags = { ...settings, ...given };
  const { terminal, publish } = outputsOf(flags, [
    SETTINGS_FILE,
    flags.baseline,
    flags.graph,
    flags.module,
    ...command,
  ]);
  if (flags.format && !flags.graph) throw new UsageError("--format needs --graph FILE");
  const { launch, commandLine, display } = await adapterOf(command, flags, terminal);
  const reminder = setTimeout(() => flags.budget ?? terminal.line(LONG_RUN), LONG_RUN_MS).unref();
  const { report, notices, saves } = await runWithStored(launch, {
    ...flags,
    ...display,
    graph: await workloadIn(flags),
    signal: interruption(),
    // The budget counts from the start of this process.
    startedAt: 0,
    again: (ids, seed, baseline) =>
      commandLine(
        "check",
        "--only",
        ids.join(","),
        "--seed",
        `${seed}`,
        ...caseFlags({ ...flags, baseline }),
        ...(settings.thorough && !flags.thorough ? ["--no-thorough"] : []),
        ...(settings.updateBaseline ? ["--no-update-baseline"] : []),
      ),
    replayCommand: (path) => commandLine("replay", path),
    onRows: (rows) => terminal.rows(rows),
  });
  clearTimeout(reminder);

  await publish(report);
  for (const notice of notices) terminal.line(notice);
  for (const save of saves) {
    try {
      for (const line of await save()) terminal.line(line);
    } catch (error) {
      reportTrouble(error);
    }
  }
}

/** The flags besides the seed that decide which cases are run. */
function caseFlags({ skip, runs, thorough, graph, format, budget, baseline }: CheckFlags): string[] {
  return [...flagWords({ skip, runs, graph, format, budget, baseline }), ...(thorough ? ["--thorough"] : [])];
}

async function workloadIn({ graph, format }: CheckFlags): Promise<Node[] | undefined> {
  if (graph === undefined) return undefined;
  const file = await readGraphFile(graph, { format });
  const { nodes, warnings } = toWorkload(file);
  if (nodes.length === 0) throw new UsageError(`${file.name} holds no tasks`);
  if (nodes.length > LARGEST_CASE)
    warnings.push(`${file.name}: each case takes a part of it, of ${LARGEST_CASE} tasks`);
  if (!isAcyclic(nodes))
    warnings.push(`${file.name}: it has a cycle, so all that it can test is that cycles are refused`);
  for (const warning of warnings) console.error(`warning: ${visible(warning)}`);
  return nodes;
}
