import { statSync } from "node:fs";
import { resultsPage } from "../bench/report/page.js";
import { resultsText } from "../bench/report/text.js";
import { resultsIn } from "../bench/results/read-results.js";
import type { Results } from "../bench/results/results.js";
import { readJson } from "../conformance/stored/read-stored.js";
import { UsageError } from "../text/usage-error.js";
import { REPORT_WRITERS, type Writers } from "./report-writers.js";

/** `dagcheck report`, if the first file holds a benchmark's results. Gives false if it does not. */
export async function reportBench(
  paths: string[],
  flags: { html?: string },
  write: (writers: Writers<Results[]>, all: Results[]) => Promise<void>,
): Promise<boolean> {
  const [first = ""] = paths;
  // A pipe could not be read a second time, as a report.
  if (!statSync(first, { throwIfNoEntry: false })?.isFile()) return false;
  if (!Object.hasOwn(Object((await readJson(first, "report")).value), "bench")) return false;
  const format = Object.keys(REPORT_WRITERS).find((format) => format !== "html" && format in flags);
  if (format) throw new UsageError(`--${format} is not for a benchmark's results; use --html`);

  const all: Results[] = [];
  for (const path of paths) all.push(resultsIn(await readJson(path, "bench")));
  // Two runs of one subject are told apart by their files.
  const names = all.map(({ subjects }) => subjects[0].name);
  for (const [index, { subjects }] of all.entries()) {
    if (names.filter((name) => name === names[index]).length > 1) subjects[0].name += ` (${paths[index]})`;
  }
  (flags.html === "-" ? process.stderr : process.stdout).write(resultsText(all));
  await write({ html: async () => resultsPage(all) }, all);
  return true;
}
