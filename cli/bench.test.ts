import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { dagcheck, MAIN, ROOT, scratch } from "./fixtures/dagcheck.js";

const PYTHON = join(ROOT, "bench/baselines/tracker.py");
const bench = (words, rest = [], options?) => dagcheck(["bench", ...words.split(" "), ...rest], options);

function file(name, text) {
  const path = join(scratch(), name);
  writeFileSync(path, text);
  return path;
}

/** The Python baseline with one piece of its source replaced. */
function altered(piece, replacement) {
  const source = readFileSync(PYTHON, "utf8");
  expect(source).toContain(piece);
  return ["--", "python3", file("adapter.py", source.replace(piece, replacement))];
}

test("every baseline gives the right answers on every workload, in the table, the JSON and the charts", async () => {
  const charts = scratch();
  const { code, stdout, stderr } = await bench("--sizes 1000 --budget 0.1 --json - --python", [
    PYTHON,
    "--svg",
    charts,
  ]);
  expect(code).toBe(0);
  const { bench: version, subjects, workloads } = JSON.parse(stdout);
  expect([version, subjects.length, workloads.length]).toEqual([1, 6, 10]);
  for (const { name, series } of workloads) {
    const measured = series.map(({ points, stopped }) => [points.length, stopped]);
    expect(measured).toEqual(Array(name === "add" || name === "render" ? 5 : 6).fill([1, null]));
    expect(stderr).toContain(`\n${name}: `);
    expect(readFileSync(join(charts, `${name}.svg`), "utf8")).toMatch(
      /^<svg (?!.*(NaN|Infinity)).*graphology/s,
    );
  }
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
  ["stops short", "lost.append(waiter)", "pass", /WRONG ANSWER\n.*task 3: expected FAILED, got BLOCKED/],
  ["crashes", "lost = [entry]", "raise RecursionError", /CRASHED\n.*an exit with code 1.*RecursionError/],
])(
  "a tracker that %s fails, and is started again for the next workload",
  async (_, piece, replacement, text) => {
    const { code, stdout } = await bench(
      "--only chain,fan-out --sizes 1000 --baselines none",
      altered(piece, replacement),
    );
    expect(code).toBe(1);
    expect(stdout).toMatch(text);
    expect(stdout).toContain("✗ dicts failed on: chain.");
  },
);

test("a missing compiler is a note, and a workload that is not claimed is left out", async () => {
  const env = { CXX: join(scratch(), "none") };
  const { code, stdout } = await bench(
    "--only render --sizes 1000 --baselines cpp",
    altered('"render", ', ""),
    { env },
  );
  expect(code).toBe(0);
  expect(stdout).toContain("note: skipped the baseline cpp: no working C++ compiler");
  expect(stdout).toContain("dicts does not claim render");
});

test("a graph from stdin is a workload, less its dangling dependencies", async () => {
  const input = JSON.stringify([{ id: "b", depends_on: ["a", "ghost"] }, { id: "a" }]);
  const words = "--graph - --only graph --sizes 1000 --baselines none --json - --";
  const { code, stdout, stderr } = await bench(words, [process.execPath, MAIN, "serve"], { input });
  expect(code).toBe(0);
  expect(stderr).toContain("left out 1 dangling dependency");
  expect(JSON.parse(stdout).workloads[0].series[0].points).toMatchObject([
    { size: 2, units: 1 },
    { size: 1000, units: 500 },
  ]);
});

test("--compare fails against a run that was far faster, and passes against one far slower", async () => {
  const words = "--only chain --sizes 10000 --baselines map";
  const results = JSON.parse((await bench(`${words} --json -`)).stdout);
  const [tested, baseline] = results.workloads[0].series.map(({ points }) => points[0]);
  for (const [slow, fast, code] of [
    [baseline, tested, 1],
    [tested, baseline, 0],
  ]) {
    Object.assign(slow, { median: 1e12, spread: [1e12, 1e12] });
    Object.assign(fast, { median: 1e3, spread: [1e3, 1e3] });
    const ran = await bench(`${words} --compare`, [file("old.json", `\ufeff${JSON.stringify(results)}`)]);
    expect([ran.code, ran.stdout.includes("REGRESSION")]).toEqual([code, code === 1]);
  }
});

test.each([
  ["--only chian", () => [], 'there is no workload "chian"'],
  ["--only graph", () => [], "needs --graph FILE"],
  ["--sizes 10", () => [], "from 1000 to 1000000"],
  ["--budget soon", () => [], "a number of seconds"],
  ["--baselines rust", () => [], "none, or reference"],
  ["--", () => [], "no command after --"],
  ["--json", () => [scratch()], "cannot write"],
  ["--compare", () => [file("old.json", '{"bench": 2}')], "is in version 2 of the format"],
  ["--compare", () => [file("old.json", '{"bench": 1}')], "is damaged at dagcheck"],
  ["--compare", () => [file("old.json", '{"report": 1}')], "was not written by dagcheck bench"],
  ["--graph", () => [file("loop.json", '[{"id": "a", "depends_on": ["a"]}]')], "cannot be a list of tasks"],
  [
    "--seed 1",
    () => altered('{"tracker": ["forced", "render", "scale"]}', '{"order": []}'),
    "the tracker profile",
  ],
])("%s is refused before the run (%#)", async (words, rest, message) => {
  expect(await bench(words, rest())).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});
