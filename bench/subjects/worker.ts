// The process behind `inProcess`. It takes the name of a list as its argument, and orders over IPC.

import type { List } from "../baselines/list.js";
import { LISTS, type ListName } from "../baselines/lists.js";
import type { Case } from "../workloads/case.js";
import type { Timing } from "./subject.js";
import { timeList } from "./time-list.js";

export type Order = { task: "warm up" | "trial" | "weigh"; built: Case };
export type Reply = Timing | { wrong: string };

/** In microseconds of CPU time, so that a busy machine does not cut the warm-up short. */
const WARM_UP = 120_000;
/** Below this size a list is lost among the other changes to the heap. */
const LEAST_WEIGHED = 30_000;

const loading: Promise<new () => List> = LISTS[process.argv[2] as ListName]();
/** V8 drops a class's optimised code along with its last instance, so one list outlives every collection. */
const alive: { warm?: List; weighed?: List } = {};

function heldBytes(): number {
  // The buffers that one collection frees are still counted until the next.
  gc?.();
  gc?.();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

function warmUp(Class: new () => List, built: Case): Timing {
  const start = process.cpuUsage();
  for (;;) {
    alive.warm = new Class();
    const timing = timeList(alive.warm, built);
    if (process.cpuUsage(start).user >= WARM_UP) return timing;
  }
}

function weigh(Class: new () => List, built: Case): Timing {
  const before = heldBytes();
  alive.weighed = new Class();
  const timing = timeList(alive.weighed, built);
  const bytes = heldBytes() - before;
  alive.weighed = undefined;
  return { ...timing, bytes };
}

process.on("message", async ({ task, built }: Order) => {
  const Class = await loading;
  let reply: Reply;
  try {
    if (task === "warm up") reply = warmUp(Class, built);
    else if (task === "weigh" && built.size >= LEAST_WEIGHED) reply = weigh(Class, built);
    else reply = timeList(new Class(), built);
  } catch (error) {
    reply = { wrong: (error as Error).message };
  }
  // A large list is collected now, and not while the next subject is being timed.
  if (built.size >= LEAST_WEIGHED) gc?.();
  process.send?.(reply);
});
