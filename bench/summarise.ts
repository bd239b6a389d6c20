import { interquartileRange, median, quantile } from "simple-statistics";
import type { Point } from "./results.js";
import type { Trial } from "./subjects/subject.js";

/** What the clock can tell apart, in nanoseconds. */
const CLOCK_RESOLUTION = 100;

export function summarise(size: number, units: number, trials: Trial[]): Point {
  const roundTrips = trials.flatMap((trial) => trial.roundTrips ?? []);
  const roundTrip = roundTrips.length > 0 ? median(roundTrips) : 0;
  // A real call also costs more to encode than a ping, so a difference within half a round trip says nothing.
  const resolution = roundTrip
    ? Math.max(roundTrip / 2, 3 * interquartileRange(roundTrips))
    : CLOCK_RESOLUTION;
  const samples = trials.map(({ time }) => Math.round(time - roundTrip));
  const bytes = trials.find((trial) => trial.bytes !== undefined)?.bytes;
  return {
    size,
    units,
    samples,
    median: median(samples),
    spread: [quantile(samples, 0.25), quantile(samples, 0.75)],
    resolution: Math.round(resolution),
    bytesPerTask: bytes === undefined ? null : Math.round((10 * bytes) / size) / 10,
  };
}
