import { verdictWords } from "../../bench/report/answer.js";
import { chart, type Line } from "../../bench/report/chart.js";
import { count, duration } from "../../bench/report/numbers.js";
import { judgeGrowth } from "../../bench/results/growth.js";
import { type Series, timeOf, type WorkloadResult } from "../../bench/results/results.js";
import { overProtocol } from "../../bench/subjects/over-protocol.js";
import { packageFile } from "../../bench/subjects/package-file.js";
import { GRAPH_WORKLOADS } from "../../bench/workloads/graph-workloads.js";
import { bench, type FigureOptions, table, writeChart } from "./figures.js";

const MAIN = packageFile("dist/cli/main.js");
const library = (name: string): string => packageFile(`dist/evidence/systems/libraries/${name}.js`);
const runner = (file: string): string => packageFile(`evidence/systems/runners/${file}`);

/** The arguments of `node` for each system's adapter. Those that can go on after a failure do. */
const SYSTEMS: Record<string, string[]> = {
  dagcheck: [MAIN, "serve"],
  "p-graph": [library("p-graph-continue")],
  async: [library("async")],
  "LangGraph JS": ["--import", "tsx", runner("langgraph.mts")],
  make: [MAIN, "bridge", runner("make-k.sh")],
  ninja: [MAIN, "bridge", runner("ninja.sh")],
  "our Bash alone": [MAIN, "bridge", packageFile("evidence/figures/translation-alone.sh")],
};

/** LangGraph is slow to load. */
const START_UP_MS = 120_000;
const WORKLOAD: WorkloadResult = {
  name: "A run whose root fails",
  title: "processor time from the request to the result, on the layered graph",
  phase: "run",
  unit: "task",
  stated: 1,
  series: [],
};

/** Starting and the cascade together, since systems divide the same work between them differently. */
async function wholeRun(name: string, sizes: number[]): Promise<Series> {
  const command = [process.execPath, ...(SYSTEMS[name] as string[])];
  const subjects = [await overProtocol(name, command, { startUpMs: START_UP_MS, fromOutside: true })];
  const workloads = GRAPH_WORKLOADS.filter((one) => one.name === "layered" && one.isCascade);
  const results = await bench({ subjects, workloads, sizes, budget: 80 });
  const [cascade, build] = results.workloads.map(({ series }) => series[0]) as [Series, Series];
  const points = build.points.map((point, index) => {
    const { samples = [], resolution = 0 } = cascade.points[index] ?? {};
    const sums = point.samples.map((time, trial) => time + (samples[trial] as number));
    return { ...point, samples: sums, resolution: point.resolution + resolution };
  });
  const { exponent, verdict } = judgeGrowth({ ...build, points }, 1);
  return { ...build, points, exponent, verdict };
}

export async function measure({ write, small }: FigureOptions): Promise<string> {
  // At 30,000 steps, Bash overflows its stack on the graph that the bridge gives it.
  const sizes = small ? [30, 100] : [100, 300, 1000, 3000, 10_000];
  const tabled = small ? sizes : [1000, 10_000];
  const lines: Line[] = [];
  for (const name of Object.keys(SYSTEMS))
    lines.push({ name, series: await wholeRun(name, sizes), place: lines.length });
  if (write) writeChart("league", chart(WORKLOAD, lines));
  const rows = lines.map(({ name, series }) => {
    const points = tabled.map((size) => series.points.find((point) => point.size === size));
    return [
      name,
      ...points.map((point) => (point ? duration(timeOf(point)) : "")),
      verdictWords(series, WORKLOAD),
    ];
  });
  return table([["Steps", ...tabled.map(count), "Growth"], ...rows]);
}
