import { expect, test } from "vitest";
import { checkComparable, compare } from "./compare.js";

/** A run in which each subject's trials take these nanoseconds a task, or what a function of the size gives. */
function run(costs, { cpu = "one", sizes = [1e4, 3e4, 1e5], ...tested } = {}) {
  const series = Object.entries(costs).map(([subject, cost], index) => ({
    ...{ subject, via: "protocol", clock: "processor", verdict: "meets", stopped: null },
    points: sizes.map((size) => {
      const samples = (cost.call?.(null, size) ?? cost).map((each) => each * size);
      return { size, units: size, samples, resolution: 1e5 };
    }),
    ...(index === 0 && tested),
  }));
  const subjects = series.map(({ subject }) => ({ id: subject, name: subject }));
  return { machine: { cpu }, subjects, workloads: [{ name: "chain", title: "a chain", stated: 1, series }] };
}

const twice = (cost) => [cost, cost];
const map = twice(100);
const old = run({ adapter: twice(100), map });
const elsewhere = { cpu: "another" };

test.each([
  ["three times as slow", "regressed", { adapter: twice(300), map }],
  ["three times as slow, with no baseline", "regressed", { adapter: twice(300) }],
  ["as slow, on a faster machine", "regressed", { adapter: twice(100), map: twice(30) }, elsewhere],
  ["beside a baseline that had a lucky run", "steady", { adapter: twice(100), map: twice(30) }],
  ["on a machine that has slowed", "steady", { adapter: twice(300), map: twice(300) }],
  ["a little slower", "steady", { adapter: twice(150), map }],
  ["slow in most trials", "steady", { adapter: [100, 900, 900], map }],
  ["slow at one size", "steady", { adapter: (n) => twice(n === 1e5 ? 400 : 100), map }],
  ["slow at the only shared size", "not compared", { adapter: twice(400), map }, { sizes: [1e4] }],
  ["far slower at the only shared size", "regressed", { adapter: twice(2000), map }, { sizes: [1e4] }],
  ["slow at a tiny size", "not compared", { adapter: twice(1e5), map }, { sizes: [3], verdict: "unclear" }],
  ["slow in a single trial", "not compared", { adapter: [900], map }, { verdict: "unclear" }],
  [
    "timed by another clock",
    "not compared",
    { adapter: twice(900) },
    { clock: "elapsed", verdict: "unclear" },
  ],
  ["quadratic", "regressed", { adapter: (n) => twice(n) }, elsewhere],
  ["crashing at an old size", "regressed", { adapter: twice(100) }, { stopped: { size: 1e5, why: "crash" } }],
  ["crashing further on", "steady", { adapter: twice(100) }, { stopped: { size: 3e5, why: "crash" } }],
  ["hanging early", "regressed", { adapter: [] }, { sizes: [], stopped: { size: 100, why: "timeout" } }],
])("a subject that is %s is %s", (_, outcome, costs, options?) => {
  expect(compare(old, run(costs, options))).toMatchObject([{ outcome }]);
});

test("runs with nothing in common are refused", () => {
  expect(() => checkComparable("old.json", old, false, ["chain"])).toThrow(
    "an adapter, but this run the engine",
  );
  expect(() => checkComparable("old.json", old, true, ["star"])).toThrow("has none of this run's workloads");
});
