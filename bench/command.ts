import { join } from "node:path";
import { type Output, prepareOutputs } from "../conformance/stored/prepare-outputs.js";
import { readJson } from "../conformance/stored/read-stored.js";
import { jsonText, writeFile } from "../conformance/stored/write-file.js";
import { UsageError } from "../text/usage-error.js";
import { visible } from "../text/visible.js";
import { allowedWorkloads, chooseWorkloads, type WorkloadOptions } from "./choose-workloads.js";
import { chart, linesOf } from "./report/chart.js";
import { resultsPage } from "./report/page.js";
import { comparisonText, resultsText } from "./report/text.js";
import { checkComparable, compare } from "./results/compare.js";
import { resultsIn } from "./results/read-results.js";
import type { Results } from "./results/results.js";
import { type BenchOptions, runBench } from "./run-bench.js";
import { type BaselineOptions, baseline, baselinesFor } from "./start-baselines.js";
import { overProtocol } from "./subjects/over-protocol.js";
import type { Subject } from "./subjects/subject.js";
import { PROFILES, type Workload } from "./workloads/workload.js";

export interface CommandOptions
  extends WorkloadOptions,
    BaselineOptions,
    Pick<BenchOptions, "sizes" | "seed" | "budget"> {
  /** The adapter to measure. With none, it is the engine. */
  command: string[];
  /** Changes to the claims in its `hello`. */
  claim?: readonly string[];
  json?: string;
  html?: string;
  svg?: string;
  compare?: string;
}

/** `dagcheck bench`, from its options to its exit code. Whatever can be refused is refused before the run. */
export async function benchCommand(options: CommandOptions): Promise<0 | 1> {
  const { command, json, html, svg, compare: oldFile } = options;
  const asked = await chooseWorkloads(options);
  const names = asked.flatMap(({ phases }) => phases.map(({ name }) => name));
  const old = oldFile ? resultsIn(await readJson(oldFile, "bench")) : undefined;
  if (oldFile && old) checkComparable(oldFile, old, command.length > 0, names);
  const chartFile = (name: string): string => join(svg ?? "", `${name}.svg`);
  const charts = svg ? names.map((name): Output => ["--svg", chartFile(name), "chart"]) : [];
  const outputs: Output[] = [["--json", json, "bench"], ["--html", html, "html"], ...charts];
  const inputs = [options.graph, oldFile, options.python, ...command];
  prepareOutputs(outputs, inputs);

  const results = await measure(options, asked);
  const out = json === "-" || html === "-" ? process.stderr : process.stdout;
  out.write(resultsText([results]));
  // Someone else may have made one of the files during the run.
  prepareOutputs(outputs, inputs);
  if (json) write(json, jsonText(results));
  if (html) write(html, resultsPage([results]));
  for (const workload of svg ? results.workloads : [])
    write(chartFile(workload.name), chart(workload, linesOf(workload, results)).source);

  if (results.workloads.some(({ series }) => series.some(({ verdict }) => verdict === "wrong"))) return 1;
  if (!oldFile || !old) return 0;
  const comparisons = compare(old, results);
  out.write(comparisonText(oldFile, comparisons));
  if (comparisons.every(({ outcome }) => outcome === "not compared"))
    throw new UsageError(
      `nothing could be compared with ${oldFile}; save it again, with a larger --budget if need be`,
    );
  return comparisons.some(({ outcome }) => outcome === "regressed") ? 1 : 0;
}

/** Starts the subject under test and the baselines for its profiles, measures them, and stops them. */
async function measure(options: CommandOptions, asked: Workload[]): Promise<Results> {
  const subjects: Subject[] = [];
  const notes: string[] = [];
  try {
    const { command, claim } = options;
    const adapter = command.length > 0 ? await overProtocol("adapter", command, { claim }) : undefined;
    if (adapter) subjects.push(adapter);
    const workloads = adapter ? allowedWorkloads(asked, adapter, notes) : asked;
    const profiles = PROFILES.filter((profile) => workloads.some((workload) => workload.profile === profile));
    if (!adapter) subjects.push(...(await baseline("reference", profiles, "process")));
    for await (const one of baselinesFor(subjects[0] as Subject, profiles, options, notes))
      subjects.push(one);
    return await runBench({ ...options, subjects, workloads, notes, progress });
  } finally {
    progress("");
    await Promise.all(subjects.map((subject) => subject.stop()));
  }
}

function progress(text: string): void {
  if (process.stderr.isTTY && process.env.TERM !== "dumb")
    process.stderr.write(`\r\x1b[K${visible(text).slice(0, (process.stderr.columns || 80) - 1)}`);
}

function write(path: string, text: string): void {
  if (path === "-") process.stdout.write(text);
  else writeFile(path, text);
}
