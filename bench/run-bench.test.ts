import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { resultsText } from "./report/text.js";
import { runBench } from "./run-bench.js";
import { Crash } from "./subjects/subject.js";
import { GRAPH_WORKLOADS } from "./workloads/graph-workloads.js";
import { TRACKER_WORKLOADS } from "./workloads/tracker-workloads.js";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const [CHAIN] = TRACKER_WORKLOADS;
const [FAILING_CHAIN] = GRAPH_WORKLOADS;

/** A subject whose phases each take `cost(size, units)` milliseconds of the fake clock. */
function subject(id, costs, { via = "protocol", waits = false } = {}) {
  async function trial({ size, units }) {
    const timings = {};
    for (const [phase, cost] of Object.entries(costs)) {
      const ms = cost(size, units);
      await new Promise((resolve) => setTimeout(resolve, ms));
      timings[phase] = { elapsed: 1e6 * ms, processor: waits ? undefined : 1e6 * ms };
    }
    return timings;
  }
  return { id, name: id, via, supports: () => true, warmUp: async () => {}, trial, stop: vi.fn() };
}

async function bench(workloads, subjects, options = {}) {
  const start = performance.now();
  const running = runBench({ workloads, subjects, seed: 1, budget: 60, ...options });
  const [results] = await Promise.all([running, vi.runAllTimersAsync()]);
  const series = Object.fromEntries(results.workloads.map(({ name, series }) => [name, series]));
  return { series, text: resultsText([results]), seconds: (performance.now() - start) / 1000 };
}

const crashAbove = (most, cost) => (size) => {
  if (size > most) throw new Crash("RangeError: Maximum call stack size exceeded");
  return cost(size);
};

test("the answer comes first: the growth, a plain implementation's time, and where the stack overflows", async () => {
  const scanner = subject("scanner", { calls: crashAbove(20_000, (n) => (n * n) / 1e5) });
  const { text, series } = await bench([CHAIN], [scanner, subject("plain", { calls: (n) => n / 1e4 })]);
  expect(text.split("\n").slice(0, 4)).toEqual([
    "scanner",
    "✗ the cascade is quadratic: 10 ms at 1,000 tasks, 1 s at 10,000; plain takes 1 ms",
    "    on chain",
    "✗ it overflows the stack at 30,000 tasks",
  ]);
  expect(series.chain.map(({ verdict }) => verdict)).toEqual(["wrong", "meets"]);
});

test.each([
  ["the same way", {}, /100 ms \(10×\)\n/],
  ["another way", { via: "process" }, /100 ms\n/],
  ["by another clock", { waits: true }, /100 ms\*\n/],
])("a baseline that is reached %s has a ratio only if it is alike", async (_, how, cell) => {
  const subjects = [
    subject("ours", { calls: (n) => n / 10 }),
    subject("other", { calls: (n) => n / 100 }, how),
  ];
  expect((await bench([CHAIN], subjects, { sizes: [10_000] })).text).toMatch(cell);
});

test.each([
  [0.1, 7],
  [1, 1],
  [50, 0],
])(
  "at %s ms a request, %i cascades or more are settled in the minute, and the rest say why not",
  async (ms, least) => {
    const costs = { building: (n) => ms * n, calls: (_, units) => units / 100 };
    const { series, seconds, text } = await bench(TRACKER_WORKLOADS, [subject("slow", costs)]);
    const verdicts = Object.values(series).map(([{ verdict }]) => verdict);
    expect(verdicts.slice(0, least)).toEqual(Array(least).fill("meets"));
    expect(verdicts).not.toContain("exceeds");
    expect(text.includes("raise --budget")).toBe(verdicts.includes("unclear"));
    expect(seconds).toBeLessThan(66);
  },
);

test("a quadratic start is named as such, also where a linear cost hides it at small sizes", async () => {
  const costs = { build: (n) => n / 100 + (n * n) / 1e6, cascade: (n) => n / 100 };
  const { text } = await bench([FAILING_CHAIN], [subject("runner", costs)]);
  expect(text).toMatch(/^runner\n✗ starting a run is quadratic.*\n✓ the cascade is linear/s);
});

test("a subject that hangs is stopped, keeps its points, and does not pass", async () => {
  const { series, text } = await bench(
    [CHAIN],
    [subject("hangs", { calls: (n) => (n > 1e4 ? 1e9 : n / 100) })],
  );
  expect(series.chain).toMatchObject([{ stopped: { size: 30_000, why: "timeout" }, verdict: "unclear" }]);
  expect(text).toContain("✗ it times out at 30,000 tasks");
});

test.each([
  [10_000, "meets"],
  [0, "wrong"],
])("a runner that crashes above %i steps has the verdict %s", async (most, verdict) => {
  const costs = { build: crashAbove(most, (n) => n / 10), cascade: (n) => n / 100 };
  const { series } = await bench([FAILING_CHAIN], [subject("runner", costs)]);
  expect(series["graph.chain.build"]).toMatchObject([{ verdict, stopped: { why: "crash" } }]);
});
