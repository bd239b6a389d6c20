import { linearRegression } from "simple-statistics";
import { isResolved, type Point, type Series, type WorkloadResult } from "./results.js";

/** How far above the stated exponent still meets it: halfway to the next whole one. */
const MARGIN = 0.5;
/** Outgrowing the caches can add nearly 0.5 to a linear cost, so blame there starts higher still. */
const LINEAR_BLAME = 1.7;
/** The fit is over sizes within this factor of the largest, where fixed costs matter least. */
const FITTED_RANGE = 40;
/** Sizes closer than this factor say too little about growth. */
const LEAST_RANGE = 9;
/** In a shorter list, such as one copy of a user's graph, fixed costs hide any growth. */
const LEAST_SIZE = 1000;

/**
 * The exponent k in time ≈ size^k, and whether it is the stated one. Noise only adds time, so a subject
 * exceeds the stated cost only if even its best time at the largest size does.
 */
export function judgeGrowth(all: Point[], stated: number): Pick<Series, "exponent" | "verdict"> {
  const points = all.filter(({ size }) => size >= LEAST_SIZE);
  const last = points.at(-1);
  const fitted = points.filter(({ size }) => size * FITTED_RANGE >= (last?.size ?? 0));
  // Sizes far apart are still two sizes.
  if (fitted.length === 1) fitted.unshift(...points.slice(-2, -1));
  const [first] = fitted;
  if (!first || !last || last.size < LEAST_RANGE * first.size) return { exponent: null, verdict: "unclear" };

  const exponent = fitExponent(fitted.filter(isResolved));
  const allowed = (last.size / first.size) ** (stated === 0 ? MARGIN : LINEAR_BLAME);
  const leastGrowth =
    (Math.min(...last.samples) - last.resolution) / (Math.max(first.median, 0) + first.resolution);
  if (exponent !== null && exponent <= stated + MARGIN) return { exponent, verdict: "meets" };
  if (leastGrowth > allowed) return { exponent, verdict: "exceeds" };
  // A cost that should not grow, and is still too small to see, has not grown.
  return { exponent, verdict: stated === 0 && !isResolved(last) ? "meets" : "unclear" };
}

function fitExponent(points: Point[]): number | null {
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last || last.size < LEAST_RANGE * first.size) return null;
  const { m } = linearRegression(points.map(({ size, median }) => [Math.log(size), Math.log(median)]));
  return Math.round(100 * m) / 100 || 0;
}

/** Whether a subject's cost for a small cascade grows with the list around it. */
export function rescans(workloads: WorkloadResult[], subject: string): boolean {
  const local = workloads.find(({ name }) => name === "local");
  return local?.series.find((series) => series.subject === subject)?.verdict === "exceeds";
}
