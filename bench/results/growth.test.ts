import fc from "fast-check";
import { expect, test } from "vitest";
import { judgeGrowth } from "./growth.js";

const SIZES = [30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000, 300_000, 1_000_000];
const upTo = (most) => SIZES.filter((size) => size <= most);

/** The verdict on a cost in nanoseconds, behind a fixed cost. */
function judged(cost, sizes, { stated = 1, fixed = 1000, trials = 2, stopped = null } = {}) {
  const points = sizes.map((size, index) => ({
    size,
    units: stated ? size : Math.min(450, size / 2),
    samples: Array(trials).fill(fixed + cost(size, index)),
    resolution: fixed,
  }));
  const { verdict, needs } = judgeGrowth({ points, stopped }, stated);
  return needs ?? verdict;
}

test.each([
  ["linear", (n) => 50 * n, upTo(1e4), {}, "meets"],
  ["linear, but only tried small", (n) => 50 * n, upTo(3000), {}, "larger sizes"],
  ["linear, but tried once", (n) => 50 * n, upTo(1e4), { trials: 1 }, "more trials"],
  ["linear at two sizes", (n) => 50 * n, [1000, 1e6], {}, "larger sizes"],
  ["linear at three close sizes", (n) => 50 * n, [1e4, 3e4, 9e4], {}, "larger sizes"],
  ["linear until it hangs", (n) => 50 * n, upTo(1e4), { stopped: { why: "timeout" } }, "larger sizes"],
  ["linear but for one cache", (n) => (n < 1e6 ? 10 : 60) * n, SIZES, {}, "larger sizes"],
  ["quadratic", (n) => 50 * n * n, upTo(1000), {}, "exceeds"],
  ["quadratic, in single trials of seconds", (n) => 1e5 * n * n, upTo(1000), { trials: 1 }, "exceeds"],
  ["steep, in at most 300 steps", (n) => 1e4 * n * n, upTo(300), {}, "larger sizes"],
  ["steep, within milliseconds", (n) => n * n, upTo(3000), {}, "larger sizes"],
  ["quadratic behind a linear part", (n) => 1e5 * n + 20 * n * n, upTo(1e4), {}, "larger sizes"],
  ["below resolution where no scan could be", (n) => 10 * n, upTo(1e4), { fixed: 3e5 }, "meets"],
  ["below a resolution that could hide a scan", (n) => n * n, upTo(1e4), { fixed: 1e8 }, "larger sizes"],
  ["constant", () => 1e4, upTo(1e4), { stated: 0 }, "meets"],
  [
    "steep only while its work grows",
    (n) => 1e5 * Math.min(n, 1000),
    upTo(1000),
    { stated: 0 },
    "larger sizes",
  ],
  ["a rescan", (n) => 500 * n, upTo(1e5), { stated: 0 }, "exceeds"],
  ["not measured", () => 0, [], {}, "larger sizes"],
])("a cost that is %s", (_, cost, sizes, options, outcome) => {
  expect(judged(cost, sizes, options)).toBe(outcome);
});

const power = (min, max) => fc.integer({ min: 10 * min, max: 10 * max }).map((tenths) => 10 ** (tenths / 10));
const slowdowns = fc.array(fc.constantFrom(1, 1.2, 1.5, 2), { minLength: 10, maxLength: 10 });
const anyRun = [power(3, 8), fc.constantFrom(...SIZES), slowdowns] as const;

test("a linear cost never exceeds, with any fixed cost and with any size slowed up to twofold", () => {
  const property = fc.property(power(0, 7), ...anyRun, (each, fixed, most, slow) => {
    expect(judged((n, index) => slow[index] * each * n, upTo(most), { fixed })).not.toBe("exceeds");
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("a scan never meets, under the same noise, if a task costs no more than passing a thousand", () => {
  const property = fc.property(power(0, 3), power(0, 3), ...anyRun, (pass, passes, fixed, most, slow) => {
    const cost = (n, index) => slow[index] * pass * n * (n + passes);
    expect(judged(cost, upTo(most), { fixed })).not.toBe("meets");
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
