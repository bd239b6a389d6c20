import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { checked, idsWith, SERVE, TRACKER, timeless } from "./fixtures/checked.js";
import { dagcheck, run, scratch } from "./fixtures/dagcheck.js";

describe("a failure", () => {
  const flags = ["--only", "tracker.failure-cascades", "--seed", "7", "--runs", "2"];

  it("is shrunk, and printed with all that it takes to see it again", async () => {
    const { code, stdout, report } = await checked(flags, [...TRACKER, "shallow"]);
    expect(stdout).toMatch(
      new RegExp(
        [
          "✗ tracker.failure-cascades   A failure reaches every blocked dependent.   spec/tracker.md",
          '    add "\\w" +→ 1',
          '    add "\\w" on \\[1\\] +→ 2',
          '    add "\\w" on \\[2\\] +→ 3',
          "    change 1 FAILED",
          "  task 3: expected FAILED, got BLOCKED",
          "  again: node dist/cli/main.js check --only tracker.failure-cascades --seed 7 --runs 2 -- python3 .*tracker_adapter.py'? shallow",
        ].join("\n"),
      ),
    );
    expect(report.requirements[0].counterexample).toMatchObject({
      size: 4,
      expected: "FAILED",
      actual: "BLOCKED",
    });
    expect(code).toBe(1);
  });

  it("comes back the same by its own command line", async () => {
    const { report } = await checked(
      ["--seed", "3", "--runs", "2", "--nodes", "12"],
      [...TRACKER, "shallow"],
    );
    const { id, counterexample } = report.requirements.find(({ status }) => status === "failed");
    const rerun = await run("sh", ["-c", counterexample.again.replace(" check", " check --json -")]);
    expect(JSON.parse(rerun.stdout).requirements.find((row) => row.id === id).counterexample).toMatchObject({
      size: counterexample.size,
      actual: counterexample.actual,
    });
  });

  it("goes into every report format, with what the adapter logged", async () => {
    const folder = scratch();
    const files = ["junit", "markdown", "html"].map((format) => [`--${format}`, join(folder, "new", format)]);
    await checked([...flags, ...files.flat()], [...TRACKER, "shallow", "logs"]);
    for (const [, path] of files)
      expect(readFileSync(path, "utf8")).toMatch(/failure-cascades.*asked for tracker.change/s);
  });
});

it("gives the same report for the same seed, and other cases for another", async () => {
  const traced = (seed) =>
    checked(["--only", "tracker.render", "--runs", "2", "--nodes", "12", "--trace", "--seed", seed], TRACKER);
  const [first, second, other] = await Promise.all([traced("5"), traced("5"), traced("-6")]);
  const sent = ({ stdout }) => stdout.split("\n").filter((line) => line.startsWith("→"));
  expect(timeless(second.report)).toEqual(timeless(first.report));
  expect(sent(second)).toEqual(sent(first));
  expect(sent(other)).not.toEqual(sent(first));
  expect(sent(first).join("").replaceAll("→", "")).toMatch(/^[ -~…]+$/);
});

it("counts what was not claimed as skipped, and fails it only under --require", async () => {
  const flags = ["--only", "tracker:retry,tracker.unknown-*", "--only", "order.stable", "--runs", "1"];
  const { code, stdout } = await checked([...flags, "--require", "tracker:render"], TRACKER);
  expect(stdout).toContain("1 passed, 0 failed, 2 skipped");
  expect(stdout).not.toContain("\u001b");
  expect(code).toBe(0);

  const required = await checked([...flags, "--require", "tracker:retry,order"], TRACKER);
  expect(required.report.problems).toEqual([
    "order is required, and not claimed.",
    "tracker:retry is required, and not claimed.",
  ]);
  expect(required.code).toBe(1);
});

it("passes a board whose ids are too large for a double", async () => {
  const { code, report } = await checked(
    ["--seed", "1", "--runs", "2"],
    ["python3", "cli/fixtures/board_adapter.py"],
  );
  expect([code, idsWith("passed", report)]).toEqual([0, expect.arrayContaining(["board.list"])]);
});

