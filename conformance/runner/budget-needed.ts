import type { Report } from "../core/report.js";
import type { ProfileCheck } from "./profile-check.js";

/** The estimate errs on the long side, since a second run that falls short too is worse than a long one. */
const MARGIN = 1.5;
/** A hang takes one time-out to show, and up to two more to be shrunk and seen again. */
const TIMEOUTS_FOR_A_HANG = 3;

/** About the budget, in seconds, with which a run that was cut short would have had a verdict. */
export function budgetNeeded(
  checks: readonly ProfileCheck[],
  { ms, doubts }: Report,
  timeout: number,
): number {
  const msLeft = checks.map((check) => {
    const { stream, latest, totals, findings } = check;
    const mayHang = doubts !== undefined || findings.all.some(({ confirmed }) => !confirmed);
    const waits =
      mayHang && latest
        ? TIMEOUTS_FOR_A_HANG * timeout * (latest.testCase.kind.timeoutFactor?.(latest.testCase.data) ?? 1)
        : 0;
    if (!stream.inOpening) return waits;
    const cost = stream.costOfOpening() + (latest?.cost ?? 0);
    // With no case to go by, all that is known is that the first did not end in time.
    return waits + (totals.cost > 0 ? check.msFor(cost) : (ms * cost) / (latest?.cost ?? cost + 1));
  });
  const seconds = (MARGIN * msLeft.reduce((sum, each) => sum + each, ms)) / 1000;
  return Number(Math.ceil(seconds).toPrecision(2));
}
