import { fileURLToPath } from "node:url";
import { adapterFor } from "../../conformance/adapters/implementation.js";
import type { Report } from "../../conformance/core/report.js";
import { PROFILES } from "../../conformance/profiles/index.js";
import { child } from "../../conformance/protocol/child.js";
import { inProcess } from "../../conformance/protocol/in-process.js";
import { DEFAULT_TIMEOUT } from "../../conformance/runner/defaults.js";
import type { SuiteOptions } from "../../conformance/runner/options.js";
import { runSuite } from "../../conformance/runner/run-suite.js";
import { withEveryProfile } from "../faulty/index.js";
import type { Fault } from "../sound/fault.js";

const BUILT = import.meta.url.endsWith(".ts") ? "../../dist/evidence/faulty/main.js" : "../faulty/main.js";
const MAIN = fileURLToPath(new URL(BUILT, import.meta.url));
/** For a fault that is caught by running into the time-out. */
const SHORT_TIMEOUT = 300;

export interface FaultCheck extends Pick<SuiteOptions, "seed" | "runs" | "drawn"> {
  /** Goes on after the fault has been blamed as it should be, to see what else it is blamed on. */
  whole?: boolean;
  /** Leaves out the written cases of the opening, and the small cases. */
  generatedOnly?: boolean;
}

/** The default check of a fault's profile. */
export async function checkFault(
  fault: Fault,
  { whole, generatedOnly, ...options }: FaultCheck,
): Promise<Report> {
  const timeout = fault.hangs ? SHORT_TIMEOUT : DEFAULT_TIMEOUT;
  const launch = fault.stdio
    ? child([process.execPath, MAIN, fault.name])
    : inProcess(adapterFor(withEveryProfile(fault)), timeout);
  const stop = new AbortController();
  const profiles = generatedOnly ? PROFILES.map((each) => ({ ...each, written: undefined })) : PROFILES;
  const { report } = await runSuite(profiles, launch, {
    ...options,
    withoutSmall: generatedOnly,
    timeout,
    only: [fault.profile],
    signal: stop.signal,
    again: () => "",
    onFinding({ requirement, confirmed }) {
      if (!whole && confirmed && requirement.id === fault.blame) stop.abort();
    },
  });
  return report;
}

export function failedIds({ requirements }: Report): string[] {
  return requirements.filter(({ status }) => status === "failed").map(({ id }) => id);
}
