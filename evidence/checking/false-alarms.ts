import { adapterFor, type Implementation } from "../../conformance/adapters/implementation.js";
import type { Report } from "../../conformance/core/report.js";
import { PROFILES } from "../../conformance/profiles/index.js";
import { child } from "../../conformance/protocol/child.js";
import { inProcess } from "../../conformance/protocol/in-process.js";
import type { SuiteOptions } from "../../conformance/runner/options.js";
import { runSuite } from "../../conformance/runner/run-suite.js";

/** A lawful implementation never runs into this, so it can be long enough for a busy machine. */
const TIMEOUT = 30_000;

/** Runs the suite on a lawful implementation, or on an adapter given as a program and its arguments. */
export async function checkLawful(
  subject: Implementation | string[],
  options: Omit<SuiteOptions, "again">,
): Promise<Report> {
  const launch = Array.isArray(subject) ? child(subject) : inProcess(adapterFor(subject), TIMEOUT);
  return (await runSuite(PROFILES, launch, { timeout: TIMEOUT, ...options, again: () => "" })).report;
}

/** All that keeps a report from passing, in words. */
export function alarmsIn({ requirements, problems, doubts = [] }: Report): string[] {
  const failures = requirements.flatMap(({ id, status, note, counterexample }) => {
    if (!counterexample) return status === "unjudged" ? `${id} ${note}` : [];
    const { lines, subject, expected, actual, stderr = "" } = counterexample;
    return [id, ...lines, `${subject}: expected ${expected}, got ${actual}`, stderr].join("\n    ").trimEnd();
  });
  return [...failures, ...problems, ...doubts];
}
