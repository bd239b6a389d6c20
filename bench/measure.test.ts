import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { measure } from "./measure.js";
import { Crash } from "./subjects/subject.js";
import { WORKLOADS } from "./workloads/workloads.js";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** A subject whose trial takes `cost(size)` milliseconds of the fake clock. */
function entrant(cost, budget) {
  const trial = async ({ size }) => {
    const ms = cost(size);
    await new Promise((resolve) => setTimeout(resolve, ms));
    return { time: 1e6 * ms };
  };
  return { budget, subject: { id: "x", supports: () => true, warmUp: async () => {}, trial, stop: vi.fn() } };
}

async function climb(...entrants) {
  const options = { sizes: [1000, 10_000, 100_000], seed: 1, patience: 5000, progress() {} };
  const [series] = await Promise.all([measure(WORKLOADS[0], entrants, options), vi.runAllTimersAsync()]);
  return series;
}

test("a slow subject stops at a smaller size, within its budget, and a fast one goes on", async () => {
  const entrants = [entrant((size) => size / 1000, 1000), entrant((size) => size / 50, 1000)];
  const [fast, slow] = await climb(...entrants);
  expect(fast.points.map(({ samples }) => samples.length)).toEqual([5, 5, 5]);
  expect(slow).toMatchObject({ stopped: { size: 100_000, why: "budget" }, exponent: 1, verdict: "meets" });
  expect(entrants[1].budget).toBeGreaterThanOrEqual(0);
});

test("the smallest size is measured three times, whatever the budget", async () => {
  const [{ points }] = await climb(entrant(() => 100, 1));
  expect(points.map(({ samples }) => samples.length)).toEqual([3]);
});

test("a subject that hangs is stopped, and keeps its earlier points", async () => {
  const hanging = entrant((size) => (size > 1000 ? 1e9 : 1), 1000);
  expect(await climb(hanging)).toMatchObject([{ points: [{ size: 1000 }], stopped: { why: "timeout" } }]);
  expect(hanging.subject.stop).toHaveBeenCalled();
});

test("a crash fails the subject under test, but not a baseline", async () => {
  const crash = () => {
    throw new Crash("out of memory");
  };
  const series = await climb(entrant(crash, 1000), entrant(crash, 1000));
  expect(series.map(({ verdict }) => verdict)).toEqual(["wrong", "unclear"]);
});
