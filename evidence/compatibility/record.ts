import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { reportSchema } from "../../conformance/core/report.js";
import { claimedPart } from "../../conformance/reporters/summary.js";
import { readReport } from "../../conformance/stored/read-reports.js";
import { ROOT } from "./root.js";
import type { Checked, Subject } from "./subject.js";

export const SEED = 1;

/** From the project's root. */
export function reportPath({ id }: Subject): string {
  return `evidence/compatibility/reports/${id}.json`;
}

/** Those that have a recorded report, with it. */
export function recorded(subjects: Subject[]): Promise<Checked[]> {
  const fileOf = (subject: Subject): string => join(ROOT, reportPath(subject));
  const present = subjects.filter((subject) => existsSync(fileOf(subject)));
  return Promise.all(
    present.map(async (subject) => ({ ...subject, report: await readReport(fileOf(subject)) })),
  );
}

/** Runs the built command in the project's root. It may fail requirements, but must reach a verdict. */
export function dagcheck(args: string[], variables: Record<string, string> = {}): void {
  const env = { ...process.env, ...variables };
  const options = { cwd: ROOT, env, encoding: "utf8", maxBuffer: Number.POSITIVE_INFINITY } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, ["dist/cli/main.js", ...args], options);
  if (status !== 0 && status !== 1) throw new Error(`dagcheck ${args.join(" ")}: ${stdout}${stderr}`);
}

/** Checks a system, and keeps the report in place of its last one. */
export function record(subject: Subject): void {
  const { budget, timeout, module, command = [], installation } = subject;
  // An adapter that is killed cannot remove its own temporary files.
  const scratch = mkdtempSync(join(tmpdir(), "dagcheck-system-"));
  try {
    // A check that reaches no verdict must not replace the recorded report.
    const json = join(scratch, "report.json");
    const flags = Object.entries({ seed: SEED, budget, timeout, json, module }).flatMap(([name, value]) =>
      value ? [`--${name}`, `${value}`] : [],
    );
    dagcheck(["check", ...flags, "--", ...command], {
      TMPDIR: scratch,
      DAGCHECK_PYTHON: installation?.bin ? join(ROOT, installation.bin, "python3") : "",
    });
    const report = reportSchema.parse(JSON.parse(withoutMachinePaths(readFileSync(json, "utf8"), scratch)));
    writeFileSync(join(ROOT, reportPath(subject)), `${JSON.stringify(claimedPart(report), null, 2)}\n`);
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Stack traces and the systems' own messages name the folders of this machine. */
function withoutMachinePaths(text: string, scratch: string): string {
  return text
    .replaceAll(`file://${ROOT}/`, "")
    .replaceAll(`${ROOT}/`, "")
    .replaceAll(`${scratch}/`, "$TMPDIR/")
    .replaceAll(`${homedir()}/`, "~/");
}
