import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { dagcheck, ROOT, scratch } from "./fixtures/dagcheck.js";

const PLAN = join(ROOT, "graphs/files/fixtures/plan.json");

it("the manual's example prints what the manual shows: every problem at once, with exit 1", async () => {
  const page = readFileSync(join(ROOT, "docs/graph-files.md"), "utf8");
  const [, plan, printed] = /```json\n(.*?)```.*?```console\n\$ dagcheck inspect plan.json\n(.*?)```/s.exec(
    page,
  );
  const cwd = scratch();
  writeFileSync(join(cwd, "plan.json"), plan);
  expect(await dagcheck(["inspect", "plan.json"], { cwd })).toEqual({ code: 1, stdout: printed, stderr: "" });
  const { stdout } = await dagcheck(["inspect", "--json", "plan.json"], { cwd });
  expect(JSON.parse(stdout).summary).toEqual({
    tasks: 4,
    edges: 3,
    dangling: 1,
    duplicate_ids: 1,
    cycles: 1,
    longest_chain: null,
    widest_failure: null,
  });
});

it("a valid graph on stdin exits 0, with its shape and a failure in text, JSON and a drawing", async () => {
  const cwd = scratch();
  const args = ["inspect", "-", "--fail", "half", "--json", "out/g.json", "--svg", "g.svg"];
  const { code, stdout } = await dagcheck(args, { cwd, input: readFileSync(PLAN) });
  expect(code).toBe(0);
  expect(stdout).toContain(
    "Longest chain  3 tasks: sum → half → total\nWidest level   2 tasks, at level 0: sum, météo",
  );
  expect(stdout).toContain("  2  sum\n  1  half\n");
  expect(stdout).toContain('If "half" fails, it takes down 1 of 3 other tasks (by distance)\n  1  total\n');
  expect(JSON.parse(readFileSync(join(cwd, "out/g.json"), "utf8"))).toMatchObject({
    inspect: 1,
    summary: { tasks: 4, edges: 3, longest_chain: 3, widest_failure: 2 },
    failure: { failed: ["half"], takes_down: [{ id: "total", distance: 1 }] },
  });
  const titles = readFileSync(join(cwd, "g.svg"), "utf8").match(/(?<=<title>).*?(?=<)/g);
  expect(titles.slice(1)).toEqual(["sum", "half: fails", "météo", "total: taken down"]);
});

it("an id stays text in a terminal and in a drawing", async () => {
  const input = JSON.stringify({
    "list\x9b": [
      { id: "\x1b[2J<script>\u202e", depends_on: ["\x9b\n"] },
      { id: "b\u202e", depends_on: ["\x1b[2J<script>\u202e"], arguments: { x: "$b\u202e" } },
    ],
  });
  for (const flags of [[], ["--svg"], ["--json"]]) {
    const { stdout } = await dagcheck(["inspect", "-", ...flags], { input });
    expect(stdout).toContain("\\u001b[2J");
    for (const raw of ["\x1b", "\x9b", "\u202e"]) expect(stdout).not.toContain(raw);
    expect(stdout.includes("<script>")).toBe(flags[0] !== "--svg");
  }
  const { stderr } = await dagcheck(["inspect", "-", "--fail", "\x9b"], { input });
  expect(stderr).toContain('no task "\\u009b"');
  expect(stderr).not.toContain("\u202e");
});

it.each([
  ["line breaks", (size) => `[${"\n".repeat(size)}{"id": "a"}]`],
  ["escapes", (size) => `[{"id": "a", "note": "${"\\n".repeat(size / 2)}"}]`],
  ["comments", (size) => `[${"//\n".repeat(size / 4)}{"id": "a"}]`],
  ["code blocks", (size) => `${"```\n```\n".repeat(size / 8)}\`\`\`json\n[{"id": "a"}]`],
])("12 MB of %s are read in a heap of 64 MB", async (_, padded) => {
  const env = { NODE_OPTIONS: "--max-old-space-size=64" };
  const { code, stdout } = await dagcheck(["inspect", "-"], { input: padded(12_000_000), env });
  expect([code, stdout]).toEqual([0, expect.stringContaining("1 task, 0 dependencies")]);
});

it("a file past the limit on values is refused in a heap that could not hold it", async () => {
  const env = { NODE_OPTIONS: "--max-old-space-size=256" };
  const { code, stderr } = await dagcheck(["inspect", "-"], { input: `[${'{"id":1},'.repeat(6e6)}]`, env });
  expect([code, stderr]).toEqual([2, expect.stringContaining("limit of 10,000,000 JSON values")]);
});

it("what was guessed is said, and ids that were joined are pointed out", async () => {
  const input = "work:\n- name: a\n- name: b\n  after: a\n- name: c\n  after: a, b";
  const { stdout } = await dagcheck(["inspect", "-"], { input });
  expect(stdout).toContain("(plan, tasks at work, ids under name, dependencies under after)");
  expect(stdout).toContain('it looks like two ids, so write ["a", "b"]');
});

it.each([
  [["-"], "stdin, line 2, column 1: "],
  [[PLAN, "--fail", "hlaf"], 'did you mean "half"?'],
  [[PLAN, "--format", "dbt"], 'found no "parent_map"'],
  [[PLAN, "--format", "yaml"], "Allowed choices are plan, planner"],
  [[PLAN, "--json", "--svg"], "cannot both write to stdout"],
  [[], "name the file to inspect"],
])("inspect %j exits 2 with the cause", async (args, cause) => {
  const { code, stdout, stderr } = await dagcheck(["inspect", ...args], { input: "[\n}" });
  expect([code, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(cause);
});

it("the file that is read is never written over", async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "g.json"), "[]");
  expect((await dagcheck(["inspect", "g.json", "--json", "./g.json"], { cwd })).code).toBe(2);
  expect(readFileSync(join(cwd, "g.json"), "utf8")).toBe("[]");
});
