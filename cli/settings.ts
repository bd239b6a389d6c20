import { existsSync } from "node:fs";
import { z } from "zod";
import { parseOptions, sharedOptions } from "../conformance/options.js";
import { readJson } from "../conformance/stored/read-stored.js";
import { FORMAT_NAMES } from "../graphs/files/format-names.js";
import { UsageError } from "../text/usage-error.js";
import { discardStaleReports } from "./stale-reports.js";

export const SETTINGS_FILE = "dagcheck.json";

const path = z.string().min(1);

export const settingsFile = sharedOptions
  .extend({
    $schema: z.string(),
    command: z
      .array(z.string())
      .min(1)
      .describe("The adapter and its arguments, a word each. No shell reads them."),
    module: path.describe("In place of an adapter: a Python file or a JavaScript module."),
    graph: path.describe("Your own graph, to run cases on."),
    format: z.enum(FORMAT_NAMES).describe("The format of that graph."),
    trace: z.boolean().describe("Prints every message to and from the adapter."),
    json: path.describe("Where check writes the report as JSON."),
    junit: path.describe("Where check writes the report as JUnit XML."),
    markdown: path.describe("Where check writes the report as Markdown."),
    html: path.describe("Where check writes the report as HTML."),
  })
  .partial();
type Settings = z.infer<typeof settingsFile>;

/** The settings of the current folder. A subject on the command line, of either sort, replaces the file's. */
export async function settingsFor(
  words: string[],
  module: string | undefined,
): Promise<Settings & { command: string[] }> {
  const settings = await readSettings().catch((error: unknown) => {
    discardStaleReports(process.argv.slice(2));
    throw error;
  });
  // An unset variable after `--` must not turn into a run of another subject.
  const named = words.length > 0 || module !== undefined || process.argv.includes("--");
  return named ? { ...settings, command: words, module } : { ...settings, command: settings.command ?? [] };
}

async function readSettings(): Promise<Settings> {
  if (!existsSync(SETTINGS_FILE)) return {};
  const { value } = await readJson(SETTINGS_FILE, "settings file");
  const settings = parseOptions(settingsFile, value, SETTINGS_FILE);
  if (settings.command && settings.module)
    throw new UsageError(`${SETTINGS_FILE}: give command or module, not both`);
  return settings;
}
