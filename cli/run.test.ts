import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { dagcheck, scratch } from "./fixtures/dagcheck.js";

const outputs = ({ stdout }) => Object.values(JSON.parse(stdout).results).map(({ output }) => output);
const runText = (input, ...flags) => dagcheck(["run", "-", ...flags], { input });
const ONE_STEP = '[{"id": "a", "tool": "t"}]';

function module(name, source) {
  const path = join(scratch(), name);
  writeFileSync(path, source);
  return path;
}

test("a plan runs on the sandbox", async () => {
  const ran = await dagcheck(["run", "examples/plan.json"]);
  expect(ran.code).toBe(0);
  expect(JSON.parse(ran.stdout).order).toEqual(["share", "total", "weather"]);
  expect(outputs(ran)).toEqual(["3.0", "4.0", "16C, overcast"]);
});

test("a module's tools run beside the sandbox's", async () => {
  const ran = await dagcheck(["run", "examples/plan-with-tools.json", "--tools", "examples/tools.mjs"]);
  expect([ran.code, outputs(ran).at(-1)]).toEqual([0, "9"]);
});

test("a CommonJS module's tools run too", async () => {
  const tools = module("my tools #1.cjs", "module.exports = { t() { return this.u(); }, u: () => 'hi' };");
  expect(outputs(await runText(ONE_STEP, "--tools", tools))).toEqual(["hi"]);
});

test("numbers count as the file writes them", async () => {
  const ran = await runText(`[{"id": "a", "tool": "add", "arguments": {"a": 3.0, "b": 1}},
    {"id": "b", "tool": "add", "arguments": {"a": 9007199254740993, "b": 2}}]`);
  expect(outputs(ran)).toEqual(["4.0", "9007199254740995"]);
});

test("a failed step exits 1 with every result", async () => {
  const ran = await runText('[{"id": "a", "tool": "t"}, {"id": "b", "tool": "add", "depends_on": ["a"]}]');
  expect([ran.code, outputs(ran)]).toEqual([1, [expect.stringContaining('error: unknown tool "t"'), null]]);
  expect(ran.stderr).toContain('step "a" failed: unknown tool "t"');
});

test.each([
  ['[{"id": "x", "tool": "t"}, {"id": "b", "tool": "t", "depends_on": ["xx"]}]', 'did you mean "x"?'],
  ['{"tasks": [{"task_id": "1", "depends_on": ["1"]}]}', 'task "1" depends on itself'],
])("a refusal of %s exits 1 and says why", async (input, message) => {
  expect(await runText(input)).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(message) });
});

test("tasks are printed by level", async () => {
  expect(await dagcheck(["run", "examples/tasks.json"])).toMatchObject({
    code: 0,
    stdout:
      "level 0\n  1  Fetch the orders\nlevel 1\n  2  Total them\n  3  Chart them\nlevel 2\n  4  Write the summary\n",
  });
});

test("tasks run through a module's worker", async () => {
  const ran = await dagcheck(["run", "examples/tasks.json", "--tools", "examples/worker.mjs"]);
  expect([ran.code, outputs(ran).at(-1).using]).toEqual([0, ["Total them", "Chart them"]]);
});

test("a failed task is shown with what it skipped, and an output that is not JSON loses no result", async () => {
  const worker = module(
    "worker.mjs",
    `export default ({ task_id }) => {
      if (task_id === "2") throw new Error("\\u009b2J");
      const loop = [];
      loop.push(loop);
      return task_id === "1" ? 7n : loop;
    };`,
  );
  const ran = await dagcheck(["run", "examples/tasks.json", "--tools", worker]);
  expect(ran.code).toBe(1);
  expect(ran.stdout + ran.stderr).not.toContain("\u009b");
  expect(JSON.parse(ran.stdout).results).toEqual({
    1: { status: "ok", output: 7 },
    2: { status: "error", error: "Error: \u009b2J" },
    3: { status: "ok", output: "(cannot be written as JSON)" },
    4: { status: "skipped", causes: ["2"] },
  });
});

test.each([
  [ONE_STEP, "export const t = 1;", 2, "exports no tools"],
  [ONE_STEP, "export {", 2, "SyntaxError"],
  [ONE_STEP, "export const t = () => new Promise(() => {});", 1, "never settles"],
  ['{"tasks": [{"task_id": "1"}]}', "export function t() {}", 2, "exports no worker"],
])("%s with the module `%s` exits %i", async (input, source, code, message) => {
  const ran = await runText(input, "--tools", module("tools.mjs", source));
  expect(ran).toMatchObject({ code, stderr: expect.stringContaining(message) });
});

test.each([[["absent.json"]], [["examples/plan.json", "--tools", "absent.mjs"]]])(
  "run %j exits 2",
  async (args) => {
    expect(await dagcheck(["run", ...args])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("no such file"),
    });
  },
);

test("a tool's log and its open handles do not get in the way of the results", async () => {
  const tools = module(
    "tools.mjs",
    'setInterval(() => {}, 1000); export function t() { console.log("hi"); return 1; }',
  );
  const ran = await runText(ONE_STEP, "--tools", tools);
  expect([ran.code, outputs(ran), ran.stderr]).toEqual([0, ["1"], "hi\n"]);
});
