import { parseArgs } from "node:util";
import { expectReplaceable } from "../conformance/stored/prepare-outputs.js";
import { discardFile } from "../conformance/stored/write-file.js";
import { REPORT_FORMATS } from "./options.js";
import { reportOutputs } from "./outputs.js";

/**
 * For a command whose arguments were refused: removes the reports that it was to replace, so that they
 * cannot be taken for its own. The arguments may be wrong in any way, so every other word counts as an input.
 */
export function discardStaleReports(args: string[]): void {
  const [command = ""] = args;
  if (!["check", "probe", "replay", "merge"].includes(command)) return;
  const options = Object.fromEntries(
    Object.keys(REPORT_FORMATS).map((flag) => [flag, { type: "string" as const }]),
  );
  const { values, positionals } = parseArgs({ args, options, strict: false });
  const given = Object.entries(values).filter(
    (entry): entry is [string, string] => typeof entry[1] === "string",
  );
  const inputs = [...positionals, ...given.filter(([flag]) => !(flag in options)).map(([, path]) => path)];
  const flags = Object.fromEntries(given.filter(([flag]) => flag in options));
  const outputs = reportOutputs(
    flags,
    command === "merge" ? "merged" : command === "probe" ? command : "report",
  );
  try {
    expectReplaceable(outputs, inputs);
  } catch {
    // The command would have refused to touch them.
    return;
  }
  for (const [, path] of outputs) if (path && path !== "-") discardFile(path);
}
