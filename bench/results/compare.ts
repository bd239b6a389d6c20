import { median } from "simple-statistics";
import { UsageError } from "../../text/usage-error.js";
import { isClear, isTrusted, judgeGrowth, SPAN } from "./growth.js";
import { areAlike, type Point, type Results, type Series, seriesOf, timeOf } from "./results.js";

/** A busy machine can slow a process by nearly this factor, even in processor time. */
const TOLERANCE = 2;
/** A regression must show at this many of the largest sizes that both runs reached. */
const SIZES_JUDGED = 2;
/** With fewer, it takes this factor: all the trials of one size can fall in a spell of compiling or collecting. */
const TOLERANCE_ALONE = 10;
/** A shorter time, in nanoseconds, may be one pause of a compiler or a collector. */
const LEAST_BLAMED = 1e6;

export interface Comparison {
  workload: string;
  outcome: "steady" | "regressed" | "not compared";
  /** How many times as long it takes now, at the largest size that both runs reached. */
  change?: { size: number; factor: number };
  remark?: string;
}

/** Throws unless there is something to compare, so that this is known before the time is spent. */
export function checkComparable(file: string, old: Results, isAdapter: boolean, workloads: string[]): void {
  const [then, now] = [old.subjects[0].id === "adapter", isAdapter].map((is) =>
    is ? "an adapter" : "the engine",
  );
  if (then !== now) throw new UsageError(`${file} measures ${then}, but this run ${now}`);
  if (!old.workloads.some(({ name }) => workloads.includes(name))) {
    throw new UsageError(`${file} has none of this run's workloads`);
  }
}

export function compare(old: Results, now: Results): Comparison[] {
  const [tested, ...baselines] = now.subjects;
  return now.workloads.map((after): Comparison => {
    const workload = after.name;
    const before = old.workloads.find(({ name, title }) => name === workload && title === after.title);
    const [was, is] = [seriesOf(before, tested.id), seriesOf(after, tested.id)];
    if (!was || !is) return { workload, outcome: "not compared", remark: "not in both runs" };
    const remark = lostAbility(was, is, after.stated);
    if (remark) return { workload, outcome: "regressed", remark };

    // How much slower the machine is now, by each thing that can tell.
    const drifts = baselines.flatMap(({ id }) => {
      const [then, base] = [seriesOf(before, id), seriesOf(after, id)];
      const [pair] = then && base && areAlike(base, is) ? pairs(then, base) : [];
      return pair?.every(isClear) ? timeOf(pair[1]) / timeOf(pair[0]) : [];
    });
    if (old.machine.cpu === now.machine.cpu) drifts.push(1);
    const judged = drifts.length > 0 ? pairs(was, is).slice(0, SIZES_JUDGED) : [];
    const [largest] = judged;
    if (!largest) {
      if (was.verdict === "meets" && is.verdict === "meets")
        return { workload, outcome: "steady", remark: "the same growth; the times cannot be compared" };
      return {
        workload,
        outcome: "not compared",
        remark: "no size was repeated and timed alike in both runs",
      };
    }
    // Against false alarms, the fastest trial now is set against the usual one then, on the slowest machine.
    const drift = Math.max(...drifts);
    const slowdown = Math.min(
      ...judged.map(
        ([then, point]) => timeOf(point) / Math.max(median(then.samples), then.resolution) / drift,
      ),
    );
    const [then, point] = largest;
    const isSlower = isClear(point) && timeOf(point) >= LEAST_BLAMED && slowdown > TOLERANCE;
    if (isSlower && judged.length < SIZES_JUDGED && slowdown <= TOLERANCE_ALONE)
      return {
        workload,
        outcome: "not compared",
        remark: "perhaps slower; a second size in both runs would tell",
      };
    const factor = timeOf(point) / Math.max(timeOf(then), then.resolution) / drift;
    return { workload, outcome: isSlower ? "regressed" : "steady", change: { size: point.size, factor } };
  });
}

function lostAbility(was: Series, is: Series, stated: number): string | undefined {
  const reached = was.points.at(-1)?.size ?? 0;
  const points = is.points.filter(({ size }) => size <= reached);
  if (was.verdict === "meets" && judgeGrowth({ ...is, points }, stated).verdict === "exceeds")
    return "it no longer meets the stated cost";
  const { why, size = Infinity } = is.stopped ?? {};
  if (why === "crash" && size <= reached) return "it crashes at a size that it used to finish";
  // Nearer to the old limit, a time-out may be a busy machine.
  return why === "timeout" && size * SPAN <= reached
    ? "it times out at a size that it used to finish"
    : undefined;
}

/** The old and the new point of each size that both runs repeated, largest first. */
function pairs(was: Series, is: Series): [Point, Point][] {
  if (!areAlike(was, is)) return [];
  return is.points.toReversed().flatMap((point) => {
    const then = was.points.find(({ size }) => size === point.size);
    const isEvidence = then && point.size >= 1000 && isTrusted(then) && isTrusted(point);
    return isEvidence ? [[then, point] satisfies [Point, Point]] : [];
  });
}
