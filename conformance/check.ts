import { UsageError } from "../text/usage-error.js";
import { visible } from "../text/visible.js";
import { adapterFor, type Implementation } from "./adapters/implementation.js";
import { amended } from "./amend-hello.js";
import { asOptions } from "./as-options.js";
import type { Report as AnyReport, RequirementResult } from "./core/report.js";
import { type CheckOptions, checkOptions, parseOptions } from "./options.js";
import type { ProfileName } from "./profiles/registry.js";
import { child } from "./protocol/child.js";
import { inProcess } from "./protocol/in-process.js";
import { DEFAULT_TIMEOUT } from "./runner/defaults.js";

export interface Report extends AnyReport {
  requirements: (RequirementResult & { profile: ProfileName })[];
}

/**
 * Runs the suite on an implementation in this process, or on an adapter given as a program and its arguments.
 * The report's `verdict` says how it went; only bad options, a bad file or a bad `hello` reject.
 * Notices about the baseline and the corpus go to `console.warn`.
 */
export async function check(
  subject: Implementation | readonly string[],
  options: CheckOptions = {},
): Promise<Report> {
  const data = parseOptions(checkOptions, options, "bad options for check");
  // Loaded late, so that an adapter which only calls `serve` starts quickly.
  const { runWithStored } = await import("./stored/stored-run.js");
  const launch =
    "name" in subject ? inProcess(adapterFor(subject), data.timeout ?? DEFAULT_TIMEOUT) : child(subject);
  const { signal: _, updateBaseline: __, ...repeatable } = data;
  const call = (changes: CheckOptions): string =>
    `check(implementation, ${JSON.stringify({ ...repeatable, ...changes })})`;
  const { report, notices, saves } = await runWithStored(amended(launch, data), {
    ...data,
    again: (only, seed, baseline) => call({ only, seed, baseline }),
    replayCommand: () => call({}),
  }).catch((error: unknown) => {
    throw error instanceof UsageError ? new UsageError(asOptions(error.message)) : error;
  });
  for (const notice of notices) warn(asOptions(notice));
  for (const save of saves) for (const line of await save()) warn(line);
  for (const { counterexample } of report.requirements)
    if (counterexample?.hint) counterexample.hint = asOptions(counterexample.hint);
  return JSON.parse(JSON.stringify({ ...report, problems: report.problems.map(asOptions) })) as Report;
}

function warn(line: string): void {
  console.warn(`dagcheck: ${visible(line)}`);
}
