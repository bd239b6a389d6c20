import { type Report, type RequirementResult, succeeded } from "../conformance/core/report.js";
import { PROFILES } from "../conformance/profiles/index.js";
import { difference, STATUS_MARKS } from "../conformance/reporters/row-text.js";
import type { Terminal } from "../conformance/reporters/terminal.js";
import { runSuite } from "../conformance/runner/run-suite.js";
import { type CaseInFile, isFolder, readCases } from "../conformance/stored/corpus.js";
import { joined } from "../conformance/stored/merge.js";
import { UsageError } from "../text/usage-error.js";
import { adapterOf } from "./adapter.js";
import type { AdapterOptions, ReportOptions } from "./options.js";
import { outputsOf } from "./outputs.js";
import { SETTINGS_FILE, settingsFor } from "./settings.js";

export async function replay(operands: string[], given: AdapterOptions & ReportOptions): Promise<void> {
  const named = operands.slice(0, pathCount(operands));
  const { command, corpus, ...settings } = await settingsFor(operands.slice(named.length), given.module);
  const flags = { ...settings, ...given };
  const paths = named.length === 0 && corpus ? [corpus] : named;
  // The reports that the settings name are those of `check`.
  const { terminal, publish } = outputsOf(given, [SETTINGS_FILE, ...paths, flags.module, ...command]);
  if (paths.length === 0)
    throw new UsageError(`name the saved cases to replay, or a corpus in ${SETTINGS_FILE}`);
  const { launch, commandLine, display } = await adapterOf(command, flags, terminal);
  const cases = await readCases(paths, (path) => commandLine("replay", path));
  if (cases.length === 0) throw new UsageError(`there is no saved case in ${paths.join(" or ")}`);

  // Each case has a run of its own, since a run ends a requirement at its first failure.
  const reports: Report[] = [];
  const passedOver: string[] = [];
  for (const saved of cases) {
    const report = await runSuite(PROFILES, launch, {
      ...display,
      onHello: saved === cases[0] ? display.onHello : undefined,
      only: [saved.requirement],
      seed: 0,
      saved: [saved],
      replay: true,
      again: () => saved.again,
    });
    const why = whyNotRun(saved, report);
    if (why) passedOver.push(`${saved.path} does not apply to this adapter: ${why}`);
    if (cases.length > 1) printOutcome(terminal, saved, report, why);
    reports.push(report);
  }
  if (passedOver.length === cases.length) throw new UsageError(passedOver[0] as string);

  const report = joined(reports);
  const only = [...new Set(cases.map(({ requirement }) => requirement))];
  if (cases.length === 1) terminal.rows(report.requirements);
  await publish({ ...report, settings: { ...report.settings, only } });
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

function whyNotRun({ requirement }: CaseInFile, report: Report): string | undefined {
  const row = report.requirements.find(({ id }) => id === requirement) as RequirementResult;
  if (row.cases > 0 || !succeeded(report)) return undefined;
  return row.note ?? "the case needs a capability that it does not claim";
}

function printOutcome(terminal: Terminal, { path }: CaseInFile, report: Report, whyNotRun?: string): void {
  const counterexample = report.requirements.find((row) => row.counterexample)?.counterexample;
  const status = whyNotRun ? "skipped" : succeeded(report) ? "passed" : "failed";
  const outcome = whyNotRun ? `skipped; ${whyNotRun}` : counterexample ? difference(counterexample) : status;
  terminal.line(`${STATUS_MARKS[status]} ${path}   ${outcome}`, status);
}
