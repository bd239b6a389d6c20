import { probe } from "../conformance/probe/probe.js";
import { jsonText } from "../conformance/stored/write-file.js";
import { counted } from "../text/wording.js";
import { adapterOf } from "./adapter.js";
import { dagcheckWords, flagWords, shellLine } from "./command-line.js";
import type { AdapterOptions } from "./options.js";
import { outputsOf } from "./outputs.js";
import { SETTINGS_FILE, settingsFor } from "./settings.js";

export interface ProbeFlags extends AdapterOptions {
  json?: string;
}

const CONCLUSION_WIDTH = 24;

export async function probeAdapter(words: string[], given: ProbeFlags): Promise<void> {
  const { command, ...settings } = await settingsFor(words, given.module);
  const flags = { ...settings, ...given };
  // The `json` of the settings is the report of a check.
  const { terminal, write } = outputsOf(
    { json: given.json },
    [SETTINGS_FILE, flags.module, ...command],
    "probe",
  );
  const { launch, display } = await adapterOf(command, flags, terminal);
  const { proposal, changes, runs } = await probe(launch, {
    ...display,
    onFinding({ conclusion, saw, warning }) {
      terminal.line(`${conclusion.padEnd(CONCLUSION_WIDTH)} ${saw}`);
      if (warning) terminal.line(`${"".padEnd(CONCLUSION_WIDTH)} ${warning}`, "unjudged");
    },
  });

  // A flag replaces the settings' value, so it repeats what was given.
  const { timeout, settle, module, nodes, claim = [], avoid = [], workers } = flags;
  const proposed = flagWords({
    claim: [...claim, ...changes.claim],
    avoid: [...avoid, ...(changes.avoid ?? [])],
    workers: changes.workers ?? workers,
    nodes,
  });
  const subject = [
    ...flagWords({ timeout, settle, module }),
    ...(command.length > 0 ? ["--", ...command] : []),
  ];
  const { profiles, limits } = proposal;
  terminal.line();
  terminal.line(`That took ${counted(runs, "run")}. To check it on these terms:`);
  terminal.line(`  ${shellLine([...dagcheckWords(), "check", ...proposed, ...subject])}`);
  terminal.line(
    "To keep them, give these in hello, or as the capabilities and limits of a module or script:",
  );
  terminal.line(`  ${JSON.stringify({ profiles, limits }).slice(1, -1)}`);
  await write({ json: async () => jsonText(proposal) }, proposal);
}
