import { fileURLToPath } from "node:url";
import { REQUIREMENTS } from "../profiles/index.js";
import { check } from "../runner/check.js";
import type { Report } from "../runner/report.js";
import type { Fault } from "./fault.js";

const BUILT = import.meta.url.endsWith(".ts") ? "../../dist/conformance/faulty/main.js" : "main.js";
const MAIN = fileURLToPath(new URL(BUILT, import.meta.url));

/** Only for faults that are caught by running into it, where a busy machine cannot change the verdict. */
const SHORT_TIMEOUT = 200;

/** Checks a fault. A requirement's cases are the same under `only` as in a whole check. */
export function hunt(fault: Fault, seed: number, only: string = fault.blame): Promise<Report> {
  const subject = fault.stdio ? [process.execPath, MAIN, fault.name] : fault.implementation();
  return check(subject, { seed, only: [only], timeout: fault.hangs ? SHORT_TIMEOUT : undefined });
}

/** For the rest of this process, a failure is reported as it was found. Shrinking changes no verdict. */
export function stopShrinking(): void {
  for (const requirement of REQUIREMENTS) {
    requirement.kind.smaller = undefined;
    requirement.plainer = undefined;
  }
}
