import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { checked, idsWith } from "./fixtures/checked.js";
import { dagcheck, ROOT, run } from "./fixtures/dagcheck.js";
import { EXTENDED_TODO, edited, PLANNER, SORTER, TODO, written } from "./fixtures/modules.js";
import { project } from "./fixtures/project.js";

it("check --module takes both interfaces from one Python file", async () => {
  const only = ["plan.outputs-parsed", "tracker.render"];
  const { report } = await checked([
    "--module",
    written({ "both.py": PLANNER + TODO }),
    "--only",
    only.join(),
    "--runs",
    "2",
  ]);
  expect([report.implementation.name, idsWith("passed", report)]).toEqual(["both.py", only]);
});

it("each method beyond the published ones is checked, with a note", async () => {
  const only = ["retry", "causes", "link", "link-names-cycle", "next", "claim", "subtask-refusals"];
  const ids = only.map((name) => `tracker.${name}`);
  const file = written({ "todo.py": EXTENDED_TODO });
  const flags = ["--only", ids.join(), "--runs", "1", "--seed", "1"];
  const { code, report, stderr } = await checked(["--module", file, ...flags]);
  expect([code, idsWith("passed", report)]).toEqual([0, expect.arrayContaining(ids)]);
  expect(stderr).toMatch(/note: checking retry, causes, edges, queue, subtasks by .* --claim=-retry\n/);
});

it("--claim takes a minus after an equals sign or a space", async () => {
  const file = written({ "todo.py": EXTENDED_TODO });
  const flags = ["--claim=-retry", "--claim", "-edges", "--only", "tracker.new-is-empty", "--runs", "1"];
  const { report, stderr } = await checked(["--module", file, ...flags]);
  expect(report.implementation.profiles).toEqual({ tracker: ["causes", "queue", "subtasks"] });
  expect(stderr).toContain("checking causes, queue, subtasks by");
});

it("a plan executor that makes no calls fails, with a hint on how to route them", async () => {
  const file = written({ "a.py": edited(PLANNER, { 'dispatch(step["tool"], arguments)': '"1"' }) });
  const { code, stdout } = await checked(["--module", file, "--runs", "1", "--only", "plan.runs-each-once"]);
  expect([code, stdout]).toEqual([1, expect.stringContaining("No tool call reached dagcheck")]);
});

it("a JavaScript module may print", async () => {
  const file = written({ "sorter.mjs": `console.log("loading"); export default ${SORTER}` });
  const { report } = await checked(["--module", file, "--only", "order:stable", "--runs", "2"]);
  expect([idsWith("passed", report).length > 0, idsWith("failed", report)]).toEqual([true, []]);
});

it("the TypeScript example in the docs passes", async () => {
  const [, example] = /```ts\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/modules.md"), "utf8"));
  const file = join(project(), "sorter.mts");
  writeFileSync(file, example);
  const { report } = await checked(["--module", file, "--only", "order.dependencies-first", "--runs", "2"]);
  expect(idsWith("passed", report)).toEqual(["order.dependencies-first"]);
});

it("the line after again: and replay keep the module and its claims", async () => {
  const file = written({ "it's.py": TODO });
  const cwd = dirname(file);
  const flags = ["--module", file, "--claim", "-render", "--claim", "strict"];
  const first = await dagcheck(["check", ...flags, "--only", "tracker.strict", "--corpus", "saved"], { cwd });
  const again = await run("sh", ["-c", /again: (.*)/.exec(first.stdout)[1]], { cwd });
  const replayed = await dagcheck(["replay", "saved", ...flags], { cwd });
  for (const { code, stdout } of [first, again, replayed]) {
    expect([code, stdout]).toEqual([1, expect.stringContaining("--claim -render,strict")]);
  }
});

it("bench --module measures a TodoList", async () => {
  const file = written({ "todo.py": TODO });
  const json = join(dirname(file), "bench.json");
  const flags = [
    "--only",
    "chain",
    "--sizes",
    "1000",
    "--baselines",
    "none",
    "--budget",
    "5",
    "--json",
    json,
  ];
  const { code, stderr } = await dagcheck(["bench", "--module", file, ...flags]);
  expect(code, stderr).toBe(0);
  expect(readFileSync(json, "utf8")).toContain('"todo.py"');
});

it.each(["check", "bench"])(
  "%s suggests --module for a module that is given as an adapter",
  async (command) => {
    const file = written({ "solution.py": edited(TODO, { "import json": "import json\nprint('hi')" }) });
    const { code, stderr } = await dagcheck([command, "--", "python3", "solution.py"], {
      cwd: dirname(file),
    });
    expect([code, stderr]).toEqual([2, expect.stringContaining(`${command} --module solution.py`)]);
  },
);

it.each([
  [["--module", "absent.py"], "cannot load absent.py: there is no such file"],
  [["--module", ""], "--module needs the name of a file"],
  [["--module", "a.py", "--", "python3"], "not both"],
  [["--module", "a.py", "--json", "a.py"], "would overwrite a.py"],
])("check %j exits 2 with the cause", async (flags, cause) => {
  const { code, stderr } = await dagcheck(["check", ...flags], { cwd: dirname(written({ "a.py": TODO })) });
  expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
});
