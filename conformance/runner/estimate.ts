import { setImmediate, setTimeout } from "node:timers/promises";
import { quantile, sum } from "simple-statistics";
import type { Examination } from "./examination.js";
import { type Lane, lanesSharing } from "./lanes.js";

const LONG_RUN_SECONDS = 60;
/** The first cases are the slowest, while programs warm up, so no estimate is made before this. */
const FIRST_ESTIMATE_MS = 3000;
/** Until then programs are warming up, and an estimate is too high: the earlier, the more so. */
const WARM_MS = 24_000;

/** Estimates the seconds left, ever less often, and gives them once the run looks long. Rejects at `signal`. */
export async function awaitLongRun(
  examinations: readonly Examination[],
  lanes: readonly Lane[],
  signal: AbortSignal,
): Promise<number> {
  const started = performance.now();
  for (let pause = FIRST_ESTIMATE_MS; ; pause = performance.now() - started) {
    await setTimeout(pause, undefined, { signal });
    // A queue makes its cases when first asked. All at once, that would hold up the run and Ctrl-C for seconds.
    for (const { queue } of examinations.filter(hasOrdinaryCasesLeft)) {
      queue.estimatedCost();
      await setImmediate(undefined, { signal });
    }
    const seconds = secondsLeft(examinations, lanes);
    if (promisesLongRun(seconds, performance.now() - started)) return seconds;
  }
}

function hasOrdinaryCasesLeft({ ended, requirement }: Examination): boolean {
  return !ended && !requirement.kind.patience;
}

/** Whether an estimate that was made after `elapsedMs` shows that the run will be long. */
export function promisesLongRun(seconds: number, elapsedMs: number): boolean {
  return seconds > LONG_RUN_SECONDS * Math.max(1, WARM_MS / elapsedMs);
}

/**
 * About how long the busiest lane will take over its ordinary cases, in seconds. The pace is that of the quicker
 * requirements, since the others have had cold starts, new processes or waits.
 */
export function secondsLeft(examinations: readonly Examination[], lanes: readonly Lane[]): number {
  const paces = examinations.flatMap(({ counts }) =>
    counts.costedMs > 0 ? counts.costedMs / counts.cost : [],
  );
  if (paces.length === 0) return 0;
  const open = examinations.filter(hasOrdinaryCasesLeft);
  const costForEachLane = ({ requirement, queue, counts }: Examination): number =>
    Math.max(0, queue.estimatedCost() - counts.cost) / lanesSharing(lanes, requirement);
  const costs = lanes.map((lane) =>
    sum(open.filter(({ requirement }) => lane.has(requirement)).map(costForEachLane)),
  );
  return (Math.max(...costs) * quantile(paces, 0.25)) / 1000;
}
