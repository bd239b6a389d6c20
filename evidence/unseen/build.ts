import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import type { check } from "../../conformance/index.js";

/** A built copy of dagcheck, reached only through what its package.json makes public. */
export interface Build {
  check: typeof check;
  /** How many failures the command shows in full for a saved report. */
  cardsIn(reportFile: string): Promise<number>;
}

export async function buildAt(folder: string): Promise<Build> {
  const manifest = resolve(folder, "package.json");
  const command = resolve(folder, JSON.parse(readFileSync(manifest, "utf8")).bin.dagcheck);
  const entry = createRequire(manifest).resolve("dagcheck/conformance");
  return {
    check: (await import(pathToFileURL(entry).href)).check,
    async cardsIn(reportFile) {
      const { stdout } = await promisify(execFile)(process.execPath, [command, "report", reportFile], {
        env: { ...process.env, NO_COLOR: "1" },
      });
      const cards = stdout.match(/^\s*again: /gm);
      if (!cards) throw new Error(`cannot count the cards, as none has an "again:" line:\n${stdout}`);
      return cards.length;
    },
  };
}
