import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, it } from "vitest";
import { SERVE, TRACKER } from "./fixtures/checked.js";
import { dagcheck, MAIN, ROOT, run, scratch } from "./fixtures/dagcheck.js";

const ONE = ["--only", "tracker.failure-cascades", "--runs", "1", "--seed", "1"];
const REPORT = readFileSync(join(ROOT, "cli/fixtures/version-1/report.json"), "utf8");

/** Runs a line of bash in which `"$@"` is dagcheck with these arguments. */
const inShell = (line, args, options) =>
  run("bash", ["-o", "pipefail", "-c", line, "bash", process.execPath, MAIN, ...args], options);

describe("a run that exits 2", () => {
  it.each([
    ["an adapter that does not start", ["--", "./absent"]],
    ["a bad value for a flag", ["--runs", "many"]],
    ["flags that do not go together", ["--update-baseline"]],
    ["another report that cannot be written", ["--html", "."]],
  ])("leaves no earlier report for merge to pass on: %s", async (_, flags) => {
    const cwd = scratch();
    writeFileSync(join(cwd, "1.json"), REPORT);
    expect((await dagcheck(["check", "--json", "1.json", ...flags], { cwd })).code).toBe(2);
    expect(readdirSync(cwd)).toEqual([]);
  });

  it.each([
    [["check", "--json", "mine.json", "--runs", "many"]],
    [["check", "--json", "link.json", "--baseline", "mine.json"]],
  ])("keeps a file of the user's that was named by mistake: %j", async (args) => {
    const cwd = scratch();
    writeFileSync(join(cwd, "mine.json"), "{}");
    symlinkSync("mine.json", join(cwd, "link.json"));
    expect((await dagcheck(args, { cwd })).code).toBe(2);
    expect(readFileSync(join(cwd, "mine.json"), "utf8")).toBe("{}");
  });
});

describe("trouble with our own output", () => {
  const oneLine = (text) => ({ code: 2, stderr: expect.stringMatching(`^dagcheck: ${text}.*\n$`) });

  it("is none when the reader has gone", async () => {
    const cwd = scratch();
    const args = ["check", ...ONE, "--json", "-", "--junit", "r.xml", "--", ...TRACKER];
    expect((await inShell('"$@" 2>&1 | true', args, { cwd })).code).toBe(0);
    expect(readFileSync(join(cwd, "r.xml"), "utf8")).toContain("</testsuites>");
  });

  it
    .runIf(existsSync("/dev/full"))
    .each([
      [["check", ...ONE, "--", ...TRACKER, "shallow"]],
      [["inspect", "examples/plan.json"]],
      [["run", "examples/plan.json"]],
      [["--help"]],
    ])("is one line and exit 2 when stdout is full: %j", async (args) => {
    expect(await inShell('"$@" >/dev/full', args)).toMatchObject(oneLine("cannot write to stdout"));
  });

  it("is one line and exit 2 when TMPDIR is missing", async () => {
    const env = { TMPDIR: join(scratch(), "absent") };
    const ran = await dagcheck(["check", "--only", "tracker:durable", "--runs", "1", "--", ...SERVE], {
      env,
    });
    expect(ran).toMatchObject(oneLine(".*TMPDIR"));
  });

  it("leaves no half of a starter", async () => {
    const cwd = scratch();
    const ran = await inShell('ulimit -f 1; "$@"', ["init", "--lang", "typescript"], { cwd });
    expect(ran).toMatchObject(oneLine("cannot write adapter.mts"));
    expect(readdirSync(cwd)).toEqual([]);
  });

  it("leaves no half of a report, and costs neither the other reports nor the corpus", async () => {
    const cwd = scratch();
    const flags = ["--html", "r.html", "--json", "r.json", "--corpus", "c"];
    const ran = await inShell('ulimit -f 5; "$@"', ["check", ...ONE, ...flags, "--", ...TRACKER, "shallow"], {
      cwd,
    });
    expect(ran).toMatchObject(oneLine("cannot write r.html"));
    expect(readdirSync(cwd)).toEqual(["c", "r.json"]);
    expect(readdirSync(join(cwd, "c"))).toHaveLength(1);
  });
});

it("keeps reports beside the saved cases, run after run", async () => {
  const cwd = scratch();
  for (const name of ["report", "report", "other"]) {
    const flags = ["--corpus", "c", "--json", `c/${name}.json`];
    expect((await dagcheck(["check", ...ONE, ...flags, "--", ...TRACKER, "shallow"], { cwd })).code).toBe(1);
  }
});

describe("an again: line", () => {
  const againIn = ({ stdout }) => /again: (.*)/.exec(stdout)[1];
  const failing = ["check", ...ONE, "--", ...TRACKER, "shallow"];

  it.each([
    ["bin", "dagcheck check"],
    ["node_modules/.bin", "npx dagcheck check"],
  ])("starts as the shell needs when dagcheck is in %s", async (folder, start) => {
    const cwd = scratch();
    mkdirSync(join(cwd, folder), { recursive: true });
    symlinkSync(MAIN, join(cwd, folder, "dagcheck"));
    const env = { PATH: join(cwd, folder) + delimiter + process.env.PATH };
    expect(againIn(await run("dagcheck", failing, { cwd, env }))).toMatch(new RegExp(`^${start}`));
  });

  it("runs as pasted, with line breaks in an argument", async () => {
    const cwd = scratch();
    const args = ["check", ...ONE, "--", "sh", "-c", 'true\nexec "$@" shallow\n', "sh", ...TRACKER];
    const again = againIn(await dagcheck(args, { cwd }));
    expect(againIn(await run("sh", ["-c", again], { cwd }))).toBe(again);
  });
});
