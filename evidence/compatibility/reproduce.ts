import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, extname, join } from "node:path";
import { ROOT } from "./root.js";
import type { Finding, Subject } from "./subject.js";

/** From the project's root. */
export const REPRODUCTIONS = "evidence/systems/reproductions";

const PROGRAMS: Record<string, string> = { ".mjs": process.execPath, ".py": "python3", ".sh": "bash" };

function programFor({ reproduction }: Finding): string {
  const program = PROGRAMS[extname(reproduction)];
  if (!program) throw new Error(`${reproduction} must end in one of ${Object.keys(PROGRAMS).join(", ")}`);
  return program;
}

function pathOf({ reproduction }: Finding): string {
  return join(ROOT, REPRODUCTIONS, reproduction);
}

export function sourceOf(finding: Finding): string {
  return readFileSync(pathOf(finding), "utf8").trimEnd();
}

/** Runs a reproduction in an empty folder, with none of the user's settings. Gives its `prints`. */
export function reproduce(finding: Finding, { installation }: Subject): string[] {
  const cwd = mkdtempSync(join(tmpdir(), "dagcheck-reproduction-"));
  try {
    const bin = installation?.bin ? [join(ROOT, installation.bin)] : [];
    const env = { HOME: cwd, PATH: [...bin, process.env.PATH].join(delimiter) };
    const { stdout, stderr } = spawnSync(programFor(finding), [pathOf(finding)], {
      cwd,
      env,
      encoding: "utf8",
    });
    return [...(stdout.match(/.+/g) ?? []), ...(stderr.match(/^\w*Error: .*/m) ?? [])];
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
