import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** Linux counts a living thread's time in nanoseconds, and the time of what has ended in ticks of this many. */
export const TICK = 1e7;
/** How many milliseconds a main thread is given to come to rest, and one in the background, such as a compiler's. */
const MOST_WAITED = { main: 100, other: 15 };

/** What a process and its descendants have used so far. Times are in nanoseconds. */
export interface Usage {
  /** For each living thread, how long it has run and how long it has queued for a processor. */
  threads: Map<string, { ran: number; queued: number }>;
  /** The processor time in whole ticks, with that of the threads and children that have ended. */
  coarse: number;
  /** The page faults of the children that have ended, which show that one has, however short its life. */
  childFaults: number;
  processes: number;
  peakBytes: number;
  /** How many milliseconds the threads that are running may be waited for. */
  worthWaiting: number;
}

/**
 * A thread's time is exact only while it is off the processor, so this waits for all of them to sleep. Gives nothing
 * if the process has gone or the system has no /proc.
 */
export async function usageAtRest(pid: number | undefined): Promise<Usage | undefined> {
  const start = performance.now();
  for (;;) {
    const counts = { coarse: 0, childFaults: 0, processes: 0, peakBytes: 0, worthWaiting: 0 };
    const usage = { ...counts, threads: new Map() };
    add(`/proc/${pid}`, usage);
    if (usage.threads.size === 0) return undefined;
    if (performance.now() - start >= usage.worthWaiting) return usage;
    await sleep(2);
  }
}

/** How long this process's main thread has queued for a processor. */
export function ownQueuedTime(): number {
  return numbersIn(read("/proc/self/schedstat"))[1] ?? 0;
}

function add(folder: string, usage: Usage): void {
  const fields = statOf(folder);
  if (fields.length < 15) return;
  usage.processes++;
  usage.childFaults += Number(fields[8]);
  for (const ticks of fields.slice(11, 15)) usage.coarse += TICK * Number(ticks);
  usage.peakBytes += 1024 * Number(/^VmHWM:\s*(\d+)/m.exec(read(`${folder}/status`))?.[1] ?? 0);
  for (const id of unlessGone(() => readdirSync(`${folder}/task`)) ?? []) {
    const thread = `${folder}/task/${id}`;
    const wait = MOST_WAITED[folder === `/proc/${id}` ? "main" : "other"];
    if (statOf(thread)[0] === "R") usage.worthWaiting = Math.max(usage.worthWaiting, wait);
    const [ran, queued = 0] = numbersIn(read(`${thread}/schedstat`));
    if (ran) usage.threads.set(id, { ran, queued });
    for (const child of numbersIn(read(`${thread}/children`))) add(`/proc/${child}`, usage);
  }
}

/** The fields that follow the program's name: its state is at 0, cminflt at 8, and utime to cstime at 11 to 14. */
function statOf(folder: string): string[] {
  return read(`${folder}/stat`)
    .replace(/^.*\) /s, "")
    .split(" ");
}

function numbersIn(text: string): number[] {
  return text.match(/\d+/g)?.map(Number) ?? [];
}

function read(path: string): string {
  return unlessGone(() => readFileSync(path, "utf8")) ?? "";
}

/** A thread may end between the listing of its folder and the reading. */
function unlessGone<T>(reading: () => T): T | undefined {
  try {
    return reading();
  } catch {
    return undefined;
  }
}
