import { isClear, isTrusted } from "../results/growth.js";
import type { Results, Series, WorkloadResult } from "../results/results.js";
import { areAlike, seriesOf, timeOf } from "../results/results.js";
import { lastInCommon, MARKS, verdictWords } from "./answer.js";
import { count, duration, figure } from "./numbers.js";

/** Rows of cells, of which the first is the heading. */
export type Table = string[][];

const REACHED = {
  process: "is called directly, in a process of its own",
  inside: "is timed inside its own process, from each call to its return",
  protocol: "is timed as a whole process, with the adapter's work of reading messages and translating graphs",
};

/** One row for each workload: the verdict on the subject under test, its time, and the baselines' beside it. */
export function detailsOf({ subjects: [, ...baselines], workloads }: Results): Table {
  const rows = workloads.flatMap((workload) =>
    workload.series.slice(0, 1).map((tested) => {
      const last = tested.points.at(-1);
      const { bytesPerTask, peakBytes } = last ?? {};
      return [
        workload.name,
        verdictCell(tested, workload),
        tested.exponent?.toFixed(2) ?? "",
        last ? count(last.size) : "",
        timeCell(tested),
        last && isClear(last) && last.units > 0 ? `${duration(timeOf(last) / last.units)}` : "",
        bytesPerTask ? `${figure(bytesPerTask)} B/task` : peakBytes ? `${figure(peakBytes / 1e6)} MB` : "",
        ...baselines.map(({ id }) => baselineCell(tested, seriesOf(workload, id))),
      ];
    }),
  );
  const head = [
    "workload",
    "verdict",
    "growth",
    "size",
    "time",
    "each",
    "memory",
    ...baselines.map(({ name }) => name),
  ];
  const isFilled = (_: string, column: number): boolean => rows.some((row) => row[column]);
  return [head, ...rows].map((row) => row.filter(isFilled));
}

/** The subjects of several runs, at the largest size that all of them reached. Separate runs get no ratios. */
export function sideBySide(all: Results[]): Table {
  const names = [...new Set(all.flatMap(({ workloads }) => workloads.map(({ name }) => name)))];
  const rows = names.map((name) => {
    const workloads = all.map(({ workloads }) => workloads.find((workload) => workload.name === name));
    const size = Math.min(...workloads.flatMap((workload) => workload?.series[0]?.points.at(-1)?.size ?? []));
    const cells = workloads.map((workload) => {
      const [tested] = workload?.series ?? [];
      if (!workload || !tested) return "";
      const point = tested.points.find((point) => point.size >= size);
      const time = point ? `, ${timeCell(tested, point)} at ${count(point.size)}` : "";
      return `${verdictCell(tested, workload)}${time}`;
    });
    return [name, ...cells];
  });
  return [["workload", ...all.map(({ subjects }) => subjects[0].name)], ...rows];
}

/** How to read the tables, and how each run was made. */
export function methodOf(all: Results[]): string[] {
  const series = all.flatMap(({ workloads }) => workloads.flatMap(({ series }) => series));
  const legend = [
    "A time is the processor time of the fastest trial; ≤ marks one that is near the cost of a tiny case.",
    series.some(({ clock }) => clock === "elapsed") &&
      "* marks elapsed time, where processor time was unknown or the work was done in another program.",
    'Growth is k in time ≈ size^k, and "each" is the time for one edge or step.',
    all.some(({ subjects }) => subjects.length > 1) &&
      "A ratio is your time over the baseline's, where both were timed alike, repeatedly, at that size.",
    series.some(({ points }) => points.at(-1)?.peakBytes) &&
      "Memory in MB is that of the processes, where it reached a new peak.",
  ];
  const runs = all.flatMap(({ subjects: [{ name, via }], machine, seed, notes }) => [
    `${name} ${REACHED[via]}.`,
    `${machine.cpu}, ${machine.cores} cores, Node ${machine.node}, seed ${seed}.`,
    ...notes.map((note) => `Note${all.length > 1 ? ` on ${name}` : ""}: ${note}.`),
  ]);
  return [...legend.filter((line) => line !== false), ...runs];
}

function verdictCell(series: Series, workload: WorkloadResult): string {
  const why = series.verdict === "wrong" ? undefined : series.stopped?.why;
  const ending = why === "crash" ? ", then crashed" : why === "timeout" ? ", then timed out" : "";
  return `${ending ? MARKS.wrong : MARKS[series.verdict]} ${verdictWords(series, workload)}${ending}`;
}

function timeCell({ clock, points }: Series, point = points.at(-1)): string {
  if (!point) return "";
  const time = duration(Math.max(timeOf(point), point.resolution));
  return `${isClear(point) ? "" : "≤ "}${time}${clock === "elapsed" ? "*" : ""}`;
}

function baselineCell(tested: Series, baseline: Series | undefined): string {
  const pair = baseline && lastInCommon(tested, baseline);
  if (baseline?.verdict === "wrong") return "wrong answer";
  if (!baseline || !pair) return "";
  const [ours, theirs] = pair;
  const time = `${baseline.verdict === "exceeds" ? `${MARKS.exceeds} ` : ""}${timeCell(baseline, theirs)}`;
  // A baseline that got less far is also less warm, so a ratio would flatter the subject.
  if (ours !== tested.points.at(-1)) return `${time} at ${count(ours.size)}`;
  const hasRatio = areAlike(tested, baseline) && pair.every(isClear) && pair.every(isTrusted);
  return hasRatio ? `${time} (${figure(timeOf(ours) / timeOf(theirs))}×)` : time;
}
