import { now, ownProcessorTime, type Timing } from "./subject.js";
import { ownQueuedTime, TICK, type Usage, usageAtRest } from "./usage.js";

/** Waiting counts as work done elsewhere once it is over a millisecond, and this many times all the processor time. */
const MOSTLY_WAITING = { least: 1e6, factor: 2 };
/** What has ended no longer tells how long it queued. On a busy machine that can be this many times its own time. */
const UNSEEN_QUEUEING = 8;

/** Times a piece of work on an adapter. */
export type Stopwatch = (work: () => Promise<unknown>) => Promise<Timing>;

/** A stopwatch on the process `pid` and its descendants. `ownClock` is the time that the adapter reports itself. */
export function stopwatchOn(pid: number | undefined, ownClock?: () => Promise<number>): Stopwatch {
  return async (work) => {
    const reportedBefore = await ownClock?.();
    const before = await usageAtRest(pid);
    const [queuedAt, ranAt, start] = [ownQueuedTime(), ownProcessorTime(), now()];
    await work();
    const elapsed = now() - start;
    const harness = { ran: ownProcessorTime() - ranAt, queued: ownQueuedTime() - queuedAt };
    const after = await usageAtRest(pid);
    const reported = ownClock && (await ownClock()) - (reportedBefore as number);
    if (!before || !after) return { processor: reported, elapsed };

    const { ran, queued, tick } = usedBetween(before, after);
    const waited = elapsed - ran - queued - harness.ran - harness.queued;
    const workedElsewhere =
      waited > Math.max(MOSTLY_WAITING.least, MOSTLY_WAITING.factor * (ran + harness.ran));
    // An adapter's own clock does not see the programs that it starts.
    const processor = after.childFaults === before.childFaults && reported !== undefined ? reported : ran;
    return {
      elapsed,
      ...(!workedElsewhere && { processor, tick: processor === ran ? tick : undefined }),
      ...(after.peakBytes > before.peakBytes && { peakBytes: after.peakBytes }),
    };
  };
}

function usedBetween(before: Usage, after: Usage): { ran: number; queued: number; tick?: number } {
  let [ran, queued] = [0, 0];
  for (const [id, thread] of after.threads) {
    ran += thread.ran - (before.threads.get(id)?.ran ?? 0);
    queued += thread.queued - (before.threads.get(id)?.queued ?? 0);
  }
  const coarse = after.coarse - before.coarse;
  // Rounding alone can add two ticks for each process.
  const someEnded = after.childFaults !== before.childFaults || coarse > ran + 2 * TICK * after.processes;
  if (!someEnded) return { ran, queued };
  const total = Math.max(ran, coarse);
  return { ran: total, queued: queued + UNSEEN_QUEUEING * (total - ran + TICK), tick: TICK };
}
