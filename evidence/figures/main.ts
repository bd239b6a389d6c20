// Measures the figures in docs/performance.md: `npm run figures -- [--write] [--small] [--node PROGRAM…] [name…]`.
// With --write, each replaces what is between its `<!-- figures: name -->` and `<!-- end -->`.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { loadavg } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { describeMachine } from "../../bench/run-bench.js";
import { packageFile } from "../../bench/subjects/package-file.js";
import type { FigureOptions } from "./figures.js";

const FIGURES: Record<string, () => Promise<{ measure(options: FigureOptions): Promise<string> }>> = {
  league: () => import("./league.js"),
  direct: () => import("./direct.js"),
  growth: () => import("./growth.js"),
  memory: () => import("./memory.js"),
  storage: () => import("./storage.js"),
  tokens: () => import("./tokens.js"),
};

const { values, positionals } = parseArgs({
  options: {
    write: { type: "boolean", default: false },
    small: { type: "boolean", default: false },
    node: { type: "string", multiple: true, default: [process.execPath] },
  },
  allowPositionals: true,
});
const names = positionals.length > 0 ? positionals : Object.keys(FIGURES);
const unknown = names.find((name) => !Object.hasOwn(FIGURES, name));
if (unknown)
  throw new Error(`there are no figures "${unknown}"; there are ${Object.keys(FIGURES).join(", ")}`);

if (names.length > 1) {
  const flags = process.argv.slice(2).filter((word) => !names.includes(word));
  // A process each, so that none inherits another's heap or compiled code.
  for (const name of names) {
    execFileSync(process.execPath, [fileURLToPath(import.meta.url), name, ...flags], { stdio: "inherit" });
  }
} else {
  const name = names[0] as string;
  const figures = await (await FIGURES[name]?.())?.measure(values);
  console.log(`\n${name}\n\n${figures}`);
  if (values.write) {
    const { cpu, cores, system, node } = describeMachine();
    replace(name, figures as string);
    replace(
      "machine",
      `Measured on ${cpu}, ${cores} cores, ${system}, Node ${node}, at a load average of ${loadavg()[1]?.toFixed(1)}.`,
    );
  }
}

function replace(name: string, text: string): void {
  const page = packageFile("docs/performance.md");
  const region = new RegExp(`(?<=<!-- figures: ${name} -->\\n).*?(?=<!-- end -->)`, "s");
  const before = readFileSync(page, "utf8");
  if (!region.test(before)) throw new Error(`${page} has no place for the figures "${name}"`);
  writeFileSync(
    page,
    before.replace(region, () => `\n${text}\n\n`),
  );
}
