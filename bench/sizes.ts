import type { Workload } from "./workloads/workload.js";

/** The time of so small a case is the fixed cost of a trial, which sets the resolution. */
export const SMALLEST_CASE = 10;

const DEFAULT_SIZES = [30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000, 300_000, 1_000_000];
/** The model, which judges a run, is too slow for a larger one. */
const LARGEST_RUN = 100_000;

/** The sizes to try a workload at, in ascending order. There are none if the user's graph is over the limit. */
export function sizesFor(workload: Workload, asked = DEFAULT_SIZES, mostNodes = Infinity): number[] {
  const most = Math.min(mostNodes, workload.profile === "graph" ? LARGEST_RUN : Infinity);
  const sizes = [...new Set(asked.map((size) => Math.min(size, most)))];
  return (workload.sizes?.(sizes) ?? sizes).filter((size) => size <= mostNodes);
}
