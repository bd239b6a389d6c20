import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { altered, bench, file, PYTHON, runner } from "./fixtures/bench.js";
import { dagcheck, MAIN, ROOT, scratch } from "./fixtures/dagcheck.js";

test("every baseline gives the right answers on every tracker workload, in the table, the JSON and the charts", async () => {
  const charts = scratch();
  const words = "--only tracker --baselines all --sizes 100 --budget 0.1 --json - --svg";
  const { code, stdout, stderr } = await bench(words, [charts]);
  expect(code).toBe(0);
  const { bench: version, subjects, workloads } = JSON.parse(stdout);
  expect([version, subjects.length, workloads.length]).toEqual([2, 6, 13]);
  const entrants = { "fan-in": 5, retry: 2, link: 2, add: 5, render: 5 };
  for (const { name, series } of workloads) {
    const measured = series.map(({ points, stopped }) => [points.length, stopped]);
    expect(measured).toEqual(Array(entrants[name] ?? 6).fill([1, null]));
    expect(stderr).toContain(`\n  ${name} `);
    expect(readFileSync(join(charts, `${name}.svg`), "utf8")).toMatch(
      /^<svg (?!.*(NaN|Infinity)).*plain JavaScript/s,
    );
  }
});

test("no run is larger than limits.nodes, whatever sizes are asked for", async () => {
  const adapter = runner({ limits: { nodes: 50 }, crash_above: 50 });
  const { stdout } = await bench("--only graph.tree.control --sizes 1000 --baselines none --json -", adapter);
  const [{ points, stopped }] = JSON.parse(stdout).workloads[0].series;
  expect([points.map(({ size }) => size), stopped]).toEqual([[50], null]);
});

test("the Python baseline settles and renders by the spec", async () => {
  expect(
    await dagcheck([
      "check",
      "--only",
      "tracker.failure-cascades,tracker.success-unblocks,tracker.render",
      "--seed",
      "1",
      "--",
      "python3",
      PYTHON,
    ]),
  ).toMatchObject({
    code: 0,
  });
});

test.each([
  [
    "stops short",
    "lost.append(waiter)",
    "pass",
    /wrong answer at 10 tasks: task 3: expected FAILED, got BLOCKED/,
  ],
  ["crashes", "lost = [entry]", "raise RecursionError", /overflows the stack at 10 tasks/],
])(
  "a tracker that %s fails, and is started again for the next workload",
  async (_, piece, replacement, text) => {
    const { code, stdout } = await bench(
      "--only chain,fan-out --sizes 1000 --baselines none",
      altered(piece, replacement),
    );
    expect(code).toBe(1);
    expect(stdout).toMatch(text);
    expect(stdout).toMatch(/\n {4}on chain\n.*fan-out +\? unclear +1,000/s);
  },
);

test("a missing compiler is a note, and a workload that is not claimed is left out", async () => {
  const env = { CXX: join(scratch(), "none") };
  const { code, stdout } = await bench(
    "--only render,chain --sizes 1000 --baselines cpp",
    altered('"render", ', ""),
    { env },
  );
  expect(code).toBe(0);
  expect(stdout).toContain("Note: skipped the baseline cpp: no working C++ compiler");
  expect(stdout).toContain("dicts does not claim the capabilities for render");
});

test("a graph from stdin is a workload, less its dangling dependencies", async () => {
  const input = JSON.stringify([{ id: "b", depends_on: ["a", "ghost"] }, { id: "a" }]);
  const words = "--graph - --only graph --sizes 100 --baselines none --json - --";
  const { code, stdout, stderr } = await bench(words, [process.execPath, MAIN, "serve"], { input });
  expect(code).toBe(0);
  expect(stderr).toContain("left out 1 dangling dependency");
  const sizes = JSON.parse(stdout).workloads.map(({ name, series }) => [
    name,
    series[0].points.map(({ size }) => size),
  ]);
  expect(Object.fromEntries(sizes)).toMatchObject({ graph: [2, 100], "graph.own.cascade": [5, 103] });
});

test.each([
  ["far faster", 1, [1e3, 1e12], "REGRESSION"],
  ["far slower", 0, [1e12, 1e3], "1 of 1 workloads compared"],
  ["made once", 2, [[1e3], 1e3], "0 of 1 workloads compared"],
])("--compare with a released version's run that was %s exits %i", async (_, code, times, text) => {
  const results = JSON.parse(readFileSync(join(ROOT, "cli/fixtures/version-1/bench.json"), "utf8"));
  for (const [index, time] of times.entries()) {
    Object.assign(results.workloads[0].series[index].points[0], {
      size: 300_000,
      samples: time.length ? time : [time, time],
    });
  }
  results.machine.cpu = "another";
  const old = file("old.json", `\ufeff${JSON.stringify(results)}`);
  expect(await bench("--only tracker.chain --sizes 300000 --baselines map --compare", [old])).toMatchObject({
    code,
    stdout: expect.stringContaining(text),
  });
});
