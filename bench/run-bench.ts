import { cpus, loadavg } from "node:os";
import { VERSION } from "../conformance/core/version.js";
import { Measurement } from "./measurement.js";
import { RESULTS_VERSION, type Results, type WorkloadResult } from "./results/results.js";
import { sizesFor } from "./sizes.js";
import type { Subject } from "./subjects/subject.js";
import type { Case } from "./workloads/case.js";
import type { Workload } from "./workloads/workload.js";

/** One measurement may take this part of what is left of a stage, so that a few are settled before all are begun. */
const FIRST_SHARE = 0.6;

export interface BenchOptions {
  /** The one under test comes first. The caller stops them. */
  subjects: Subject[];
  /** Those that the subject under test can run. */
  workloads: Workload[];
  sizes?: number[];
  seed: number;
  /** In seconds, for the whole run. */
  budget: number;
  notes?: string[];
  progress?(text: string): void;
}

/** The measurements of one workload: the subject under test, and then each baseline that can run it. */
type Row = [Measurement, ...Measurement[]];

/** A measurement, and the sizes at which it wants a trial next. */
type Goal = [Measurement, () => number[]];

export async function runBench(options: BenchOptions): Promise<Results> {
  const rows = options.workloads.map((workload) => rowOf(workload, options));
  const cascades = rows.filter(([{ workload }]) => workload.isCascade);
  const all = [...new Set([...cascades, ...rows])];
  const start = performance.now();
  /** Pursues these goals until this part of the budget is spent. */
  const pursue = (goals: Goal[], part: number): Promise<void> =>
    pursueUntil(start + part * 1000 * options.budget, goals, options);

  await pursue(cascades.map(settleCascade), 0.85);
  // The answer quotes one baseline, and a stack that overflows does so on the first workload, the chain.
  const firstBaselines = cascades.flatMap((row) => follow(row).slice(1, 2));
  await pursue(firstBaselines, 0.92);
  await pursue(cascades.slice(0, 1).map(climb), 0.9);
  for (let sizes = -1; sizes !== sizesReached(rows); ) {
    sizes = sizesReached(rows);
    await pursue(all.map(settle), 0.95);
    await pursue(all.flatMap(follow), 1);
    await pursue(all.map(climb), 0.85);
  }
  await pursue(all.map(settle), 1);
  // Whoever names the sizes gets a time for each subject, however small the budget.
  const untried = options.sizes ? rows.flat().filter(({ largestSize }) => largestSize === 0) : [];
  for (const one of untried) if (one.nextSize) await one.trial(one.nextSize, 0);

  const subjects = options.subjects
    .filter((subject, _, all) => subject === all.find(({ id }) => id === subject.id))
    .map(({ id, name, via }) => ({ id, name, via })) as Results["subjects"];
  const { seed, notes = [] } = options;
  return {
    bench: RESULTS_VERSION,
    dagcheck: VERSION,
    seed,
    machine: describeMachine(),
    subjects,
    workloads: rows.flatMap(resultsOf),
    notes: [...notes, ...busyNote()],
  };
}

function settleCascade([tested]: Row): Goal {
  return [tested, () => tested.sizesToSettle(tested.workload.phases.slice(0, 1))];
}

function settle([tested]: Row): Goal {
  return [tested, () => tested.sizesToSettle()];
}

/** Every subject gets repeated times at the sizes of the one under test, for ratios and for `--compare`. */
function follow(row: Row): Goal[] {
  return row.map((one) => [one, () => one.sizesToReach(row[0].largestSize)]);
}

/** One size further, which may show a crash or a cost that was hidden. */
function climb([tested]: Row): Goal {
  const { nextSize = 0 } = tested;
  return [tested, () => tested.sizesToReach(nextSize).filter((size) => size === nextSize)];
}

function sizesReached(rows: Row[]): number {
  return rows.reduce((total, [{ largestSize }]) => total + largestSize, 0);
}

/** Each goal gets a turn with its share of the time, and then one with whatever is left. */
async function pursueUntil(end: number, goals: Goal[], { progress }: BenchOptions): Promise<void> {
  for (const share of [FIRST_SHARE, 1]) {
    for (const [one, wanted] of goals) {
      const turnEnd = performance.now() + share * (end - performance.now());
      for (;;) {
        const left = turnEnd - performance.now();
        // A new size is worth beginning only if it can be repeated.
        const size = wanted().find((size) => (size > one.largestSize ? 2 : 1) * one.estimate(size) < left);
        if (!size) break;
        progress?.(`${one.subject.name}: ${one.workload.phases[0]?.name} at ${size.toLocaleString("en")}`);
        await one.trial(size, left);
      }
    }
  }
}

function rowOf(workload: Workload, { subjects, sizes: asked, seed }: BenchOptions): Row {
  const able = subjects.filter((subject) => subject.supports(workload));
  const sizes = sizesFor(workload, asked, able[0]?.limits?.nodes);
  const cases = new Map<number, Case>();
  function caseAt(size: number): Case {
    if (!cases.has(size)) cases.set(size, workload.make(size, seed));
    return cases.get(size) as Case;
  }
  return able.map((subject, index) => {
    const allowed = sizes.filter((size) => size <= (subject.limits?.nodes ?? size));
    return new Measurement(subject, workload, allowed, caseAt, index === 0);
  }) as Row;
}

function resultsOf(row: Row): WorkloadResult[] {
  const { phases, unit, stated } = row[0].workload;
  return phases.map(({ phase, name, title }) => {
    const series = row.map((one) => one.series(phase));
    return { name, title, ...(phase !== "calls" && { phase }), unit, stated, series };
  });
}

function busyNote(): string[] {
  const [load = 0] = loadavg();
  return load > cpus().length ? [`the machine was busy, with a load average of ${load.toFixed(1)}`] : [];
}

export function describeMachine(): Results["machine"] {
  const system = `${process.platform} ${process.arch}`;
  return { cpu: cpus()[0]?.model.trim() ?? "unknown", cores: cpus().length, system, node: process.version };
}