it("is inconclusive when nothing was judged, and says why", async () => {
  const { code, stdout } = await checked(["--only", "order"], TRACKER);
  expect([code, stdout]).toEqual([2, expect.stringMatching(/\? inconclusive\n.*order not claimed/)]);
});

it("runs the user's graph, and shrinks a failure to a part of it that keeps its names", async () => {
  const path = join(scratch(), "tasks.json");
  const stages = ["fetch.v1", "unpack", "compile", "link", "test", "sign", "ship"];
  const tasks = stages.map((task_id, at) => ({ task_id, depends_on: at ? [stages[at - 1]] : ["elsewhere"] }));
  writeFileSync(path, JSON.stringify({ tasks }));
  const flags = ["--graph", path, "--seed", "1", "--runs", "1"];

  const lawful = await checked([...flags, "--only", "*.dependencies-first,plan.stable-order", "--trace"]);
  expect(lawful.stderr).toContain("left out 1 dangling dependency");
  for (const method of ["order.sort", "plan.execute", "graph.run"])
    expect(lawful.stdout).toMatch(new RegExp(`${method}.*"unpack"`));
  expect(lawful.code).toBe(0);

  const { report } = await checked([...flags, "--only", "tracker.failure-cascades"], [...TRACKER, "shallow"]);
  const { size, lines } = report.requirements[0].counterexample;
  expect(size).toBe(4);
  expect(lines.slice(0, 3).every((line) => stages.some((stage) => line.includes(`"${stage}"`)))).toBe(true);
});

it.each([
  ["graph/failure-releases-dependents", "graph.failure-stops-dependents"],
  ["order/order-backwards", "order.dependencies-first"],
])("%s is shown under the user's names, and under a, b, c without them", async (fault, id) => {
  const path = join(scratch(), "tasks.json");
  const stages = ["fetch", "unpack", "compile", "link"];
  const tasks = stages.map((task_id, at) => ({ task_id, depends_on: stages.slice(0, at).slice(-1) }));
  writeFileSync(path, JSON.stringify({ tasks }));
  async function idsShown(...flags) {
    const adapter = [process.execPath, "dist/evidence/faulty/main.js", fault];
    const { report } = await checked([...flags, "--seed", "1", "--only", id], adapter);
    return report.requirements[0].counterexample.nodes.map((node) => node.id);
  }
  expect(stages).toEqual(expect.arrayContaining(await idsShown("--graph", path)));
  expect((await idsShown()).join("")).toMatch(/^abc?$/);
});

it.each([
  [["--only", "tracker.failure-cascade"], "matches no requirement; did you mean tracker.failure-cascades?"],
  [["--only", "order,"], "matches no requirement"],
  [["--skip", "nothing"], '--skip "nothing" matches no requirement'],
  [["--budget", "0"], "seconds above 0"],
  [["--jobs", "0"], "whole number from 1"],
  [["--runs", "0"], "whole number from 1"],
  [["--seed", "1.5"], "whole number"],
  [["--timeout", "5s"], "whole number"],
  [["--shard", "3/2", "--seed", "1"], "i from 1 to n"],
  [["--shard", "1/2"], "--shard needs --seed"],
  [["--require", "tracker:retries"], "tracker:retry"],
  [["--update-baseline"], "needs --baseline"],
  [["--baseline", "absent.json"], "--update-baseline creates it"],
  [["--graph", "absent.json"], "absent.json"],
  [["--json", "."], "it is a folder"],
  [["--json", "same", "--html", "same"], "cannot both write to same"],
])("check %j is a usage error", async (flags, message) => {
  const { code, stderr } = await dagcheck(["check", ...flags, "--", ...SERVE], { cwd: scratch() });
  expect(stderr).toContain(message);
  expect(code).toBe(2);
});

it.each([[[]], [["--"]], [["--", ""]]])(
  "check %j has no subject, and shows how to check serve",
  async (words) => {
    const { code, stderr } = await dagcheck(["check", ...words]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/nothing to check.*check -- .* serve\n/s)]);
  },
);

it.each(["check", "replay", "merge", "serve"])("%s --help gives examples", async (command) => {
  const { code, stdout } = await dagcheck([command, "--help"]);
  expect(stdout).toMatch(/Examples:\n {2}dagcheck /);
  expect(code).toBe(0);
});
