import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it, vi } from "vitest";
import { checked, idsWith } from "./fixtures/checked.js";
import { dagcheck, MAIN, ROOT, scratch } from "./fixtures/dagcheck.js";
import { startPythonDirectly } from "./fixtures/python.js";

beforeAll(startPythonDirectly);

const broken = (...mode) => ["python3", join(ROOT, "cli/fixtures/broken_adapter.py"), ...mode];
const OUR_STACK = /\n\s+at .*dist\//;
// Enough for a long line to reach its limit, and for a flood its count, on a busy machine.
const PATIENT = ["--timeout", "30000"];
const HASTY = ["--timeout", "300"];

function isRunning(pid) {
  const stat = `/proc/${pid}/stat`;
  return existsSync(stat) && !/\) Z /.test(readFileSync(stat, "utf8"));
}

it.each([
  [["no-such-program"], "there is no such program", "without a shell"],
  [[join(ROOT, "LICENSE/x")], "there is no such program", "without a shell"],
  [[join(ROOT, "LICENSE")], "it is not executable", "without a shell"],
  [broken("dies at start"), "an exit with code 3", "| my last words"],
  [broken("greets on stdout"), 'a line that is not JSON: "Starting up..."', "Print anything else to stderr"],
  [broken("newer protocol"), "at protocol", "spec/protocol.md"],
  [broken("never ends its line"), "a hang (nothing for 10000 ms, after a line with no end", "flush stdout"],
])("%j gives no valid hello, which is a usage error", async (adapter, what, cause) => {
  const { code, stderr } = await dagcheck(["check", "--", ...adapter]);
  expect(stderr).toContain(what);
  expect(stderr).toContain(cause);
  expect(stderr).not.toMatch(OUR_STACK);
  expect(code).toBe(2);
});

it.each([
  ["{}", "no profile"],
  ['{"order": null}', "no profile"],
  ['{"sort": []}', 'unknown profile "sort"'],
  ['{"order": ["eager"]}', 'unknown capability "eager"'],
  ['{"tracker": ["forced", "strict"]}', "both forced and strict"],
  ['{"tracker": ["shared"]}', "shared without durable"],
  ['{"graph": ["results"]}', "results without continue"],
])("the claims %s are a usage error", async (PROFILES, message) => {
  const { code, stderr } = await dagcheck(["check", "--", ...broken("sound")], { env: { PROFILES } });
  expect(stderr).toContain(message);
  expect(code).toBe(2);
});

it.each([
  ['{"avoid": ["loops"]}', 'unknown name "loops"'],
  ['{"workers": 1}', "at limits.workers"],
  ['{"nodes": 3}', "at limits.nodes"],
  ['{"nodes": 50}', "scale and gives limits.nodes"],
])("the limits %s beside scale are a usage error", async (LIMITS, message) => {
  const env = { LIMITS, PROFILES: '{"order": ["scale"]}' };
  const { code, stderr } = await dagcheck(["check", "--", ...broken("sound")], { env });
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});

it.each([
  ["prints", PATIENT, 'a line that is not JSON: "debug: \\u001b[31msorting"'],
  ["exits", PATIENT, "an exit with code 7"],
  ["wrong shape", PATIENT, "of the wrong shape (at order, expected array"],
  ["long wrong shape", PATIENT, "of the wrong shape (at order.0, expected string"],
  ["sends 45 MB of objects", PATIENT, "a line with over 4,000,000 keys and values"],
  ["sends a 45 MB id", PATIENT, "an answer far larger than any right one"],
  ["errors", PATIENT, 'the error "boom" with the data {"line":7} for order.sort'],
  ["latin-1", PATIENT, "a line that is not UTF-8"],
  ["endless line", PATIENT, "a line longer than 64 MiB"],
  ["floods", PATIENT, "a flood of messages"],
  ["wrong id", HASTY, "a hang"],
  ["trickles", HASTY, "a hang"],
  ["floods stderr", HASTY, "a hang"],
])("an adapter that %s gets one message, and is given up on", async (mode, flags, what) => {
  const { code, stdout, stderr, report } = await checked(flags, broken(mode), {
    NODE_OPTIONS: "--max-old-space-size=256",
  });
  expect(idsWith("failed", report)).toHaveLength(1);
  expect(idsWith("passed", report)).toEqual([]);
  for (const part of [what, "hint: ", "| my last words", "Gave up"]) expect(stdout).toContain(part);
  expect(stdout).not.toContain("\u001b");
  expect(stdout.length).toBeLessThan(5000);
  expect(stdout + stderr).not.toMatch(OUR_STACK);
  expect(code).toBe(1);
});

