import { type Command, Option } from "commander";
import { FORMAT_NAMES, type FormatName } from "../graphs/files/format-names.js";
import { toJson } from "../text/json.js";
import { UsageError } from "../text/usage-error.js";

interface Options {
  format?: FormatName;
  tasks?: string;
  fail?: string[];
  json?: string | true;
  svg?: string | true;
}

export function registerInspect(program: Command): void {
  program
    .command("inspect")
    .description("list a graph file's problems, its shape and what a failure takes down")
    .usage("[options] <file>")
    .argument("[file]", "a graph in JSON or YAML, or a folder with one task a file; - for stdin")
    .addOption(
      new Option("--format <name>", "read it as this format, whatever it looks like").choices(FORMAT_NAMES),
    )
    .option("--tasks <path>", "read a plan's tasks from this list, as in phases[].tasks")
    .option(
      "--fail <id>",
      "show what this task's failure takes down; may be repeated",
      (id, ids?: string[]) => [...(ids ?? []), id],
    )
    .option("--json [file]", "write the findings as JSON, to stdout if no file is named")
    .option("--svg [file]", "draw the graph or its affected part, to stdout if no file is named")
    .addHelpText(
      "after",
      `
Examples:
  dagcheck inspect .taskmaster/tasks/tasks.json
  dagcheck inspect target/manifest.json --fail source.shop.raw.orders --svg orders.svg
  bd export | dagcheck inspect - --json

Exits 0 if the graph is valid, 1 if it has problems, 2 if it cannot be read.`,
    )
    .action(run);
}

async function run(file: string | undefined, options: Options): Promise<void> {
  const path = file ?? takeInput(options);
  const [json, svg] = [options.json, options.svg].map((target) => (target === true ? "-" : target));
  const { prepareOutputs } = await import("../conformance/stored/prepare-outputs.js");
  prepareOutputs(
    [
      ["--json", json, "inspection"],
      ["--svg", svg, "drawing"],
    ],
    [path],
  );

  const { writeFile } = await import("../conformance/stored/write-file.js");
  const write = (target: string, text: string): void => {
    if (target === "-") process.stdout.write(text);
    else writeFile(target, text);
  };
  const { readGraphFile } = await import("../graphs/files/read-graph.js");
  const { inspect } = await import("../graphs/inspect/inspect.js");
  const { inspection, graph, failureGraph } = inspect(await readGraphFile(path, options), options.fail);
  if (json !== "-" && svg !== "-") {
    const { inspectionText } = await import("../graphs/inspect/text.js");
    write("-", inspectionText(inspection, process.stdout.isTTY && process.stdout.hasColors()));
  }
  if (json) write(json, `${toJson(inspection, 2)}\n`);
  if (svg) {
    const { inspectionSvg } = await import("../graphs/inspect/picture.js");
    write(svg, inspectionSvg(inspection, graph, failureGraph));
  }
  process.exitCode = inspection.valid ? 0 : 1;
}

/** In `inspect --json plan.json`, the only file named is the one to read. */
function takeInput(options: Options): string {
  const [flag, other] = (["json", "svg"] as const).filter((name) => typeof options[name] === "string");
  if (!flag || other) throw new UsageError("name the file to inspect, or - for stdin");
  const path = options[flag] as string;
  options[flag] = true;
  return path;
}
