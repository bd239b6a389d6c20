import { fileURLToPath } from "node:url";
import { REQUIREMENTS } from "../profiles/index.js";
import { check } from "../runner/check.js";
import type { RequirementResult } from "../runner/report.js";
import type { Fault } from "./fault.js";

const BUILT = import.meta.url.endsWith(".ts") ? "../../dist/conformance/faulty/main.js" : "main.js";
const MAIN = fileURLToPath(new URL(BUILT, import.meta.url));

/** For a fault that is caught by running into the time-out. */
const SHORT_TIMEOUT = 200;

export interface Hunt {
  /** The row of the requirement that the fault should be blamed on. */
  row?: RequirementResult;
  /** The other requirements that failed. */
  others: string[];
  /** Whether it took the whole profile, since that requirement's own cases did not show the fault. */
  whole: boolean;
}

/**
 * Checks a fault with the cases of its own requirement, which are the same under `only` as in a whole check.
 * If they miss it, as they may under a short time-out on a busy machine, the default check of its profile decides.
 */
export async function hunt(fault: Fault, seed: number, fallBack = true): Promise<Hunt> {
  async function attempt(only: string, timeout?: number): Promise<Hunt> {
    const subject = fault.stdio ? [process.execPath, MAIN, fault.name] : fault.implementation();
    const { requirements } = await check(subject, { seed, only: [only], timeout });
    const failed = requirements.filter(({ status }) => status === "failed");
    const row = failed.find(({ id }) => id === fault.blame);
    return {
      row,
      others: failed.flatMap(({ id }) => (id === fault.blame ? [] : id)),
      whole: only !== fault.blame,
    };
  }
  const quick = await attempt(fault.blame, fault.hangs && SHORT_TIMEOUT);
  return quick.row || !fallBack ? quick : attempt(fault.blame.replace(/\..*/, ""));
}

/** For the rest of this process, a failure is reported as it was found. Shrinking changes no verdict. */
export function stopShrinking(): void {
  for (const requirement of REQUIREMENTS) {
    requirement.kind.smaller = undefined;
    requirement.plainer = undefined;
  }
}