it("says what made it give up, also where that is put down to a requirement that is not chosen", async () => {
  const { code, stdout } = await checked(["--only", "order.refuses-cycles"], broken("errors"));
  expect([code, stdout]).toEqual([
    1,
    expect.stringMatching(/✗ Gave up.*\n +got .*boom.*\n +\| my last words/),
  ]);
});

it("ignores a field that it does not know, however large", async () => {
  const saved = join(ROOT, "cli/fixtures/version-1/corpus/order.json");
  const env = { NODE_OPTIONS: "--max-old-space-size=256", PROFILES: '{"order": ["stable", "validates"]}' };
  const { code, stdout } = await dagcheck(["replay", saved, ...PATIENT, "--", ...broken("pads with 45 MB")], {
    env,
  });
  expect([code, stdout]).toEqual([0, expect.stringContaining("1 passed")]);
});

it("does not pass an adapter whose stray line comes after a right answer", async () => {
  const { code, stdout } = await checked([], broken("prints after replying"));
  expect(stdout).toContain('a line that is not JSON: "done"');
  expect(code).toBe(1);
});

it("says of an exit in mid-run that the case alone does not explain it", async () => {
  const { code, stdout } = await checked(["--seed", "1"], broken("exits in mid-run"));
  for (const part of ["an exit with code 7", "did not recur in a fresh process", "keeps breaking down"])
    expect(stdout).toContain(part);
  expect(code).toBe(1);
});

it("gives up on every profile of an adapter that always hangs, within ten time-outs", async () => {
  const PROFILES = '{"order": [], "plan": [], "tracker": [], "graph": []}';
  const { code, stdout, report } = await checked([...HASTY, "--trace"], broken("hangs but for ping"), {
    PROFILES,
  });
  expect(report.problems).toHaveLength(4);
  // Each time-out costs one process, and one more is left at the end.
  expect(stdout.match(/"method":"hello"/g).length).toBeLessThanOrEqual(11);
  expect(code).toBe(1);
});

it("does not give up on one hang that many requirements meet, so that it can be accepted", async () => {
  const flags = [
    "--runs",
    "10",
    "--timeout",
    "2000",
    "--baseline",
    join(scratch(), "b.json"),
    "--update-baseline",
  ];
  const { code, report } = await checked(flags, broken("hangs on cycles"));
  expect([code, idsWith("known", report), report.problems]).toEqual([0, ["order.refuses-cycles"], []]);
});

it("does not take a refusal for an answer where the protocol has none", async () => {
  const { code, stdout } = await checked([], broken("refuses"), { PROFILES: '{"tracker": []}' });
  expect(stdout).toContain("a refusal, which is no answer to tracker.new");
  expect(code).toBe(1);
});

it("gives a callback's id back digit for digit", async () => {
  const path = join(scratch(), "case.json");
  const nodes = [{ id: "a", depends_on: [], tool: "t1", arguments: {}, output: "x" }];
  writeFileSync(
    path,
    JSON.stringify({ case: 1, requirement: "plan.runs-each-once", kind: "plan", data: { nodes } }),
  );
  const env = { PROFILES: '{"plan": [], "graph": null}' };
  expect((await dagcheck(["replay", path, "--", ...broken("counts ids from 2^60")], { env })).code).toBe(0);
});

it("ends a child that ignores SIGTERM, and that child's own", async () => {
  const pids = join(scratch(), "pids");
  const { code } = await checked(["--timeout", "1500"], broken("ignores SIGTERM", pids));
  await vi.waitFor(
    () => expect(readFileSync(pids, "utf8").match(/\d+/g).filter(isRunning)).toEqual([]),
    30_000,
  );
  expect(code).toBe(1);
});

it("leaves no process or folder behind on Ctrl-C", async () => {
  const [pids, TMPDIR] = [join(scratch(), "pids"), scratch()];
  const env = { ...process.env, TMPDIR, PROFILES: '{"tracker": ["durable"]}' };
  const flags = [
    "--only",
    "tracker.reopens",
    "--timeout",
    "100000",
    "--",
    ...broken("ignores SIGTERM", pids),
  ];
  const harness = spawn(process.execPath, [MAIN, "check", ...flags], { env, stdio: "ignore" });
  await vi.waitFor(() => expect(readFileSync(pids, "utf8")).toMatch(/\d+ \d+\n/), 60_000);
  expect(readdirSync(TMPDIR)).toHaveLength(1);

  harness.kill("SIGINT");
  expect(await once(harness, "exit")).toEqual([130, null]);
  expect(readdirSync(TMPDIR)).toEqual([]);
  await vi.waitFor(
    () => expect(readFileSync(pids, "utf8").match(/\d+/g).filter(isRunning)).toEqual([]),
    30_000,
  );
});
