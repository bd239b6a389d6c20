import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { TRACKER } from "../cli/fixtures/checked.js";
import { ROOT, run, scratch } from "../cli/fixtures/dagcheck.js";

/** Runs a user's test file under their Vitest. */
async function vitestOn(source, ...flags) {
  const cwd = scratch();
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/dagcheck"));
  writeFileSync(
    join(cwd, "mine.test.mjs"),
    `import { describeConformance } from "dagcheck/vitest";\n${source}`,
  );
  const vitest = [
    join(ROOT, "node_modules/vitest/vitest.mjs"),
    "run",
    "--reporter=default",
    "--reporter=json",
  ];
  const { code, stderr } = await run(process.execPath, [...vitest, "--outputFile=out.json", ...flags], {
    cwd,
  });
  const tests = JSON.parse(readFileSync(join(cwd, "out.json"), "utf8")).testResults[0].assertionResults;
  const titled = (status) =>
    tests.filter((test) => test.status === status).map(({ title }) => title.split(":")[0]);
  return { cwd, code, stderr, titled };
}

it("gives a user's test runner one test for each requirement", async () => {
  const { code, stderr, titled } = await vitestOn(
    `import { sortNodes } from "dagcheck";
     function sort(nodes) {
       try { return { order: sortNodes(nodes.toReversed()) }; } catch { return { refused: true }; }
     }
     describeConformance({ name: "sorter", version: "1", order: { capabilities: ["stable"], sort } }, { seed: 1, runs: 1 });`,
  );
  expect(titled("failed")).toEqual(["order.stable"]);
  expect(titled("skipped")).toContain("order.scale");
  expect(titled("passed")).toContain("order.refuses-cycles");
  expect(stderr).toMatch(/order: expected \[.*got \[/);
  expect(code).toBe(1);
});

it("runs a command, and with -t only that requirement's cases", async () => {
  const command = JSON.stringify([...TRACKER, "shallow", "newline"]);
  const { cwd, code, titled } = await vitestOn(
    `describeConformance(${command}, { seed: 1, runs: 1, corpus: "corpus" });`,
    ...["-t", "tracker.failure-cascades"],
  );
  expect([code, titled("failed"), titled("passed")]).toEqual([1, ["tracker.failure-cascades"], []]);
  expect(readdirSync(join(cwd, "corpus"))).toEqual([expect.stringContaining("tracker.failure-cascades")]);
});

it("skips a known failure, and fails once the baseline is out of date", async () => {
  const baseline = join(ROOT, "cli/fixtures/version-1/baseline.json");
  const options = JSON.stringify({ baseline, runs: 1, only: ["tracker.failure-cascades"] });
  const { code, stderr, titled } = await vitestOn(
    [[...TRACKER, "shallow"], TRACKER]
      .map((command) => `describeConformance(${JSON.stringify(command)}, ${options});`)
      .join("\n"),
  );
  expect([titled("skipped").length, titled("passed").length, code]).toEqual([1, 1, 1]);
  expect(stderr).toContain("known failure that now passes. Run with updateBaseline: true");
});

it("a missing baseline fails once", async () => {
  const { code, stderr, titled } = await vitestOn(
    `describeConformance(${JSON.stringify(TRACKER)}, { baseline: "b.json" });`,
  );
  expect([code, titled("failed").length, titled("passed")]).toEqual([1, 1, []]);
  expect(stderr).toContain("updateBaseline: true creates it");
});

it("an inconclusive run is not green, and says what budget it needs", async () => {
  const { code, stderr, titled } = await vitestOn(
    `const sort = () => new Promise(() => {});
     describeConformance({ name: "slow", version: "1", order: { capabilities: [], sort } }, { budget: 2 });`,
  );
  expect([code, titled("passed")]).toEqual([1, []]);
  expect(stderr).toMatch(/inconclusive.*needs about budget: \d+/s);
});
