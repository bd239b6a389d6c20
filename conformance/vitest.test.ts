import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { ROOT, run, scratch } from "../cli/fixtures/dagcheck.js";

it("gives a user's test runner one test for each requirement", async () => {
  const cwd = scratch();
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/dagcheck"));
  writeFileSync(
    join(cwd, "sorter.test.mjs"),
    `import { sortNodes } from "dagcheck";
     import { describeConformance } from "dagcheck/vitest";
     function sort(nodes) {
       try { return { order: sortNodes(nodes.toReversed()) }; } catch { return { refused: true }; }
     }
     describeConformance({ name: "sorter", version: "1", order: { capabilities: ["stable"], sort } }, { seed: 1, runs: 10 });`,
  );
  const vitest = [
    join(ROOT, "node_modules/vitest/vitest.mjs"),
    "run",
    "--reporter=json",
    "--outputFile=out.json",
  ];
  const { code } = await run(process.execPath, vitest, { cwd });

  const tests = JSON.parse(readFileSync(join(cwd, "out.json"), "utf8")).testResults[0].assertionResults;
  const titled = (status) =>
    tests.filter((test) => test.status === status).map(({ title }) => title.split(":")[0]);
  expect(titled("failed")).toEqual(["order.stable"]);
  expect(titled("skipped")).toEqual(["order.refuses-duplicates", "order.refuses-unknown", "order.scale"]);
  expect(titled("passed")).toHaveLength(8);
  expect(tests.find(({ status }) => status === "failed").failureMessages[0]).toMatch(
    /order: expected \[.*got \[/,
  );
  expect(code).toBe(1);
});
