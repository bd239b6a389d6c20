import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { reportSchema } from "../../conformance/core/report.js";
import { probeFile } from "../../conformance/probe/probe.js";
import { claimedPart } from "../../conformance/reporters/summary.js";
import { readReport } from "../../conformance/stored/read-reports.js";
import { ROOT } from "./root.js";
import type { Checked, Subject } from "./subject.js";

export const SEED = 1;

/** From the project's root. */
export function reportPath({ id }: Subject): string {
  return `evidence/compatibility/reports/${id}.json`;
}

function proposalPath({ id }: Subject): string {
  return `evidence/compatibility/probes/${id}.json`;
}

/** Those that have a recorded report, with it. */
export function recorded(subjects: Subject[]): Promise<Checked[]> {
  const present = subjects.filter((subject) => existsSync(join(ROOT, reportPath(subject))));
  return Promise.all(
    present.map(async (subject) => {
      const file = join(ROOT, proposalPath(subject));
      const proposal = existsSync(file) ? probeFile.parse(JSON.parse(readFileSync(file, "utf8"))) : undefined;
      return { ...subject, report: await readReport(join(ROOT, reportPath(subject))), proposal };
    }),
  );
}

/** Runs a built program in the project's root, and gives what it prints. */
function node(args: string[], statuses: number[], variables: Record<string, string>): string {
  const env = { ...process.env, ...variables };
  const options = { cwd: ROOT, env, encoding: "utf8", maxBuffer: Number.POSITIVE_INFINITY } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, args, options);
  if (status === null || !statuses.includes(status)) throw new Error(`${args.join(" ")}: ${stdout}${stderr}`);
  return stdout;
}

/** It may fail requirements, but must reach a verdict. */
export function dagcheck(args: string[], variables: Record<string, string> = {}): void {
  node(["dist/cli/main.js", ...args], [0, 1], variables);
}

/** Checks and probes a system, and keeps what they give in place of the last. */
export function record(subject: Subject): void {
  const { id, budget, timeout, module, command = [], installation } = subject;
  // An adapter that is killed cannot remove its own temporary files.
  const scratch = mkdtempSync(join(tmpdir(), "dagcheck-system-"));
  const variables = {
    TMPDIR: scratch,
    DAGCHECK_PYTHON: installation?.bin ? join(ROOT, installation.bin, "python3") : "",
  };
  try {
    // A check that reaches no verdict must not replace the recorded report.
    const json = join(scratch, "report.json");
    const flags = Object.entries({ seed: SEED, budget, timeout, json, module }).flatMap(([name, value]) =>
      value ? [`--${name}`, `${value}`] : [],
    );
    dagcheck(["check", ...flags, "--", ...command], variables);
    const report = reportSchema.parse(JSON.parse(withoutMachinePaths(readFileSync(json, "utf8"), scratch)));
    writeFileSync(join(ROOT, reportPath(subject)), `${JSON.stringify(claimedPart(report), null, 2)}\n`);
    const proposal = node(["dist/evidence/compatibility/blind-probe.js", id], [0], variables);
    writeFileSync(join(ROOT, proposalPath(subject)), proposal);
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
