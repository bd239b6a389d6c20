import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { PROFILE_NAMES } from "../conformance/profiles/registry.js";
import { dagcheck, run, scratch } from "./fixtures/dagcheck.js";
import { project } from "./fixtures/project.js";

const BASIC = [
  "order.dependencies-first",
  "plan.references-replaced",
  "tracker.new-is-empty",
  "board.new-is-empty",
  "graph.ok-tells-failure",
];

describe.each(["python", "typescript"])("the %s starter", (lang) => {
  it("answers for every profile, by the command that init prints", async () => {
    const cwd = project();
    const { stdout } = await dagcheck(["init", "--lang", lang, "--profile", PROFILE_NAMES.join()], { cwd });
    const [command, ...others] = stdout.match(/(?<=^ {2}).*/gm);
    expect(others).toEqual([]);
    const flags = `--only ${BASIC.join()} --seed 1 --runs 1 --json report.json`;
    const checked = await run(
      "sh",
      ["-c", command.replace("npx", "npx --no").replace(" check ", ` check ${flags} `)],
      { cwd },
    );
    expect(checked.code, checked.stdout + checked.stderr).toBe(0);
    const { requirements } = JSON.parse(readFileSync(join(cwd, "report.json"), "utf8"));
    const passed = requirements.filter(({ status }) => status === "passed");
    expect(passed.map(({ profile }) => profile)).toEqual(PROFILE_NAMES);
  });

  it("holds only the profiles that were asked for", async () => {
    const cwd = scratch();
    const { stdout } = await dagcheck(["init", "--lang", lang, "--profile", "board"], { cwd });
    const starter = readFileSync(join(cwd, stdout.split(" ")[1]), "utf8");
    expect(starter).toMatch(/class \w*Board/);
    expect(starter).not.toMatch(/region|graph|tracker|plan/i);
  });
});

it("where dagcheck is not installed, the printed commands do not ask the registry for it", async () => {
  const cwd = scratch();
  const python = await dagcheck(["init", "--lang", "python", "--output", "my tests/a.py"], { cwd });
  expect(python.stdout).toContain("main.js check --module 'my tests/a.py'\n");
  expect(python.stdout).toContain("main.js probe --module 'my tests/a.py'\n");
  const typescript = await dagcheck(["init", "--lang", "typescript", "--profile", "graph,plan"], { cwd });
  expect(typescript.stdout).toMatch(
    /\(plan, graph\).*\n {2}npm install --save-dev --ignore-scripts \S+ tsx\n/s,
  );
});

it("the help names every profile", async () => {
  const { stdout } = await dagcheck(["init", "--help"]);
  expect(stdout.replace(/\s+/g, " ")).toContain(`any of ${PROFILE_NAMES.join(", ")} (`);
});

it("a file that is there is left as it is", async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "adapter.py"), "mine");
  const { code, stderr } = await dagcheck(["init", "--lang", "python"], { cwd });
  expect([code, readFileSync(join(cwd, "adapter.py"), "utf8")]).toEqual([2, "mine"]);
  expect(stderr).toContain("adapter.py already exists");
});

it.each([
  [[], "--lang"],
  [["--lang", "go"], "python, typescript"],
  [["--lang", "python", "--profile", "tracer"], "order, plan, tracker, board, graph"],
  [["--lang", "typescript", "--output", "a.ts"], "must end in .mts"],
])("init %j writes nothing and exits 2 with the cause", async (args, cause) => {
  const cwd = scratch();
  const { code, stderr } = await dagcheck(["init", ...args], { cwd });
  expect([code, readdirSync(cwd)]).toEqual([2, []]);
  expect(stderr).toContain(cause);
});
