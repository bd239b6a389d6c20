import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { altered, bench, file, runner } from "./fixtures/bench.js";
import { dagcheck, MAIN, ROOT, scratch } from "./fixtures/dagcheck.js";

test("an adapter with both profiles gets both, with a runner's phases apart", async () => {
  const words = "--only star --sizes 100 --baselines map --budget 0.1 --json - --";
  const { code, stdout } = await bench(words, [process.execPath, MAIN, "serve"]);
  const measured = JSON.parse(stdout).workloads.map(({ name, series }) => [
    name,
    series.map(({ points }) => points.length),
  ]);
  const names = ["star", ...["cascade", "build", "control"].map((phase) => `graph.star.${phase}`)];
  expect([code, measured]).toEqual([0, names.map((name) => [name, [1, 1]])]);
});

test("a runner's crash at some size is a cross on the chart, and the smaller sizes stand", async () => {
  const charts = scratch();
  const { code, stdout } = await bench("--only graph.chain.build --sizes 100,300 --baselines none --svg", [
    charts,
    ...runner({ crash_above: 200 }),
  ]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^runner\n✗ it overflows the stack at 300 steps\n.*graph.chain.build .* 100 /s);
  expect(stdout).not.toContain("✓");
  expect(readFileSync(join(charts, "graph.chain.build.svg"), "utf8")).toMatch(
    /<title>at 300: .*RecursionError/,
  );
});

test("a module is timed inside its own process, and so are its baselines", async () => {
  const words = "--only chain --sizes 100 --budget 0.1 --json - --module";
  const { stdout } = await bench(words, [join(ROOT, "cli/fixtures/modules/todo.py")]);
  expect(JSON.parse(stdout).workloads[0].series.map(({ via }) => via)).toEqual(Array(3).fill("inside"));
});

test("report makes bench's page again from saved results, and sets a released version's beside them", async () => {
  const [json, page, again] = ["new.json", "page.html", "again.html"].map((name) => join(scratch(), name));
  const adapter = altered('"dicts"', '"<script>"');
  await bench("--only chain --sizes 100 --baselines none --json", [json, "--html", page, ...adapter]);
  await dagcheck(["report", json, "--html", again]);
  expect(readFileSync(again, "utf8")).toBe(readFileSync(page, "utf8"));

  const old = join(ROOT, "cli/fixtures/version-1/bench.json");
  const { code, stdout } = await dagcheck(["report", json, old, "--html", page]);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/chain .* at 100 +\? unclear, 90 µs at 10,000/)]);
  expect(readFileSync(page, "utf8")).toMatch(
    /^(?!.*(<script|NaN)).*<h2>&lt;script&gt;.*<h2>reference.*<svg/s,
  );
  expect(await dagcheck(["report", json, "--badge", "-"])).toMatchObject({ code: 2, stdout: "" });
});

test("--claim changes an adapter's claims, and no shape is sent that its limits rule out", async () => {
  const adapter = runner({ claims: ["resume", "rerun"], limits: { avoid: ["fan-out"] } });
  const { code, stdout } = await bench("--claim=-rerun --sizes 100 --baselines none --json -", adapter);
  const { workloads, notes } = JSON.parse(stdout);
  expect([code, workloads.map(({ name }) => name.split(".")[1])]).toEqual([0, Array(3).fill("chain")]);
  expect(notes.slice(0, 2)).toEqual([
    "runner does not claim the capabilities for rerun",
    'limits.avoid has "fan-out", which rules out star, tree, ladder, layered',
  ]);
});

test("a runner that lies about the outcome fails", async () => {
  expect(
    await bench("--only graph.star.cascade --baselines none", runner({ fault: "always ok" })),
  ).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/wrong answer at 10 steps: ok is true, although a step failed/),
  });
});

test.each([
  ["--only chian", () => [], 'there is no workload "chian"'],
  ["--only graph.own", () => [], "needs --graph FILE"],
  ["--only fan-in", () => runner({}), "the tracker profile, which the adapter's hello does not claim"],
  ["--only rerun", () => runner({}), "nothing to measure: runner does not claim the capabilities for rerun"],
  ["--claim retry", () => [], "--claim needs an adapter"],
  ["--sizes 10", () => [], "from 100 to 1000000"],
  ["--budget soon", () => [], "a number of seconds"],
  ["--baselines rust", () => [], "none, or map"],
  ["--", () => [], "no command after --"],
  ["--json", () => [scratch()], "cannot write"],
  ["--html", () => [file("index.html", "<p>mine")], "would overwrite"],
  ["--compare", () => [file("old.json", '{"bench": 3}')], "has format version 3"],
  ["--compare", () => [file("old.json", '{"bench": 1}')], "a damaged bench: at dagcheck"],
  ["--compare", () => [file("old.json", '{"report": 1}')], "not a dagcheck bench"],
  ["--graph", () => [file("loop.json", '[{"id": "a", "depends_on": ["a"]}]')], "cannot be a list of tasks"],
  [
    "--seed 1",
    () => altered('{"tracker": ["forced", "render", "scale"]}', '{"order": []}'),
    "the tracker profile or the graph profile",
  ],
])("%s is refused before the run (%#)", async (words, rest, message) => {
  expect(await bench(words, rest())).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});
