import { PROFILES } from "../conformance/profiles/index.js";
import { difference, STATUS_MARKS } from "../conformance/reporters/row-text.js";
import type { SavedCase } from "../conformance/runner/finding.js";
import { runSuite, type SuiteResult } from "../conformance/runner/run-suite.js";
import type { Filters } from "../conformance/runner/select.js";
import { existingBaseline } from "../conformance/stored/baseline.js";
import { Comparing } from "../conformance/stored/comparing.js";
import { isFolder, readCases } from "../conformance/stored/corpus.js";
import { UsageError } from "../text/usage-error.js";
import { adapterOf } from "./adapter.js";
import { flagWords } from "./command-line.js";
import { interruption } from "./interrupt.js";
import type { AdapterOptions, ReportOptions } from "./options.js";
import { outputsOf } from "./outputs.js";
import { SETTINGS_FILE, settingsFor } from "./settings.js";

export type ReplayFlags = AdapterOptions & ReportOptions & Filters & { baseline?: string };

export async function replay(operands: string[], given: ReplayFlags): Promise<void> {
  const named = operands.slice(0, pathCount(operands));
  const { command, corpus, ...settings } = await settingsFor(operands.slice(named.length), given.module);
  const flags = { ...settings, ...given };
  const paths = named.length === 0 && corpus ? [corpus] : named;
  // The reports that the settings name are those of `check`.
  const { terminal, publish } = outputsOf(given, [
    SETTINGS_FILE,
    ...paths,
    flags.baseline,
    flags.module,
    ...command,
  ]);
  if (paths.length === 0)
    throw new UsageError(`name the saved cases to replay, or a corpus in ${SETTINGS_FILE}`);
  const { launch, commandLine, display } = await adapterOf(command, flags, terminal);
  const { baseline } = flags;
  // The filters in the settings do not leave out a case that is asked for by name.
  const { only, skip } = named.length > 0 ? given : flags;
  const again = (path: string): string => commandLine("replay", path, ...flagWords({ baseline }));
  const saved = await readCases(paths, again);
  if (saved.length === 0) throw new UsageError(`there is no saved case in ${paths.join(" or ")}`);

  const result = await runSuite(PROFILES, launch, {
    ...display,
    only,
    skip,
    seed: 0,
    saved,
    replay: true,
    acceptance:
      baseline === undefined
        ? undefined
        : new Comparing(await existingBaseline(baseline), baseline, () => ""),
    signal: interruption(),
    again: () => commandLine("replay", ...paths, ...flagWords({ baseline })),
  });
  for (const each of saved) {
    const [status, words] = outcomeOf(each, result);
    terminal.line(`${STATUS_MARKS[status]} ${each.path}   ${words}`, status);
  }
  await publish(result.report);
}

/** The operands before `--` are cases. Without it, the adapter begins at the first that is neither JSON nor a folder. */
function pathCount(operands: string[]): number {
  const dashes = process.argv.indexOf("--");
  if (dashes >= 0) return operands.length - (process.argv.length - dashes - 1);
  const adapter = operands.findIndex(
    (word, index) => index > 0 && !word.endsWith(".json") && !isFolder(word),
  );
  return adapter < 0 ? operands.length : adapter;
}

function outcomeOf(
  saved: SavedCase,
  { report, outcomes, unsent }: SuiteResult,
): [keyof typeof STATUS_MARKS, string] {
  const finding = outcomes.get(saved);
  if (finding) {
    const words = difference(finding.trial.trace.mismatch);
    if (!finding.confirmed) return ["unjudged", `a time-out that came only once; ${words}`];
    return finding.known ? ["known", `known; ${words}`] : ["failed", words];
  }
  if (outcomes.has(saved)) return ["passed", "passed"];
  if (unsent.has(saved)) return ["unjudged", `not sent; ${unsent.get(saved)}`];
  const chosen = report.requirements.some(({ id }) => id === saved.requirement);
  return chosen ? ["unjudged", "not reached"] : ["skipped", "not chosen"];
}
