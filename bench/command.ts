import { join } from "node:path";
import { type Output, prepareOutputs } from "../conformance/stored/prepare-outputs.js";
import { jsonText, writeFile } from "../conformance/stored/write-file.js";
import { UsageError } from "../text/usage-error.js";
import { allowedWorkloads, chooseWorkloads, type WorkloadOptions } from "./choose-workloads.js";
import { chart } from "./report/chart.js";
import { comparisonText } from "./report/comparison.js";
import { closingText } from "./report/summary.js";
import { openingText, workloadText } from "./report/table.js";
import { checkComparable, compare, wasCompared } from "./results/compare.js";
import { type Results, readResults } from "./results/results.js";
import { type BenchOptions, type Observer, runBench } from "./run-bench.js";
import { type BaselineOptions, baseline, baselineNames, optionalBaseline } from "./start-baselines.js";
import { overProtocol } from "./subjects/over-protocol.js";
import type { Subject } from "./subjects/subject.js";
import { PROFILES, type Workload } from "./workloads/workload.js";

export interface CommandOptions
  extends WorkloadOptions,
    BaselineOptions,
    Pick<BenchOptions, "sizes" | "seed" | "budget"> {
  /** The adapter to measure. With none, it is the reference. */
  command: string[];
  json?: string;
  svg?: string;
  compare?: string;
}

/** `dagcheck bench`, from its options to its exit code. Whatever can be refused is refused before the run. */
export async function benchCommand(options: CommandOptions): Promise<0 | 1> {
  const { json, svg, compare: oldFile } = options;
  const asked = await chooseWorkloads(options);
  const old = oldFile ? readResults(oldFile) : undefined;
  const chartFile = (name: string): string => join(svg ?? "", `${name}.svg`);
  const charts = svg ? resultNames(asked).map((name): Output => ["--svg", chartFile(name), "chart"]) : [];
  prepareOutputs(
    [["--json", json, "bench"], ...charts],
    [options.graph, oldFile, options.python, ...options.command],
  );

  const out = json === "-" ? process.stderr : process.stdout;
  const results = await withSubjects(options, asked, (run) =>
    runBench(run, {
      ...printing(out),
      started(begun) {
        if (oldFile && old) checkComparable(oldFile, old, begun, resultNames(run.workloads));
        out.write(openingText(begun));
      },
    }),
  );
  out.write(closingText(results));

  if (json === "-") process.stdout.write(jsonText(results));
  else if (json) writeFile(json, jsonText(results));
  if (svg)
    for (const workload of results.workloads) writeFile(chartFile(workload.name), chart(workload, results));

  if (results.workloads.some(({ series }) => series.some(({ verdict }) => verdict === "wrong"))) return 1;
  if (!oldFile || !old) return 0;
  const comparisons = compare(old, results);
  out.write(comparisonText(oldFile, comparisons));
  if (!comparisons.some(wasCompared)) {
    throw new UsageError(`nothing could be compared with ${oldFile}; raise --budget or --sizes in both runs`);
  }
  return comparisons.some(({ outcome }) => outcome === "regressed") ? 1 : 0;
}

function resultNames(workloads: Workload[]): string[] {
  return workloads.flatMap(({ phases }) => phases.map(({ name }) => name));
}

/** Starts the subject under test and the baselines for its profiles, and stops them all after `use`. */
async function withSubjects(
  options: CommandOptions,
  asked: Workload[],
  use: (run: BenchOptions) => Promise<Results>,
): Promise<Results> {
  const subjects: Subject[] = [];
  const notes: string[] = [];
  try {
    const adapter = options.command.length > 0 ? await overProtocol("adapter", options.command) : undefined;
    if (adapter) subjects.push(adapter);
    const workloads = adapter ? allowedWorkloads(asked, adapter, notes) : asked;
    const profiles = PROFILES.filter((profile) =>
      (workloads.length > 0 ? workloads : asked).some((workload) => workload.profile === profile),
    );
    if (!adapter) subjects.push(...(await baseline("reference", profiles)));
    for (const name of baselineNames(options).filter((name) => name !== subjects[0]?.id)) {
      subjects.push(...(await optionalBaseline(name, profiles, options, notes)));
    }
    return await use({ ...options, subjects, workloads, notes });
  } finally {
    await Promise.all(subjects.map((subject) => subject.stop()));
  }
}

function printing(out: NodeJS.WriteStream): Observer {
  const progress = (text: string): void => {
    if (process.stderr.isTTY && process.env.TERM !== "dumb") process.stderr.write(`\r\x1b[K${text}`);
  };
  return {
    progress,
    measured(workload, phases, results) {
      progress("");
      out.write(workloadText(workload, phases, results));
    },
  };
}
