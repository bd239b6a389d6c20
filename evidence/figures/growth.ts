import { chart, linesOf } from "../../bench/report/chart.js";
import type { WorkloadResult } from "../../bench/results/results.js";
import { baseline } from "../../bench/start-baselines.js";
import { TRACKER_WORKLOADS } from "../../bench/workloads/tracker-workloads.js";
import { bench, type FigureOptions, writeChart } from "./figures.js";

const SUBJECTS = ["reference", "map", "brute-force"] as const;

export async function measure({ write, small }: FigureOptions): Promise<string> {
  const subjects = (await Promise.all(SUBJECTS.map((name) => baseline(name, ["tracker"], "process")))).flat();
  const workloads = TRACKER_WORKLOADS.filter(({ name }) => name === "local");
  const sizes = [1000, 3000, 10_000, ...(small ? [] : [30_000, 100_000, 300_000])];
  const results = await bench({ subjects, workloads, sizes, budget: 300 });
  const local = results.workloads[0] as WorkloadResult;
  if (write) writeChart("local", chart(local, linesOf(local, results)));
  return "![Fifty small cascades, against the size of the list](charts/local.svg)";
}
