import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, extname, join, resolve } from "node:path";
import { type Command, Option } from "commander";
import { UsageError } from "../text/usage-error.js";
import { visible } from "../text/visible.js";
import { dagcheckWords, shellLine } from "./command-line.js";

// `.mts` is an ES module whatever the nearest package.json says.
const STARTERS = { python: "adapter.py", typescript: "adapter.mts", shell: "adapter.sh" };
type Language = keyof typeof STARTERS;

export function registerInit(program: Command): void {
  program
    .command("init")
    .description("write a starter that passes, with the places for your own code marked")
    .addOption(
      new Option("--lang <language>", "the starter's language")
        .choices(Object.keys(STARTERS))
        .makeOptionMandatory(),
    )
    .option(
      "--profile <names...>",
      "any of order, plan, tracker, board, graph (default: graph, or all for typescript)",
      addProfiles,
    )
    .option("--output <file>", `where to write it (default: ${Object.values(STARTERS).join(" or ")})`)
    .addHelpText(
      "after",
      `
Examples:
  dagcheck init --lang python --profile tracker
  dagcheck init --lang typescript --profile order plan --output test/adapter.mts
  dagcheck init --lang shell      for a runner whose steps are commands, such as make

It never overwrites a file.`,
    )
    .action(init);
}

function addProfiles(list: string, earlier: string[] = []): string[] {
  return [...earlier, ...list.split(",")];
}

async function init(options: { lang: Language; profile?: string[]; output?: string }): Promise<void> {
  const { PROFILE_NAMES } = await import("../conformance/profiles/registry.js");
  const {
    lang,
    profile = lang === "typescript" ? PROFILE_NAMES : ["graph"],
    output = STARTERS[lang],
  } = options;
  const unknown = profile.find((name) => !(PROFILE_NAMES as string[]).includes(name));
  if (unknown !== undefined) {
    const { quote } = await import("../text/excerpt.js");
    throw new UsageError(`${quote(unknown)} is no profile. The profiles are ${PROFILE_NAMES.join(", ")}.`);
  }
  if (lang === "shell" && profile.some((name) => name !== "graph")) {
    throw new UsageError(
      "--lang shell is only for the profile graph; for the others use python or typescript",
    );
  }
  if (lang === "typescript" && extname(output) !== ".mts") {
    throw new UsageError(`--output must end in .mts, so that Node takes the adapter for an ES module`);
  }
  const root = dirname(createRequire(import.meta.url).resolve("dagcheck/package.json"));
  const starter = readFileSync(join(root, "examples/starters", STARTERS[lang]), "utf8");
  const { createFile } = await import("../conformance/stored/write-file.js");
  if (existsSync(output))
    throw new UsageError(`${output} already exists and was left as it is; name another file with --output`);
  createFile(output, forProfiles(starter, profile));
  const chosen = PROFILE_NAMES.filter((name) => profile.includes(name)).join(", ");
  const { install, dagcheck, subject } = howToRun(lang, output, root);
  const lines = [
    `Wrote ${output} (${chosen}). Check it as it is:`,
    "",
    ...[...install, [...dagcheck, "check", ...subject]].map((command) => `  ${shellLine(command)}`),
    "",
    "Then call your own code at each place marked YOUR CODE.",
    `To find out what it can claim: ${shellLine([...dagcheck, "probe", ...subject])}`,
  ];
  console.log(lines.map(visible).join("\n"));
}

/** A starter holds every profile. What lies between `region NAMES` and `endregion` serves only those named. */
function forProfiles(starter: string, profiles: string[]): string {
  const kept = starter.replace(
    /^ *(?:#|\/\/) region (.+)\r?\n([\s\S]*?)^ *(?:#|\/\/) endregion\r?\n/gm,
    (_, names: string, body: string) =>
      names.split(" ").some((name) => profiles.includes(name)) ? body : "",
  );
  // Import blocks that were apart only for their regions join up.
  return `${kept.replace(/(?<=^(?:import|from (?!__)).*\n)\n(?=from )/gm, "").trimEnd()}\n`;
}

/** The commands that work from here. `npx dagcheck` would look in the registry unless it is installed. */
function howToRun(
  lang: Language,
  file: string,
  root: string,
): { install: string[][]; dagcheck: string[]; subject: string[] } {
  if (lang !== "typescript") {
    const dagcheck = dagcheckWords();
    // npx puts dagcheck on the PATH of the adapter.
    const bridge = ["--", ...dagcheck.filter((word) => word !== "npx"), "bridge"];
    return { install: [], dagcheck, subject: [...(lang === "python" ? ["--module"] : bridge), file] };
  }
  const missing = [
    ...(installed("dagcheck") ? [] : ["--ignore-scripts", root]),
    ...(installed("tsx") ? [] : ["tsx"]),
  ];
  return {
    install: missing.length > 0 ? [["npm", "install", "--save-dev", ...missing]] : [],
    dagcheck: ["npx", "dagcheck"],
    subject: ["--", "node", "--import", "tsx", file],
  };
}

function installed(name: string): boolean {
  const folders = [resolve()];
  for (const folder of folders) if (dirname(folder) !== folder) folders.push(dirname(folder));
  return folders.some((folder) => existsSync(join(folder, "node_modules", name)));
}
