import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { dagcheck, ROOT, run, scratch } from "../../cli/fixtures/dagcheck.js";
import { disagreements } from "./disagreements.js";
import { reproduce } from "./reproduce.js";
import { RUNNERS } from "./runners.js";

const runner = (wanted) => RUNNERS.find(({ id }) => id === wanted);

async function check({ command, timeout = 5000 }, seconds, ...options) {
  const file = join(scratch(), "report.json");
  const flags = ["--seed", "1", "--budget", `${seconds}`, "--timeout", `${timeout}`, "--json", file];
  const { code, stderr } = await dagcheck(["check", ...flags, ...options, "--", ...command]);
  expect(code, stderr).toBeLessThan(2);
  return JSON.parse(readFileSync(file, "utf8"));
}

const passed = ({ requirements }) =>
  requirements.filter(({ status }) => status === "passed").map(({ id }) => id);

test("the shell starter passes as written, by the command that init prints", async () => {
  const cwd = scratch();
  const { stdout } = await dagcheck(["init", "--lang", "shell"], { cwd });
  const command = stdout.match(/(?<=^ {2}).*/m)[0].replace(" -- ", " --seed 1 --runs 2 --budget 60 -- ");
  const checked = await run("sh", ["-c", command], { cwd });
  expect(checked.code, checked.stdout + checked.stderr).toBe(0);
  expect(checked.stdout).toContain("✓ graph.dependencies-first");
});

test.each([
  ["make", "graph.fail-fast"],
  ["make-k", "graph.continue"],
])("%s is blamed for nothing", async (id, afterFailure) => {
  const report = await check(runner(id), 15);
  expect(disagreements([{ ...runner(id), report }])).toEqual([]);
  expect(passed(report)).toEqual(
    expect.arrayContaining([afterFailure, "graph.cancel", "graph.resume", "graph.durable"]),
  );
});

test("Wireit is blamed for nothing", async () => {
  const only = ["graph.eager", "graph.continue", "graph.rerun", "graph.empty-steps"];
  const report = await check(runner("wireit"), 120, "--runs", "3", "--only", only.join());
  expect(disagreements([{ ...runner("wireit"), report }])).toEqual([]);
  expect(passed(report)).toEqual(expect.arrayContaining(only));
});

test("LangGraph fails only under maxConcurrency, where it drops nodes without dagcheck too", async () => {
  const langGraph = runner("langgraph");
  const report = await check(langGraph, 25);
  const failed = report.requirements.filter(({ status }) => status === "failed");
  // Which of the others fail depends on how many cases fit in the budget.
  expect(failed.map(({ id }) => id)).toContain("graph.runs-every-step");
  expect(langGraph.findings.flatMap(({ requirements }) => requirements)).toEqual(
    expect.arrayContaining(failed.map(({ id }) => id)),
  );
  expect(passed(report)).toEqual(
    expect.arrayContaining(["graph.parallel", "graph.fail-fast", "graph.cancel"]),
  );
  for (const { counterexample } of failed) expect(counterexample.case.data.concurrency).toBeGreaterThan(0);
  for (const finding of langGraph.findings) expect(reproduce(finding, langGraph)).toEqual(finding.prints);
});

test("what imports LangGraph compiles under strict TypeScript", async () => {
  expect(await run(join(ROOT, "node_modules/.bin/tsc"), ["-p", "evidence/systems"])).toMatchObject({
    code: 0,
    stdout: "",
  });
});
