import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { dagcheck, ROOT, run, scratch } from "../../cli/fixtures/dagcheck.js";
import { reproduce } from "./reproduce.js";
import { RUNNERS } from "./runners.js";

const runner = (wanted) => RUNNERS.find(({ id }) => id === wanted);

/** Every shard has the whole opening, so a small one is a verdict in few cases, however busy the machine is. */
const FEW_CASES = "--seed 1 --shard 1/200";

async function check({ command, timeout }) {
  const file = join(scratch(), "report.json");
  const flags = [...FEW_CASES.split(" "), "--timeout", `${timeout}`, "--json", file];
  const { code, stderr } = await dagcheck(["check", ...flags, "--", ...command]);
  expect(code, stderr).toBeLessThan(2);
  return JSON.parse(readFileSync(file, "utf8"));
}

const passed = ({ requirements }) =>
  requirements.filter(({ status }) => status === "passed").map(({ id }) => id);

test("the shell starter passes as written, by the command that init prints", async () => {
  const cwd = scratch();
  const { stdout } = await dagcheck(["init", "--lang", "shell"], { cwd });
  const command = stdout.match(/(?<=^ {2}).*/m)[0].replace(" -- ", ` ${FEW_CASES} -- `);
  const checked = await run("sh", ["-c", command], { cwd });
  expect(checked.code, checked.stdout + checked.stderr).toBe(0);
  expect(checked.stdout).toContain("✓ graph.dependencies-first");
});

test.each([
  ["make", ["fail-fast", "cancel"]],
  ["make-k", ["continue", "cancel"]],
  ["wireit", ["continue", "eager"]],
])("%s passes", async (id, own) => {
  const report = await check(runner(id));
  const wanted = [...own, "resume", "durable", "rerun", "empty-steps"].map((name) => `graph.${name}`);
  expect([report.verdict, passed(report)]).toEqual(["passed", expect.arrayContaining(wanted)]);
});

test("LangGraph fails only under maxConcurrency, where it drops nodes without dagcheck too", async () => {
  const langGraph = runner("langgraph");
  const report = await check(langGraph);
  const failed = report.requirements.filter(({ status }) => status === "failed");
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
