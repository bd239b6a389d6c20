// The rule for a verdict. docs/performance.md states it for users.

import { type Point, type Series, timeOf } from "./results.js";

/** A time is clear once it is this many times the resolution. */
const CLEAR = 3;
/** The three sizes that growth is judged on span at least this factor. */
export const SPAN = 10;
/** How far above the stated exponent a time that is too short for a scan may grow, and from where any exceeds it. */
const MARGIN = { meets: 0.5, exceeds: 0.7 };
/** Growth this far above the stated exponent is steep. */
const STEEP = 0.3;
/** In a smaller case, the ordinary cost of each task can hide a scan. */
export const LEAST_PASSED_SIZE = 10_000;
/** A smaller or quicker case may be slow through start-up or one collection of garbage. */
const LEAST_BLAMED = { size: 1000, time: 30e6 };
/** A shorter time counts only once it has been repeated. */
const TRUSTED_ALONE = 1e9;
/** No scan is faster than this many nanoseconds for each task that it passes. */
const FASTEST_SCAN = 0.1;

export interface Growth {
  /** k in time ≈ size^k, once the fixed cost is taken off. */
  exponent: number | null;
  verdict: "meets" | "exceeds" | "unclear";
  /** What would settle an unclear verdict. */
  needs?: "larger sizes" | "more trials";
  /** The smallest of the sizes that it was judged on. */
  from?: Point;
}

export function isClear(point: Point): boolean {
  return timeOf(point) >= CLEAR * point.resolution;
}

export function isTrusted(point: Point): boolean {
  return point.samples.length > 1 || timeOf(point) >= TRUSTED_ALONE;
}

export function judgeGrowth(
  { points: all, stopped }: Pick<Series, "points" | "stopped">,
  stated: number,
): Growth {
  // A constant cost is judged on equal work, which a very small case has no room for.
  const points = all.filter(({ units }) => stated > 0 || units === all.at(-1)?.units);
  const last = points.at(-1);
  if (!last) return { exponent: null, verdict: "unclear", needs: "larger sizes" };
  const mayPass = last.size >= LEAST_PASSED_SIZE && stopped?.why !== "timeout";

  const three = threeClearSizes(points);
  if (!three) {
    const hidesNoScan = points.some((point) => !isClear(point) && outrunsScan(point));
    if (mayPass && hidesNoScan && outrunsScan(last)) return { exponent: null, verdict: "meets" };
    return { exponent: null, verdict: "unclear", needs: "larger sizes" };
  }

  const [from, middle] = three;
  const excess = (a: Point, b: Point): number =>
    Math.log((timeOf(b) - b.resolution) / (timeOf(a) - a.resolution)) / Math.log(b.size / a.size) - stated;
  const [whole, lower, upper] = [excess(from, last), excess(from, middle), excess(middle, last)];
  const measured = { exponent: Math.round(100 * (stated + whole)) / 100 || 0, from };
  const mayBlame = last.size >= LEAST_BLAMED.size && timeOf(last) >= LEAST_BLAMED.time && !outrunsScan(last);
  // Outgrowing a cache is one jump, where a scan is steep all the way.
  const exceeds = mayBlame && whole > MARGIN.exceeds && Math.min(lower, upper) > STEEP;
  const meets = mayPass && (outrunsScan(last) ? whole <= MARGIN.meets : Math.max(whole, upper) <= STEEP);
  const isRepeated = three.every(isTrusted);
  if (isRepeated && (meets || exceeds)) return { ...measured, verdict: meets ? "meets" : "exceeds" };
  const needs = !isRepeated && (mayPass || exceeds) ? "more trials" : "larger sizes";
  return { ...measured, verdict: "unclear", needs };
}

/** Whether the time is too short for a pass over the whole case for each task reached. */
function outrunsScan(point: Point): boolean {
  return timeOf(point) < FASTEST_SCAN * point.size * Math.min(point.units, point.size);
}

/** The largest size, the nearest that is `SPAN` times smaller, and the one nearest their middle. */
function threeClearSizes(points: Point[]): [Point, Point, Point] | undefined {
  const last = points.at(-1) as Point;
  const start = points.slice(0, -2).findLastIndex(({ size }) => size * SPAN <= last.size);
  const [first, ...between] = points.slice(start, -1);
  if (start < 0 || !first || !points.slice(start).every(isClear)) return undefined;
  const offMiddle = ({ size }: Point): number => Math.abs(Math.log(size ** 2 / (first.size * last.size)));
  return [first, between.reduce((a, b) => (offMiddle(b) < offMiddle(a) ? b : a)), last];
}
