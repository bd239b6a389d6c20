import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { checked, idsWith, SERVE, TRACKER } from "./fixtures/checked.js";
import { dagcheck, ROOT, run, scratch } from "./fixtures/dagcheck.js";
import { startPythonDirectly } from "./fixtures/python.js";

beforeAll(startPythonDirectly);

const CASCADES = "tracker.failure-cascades";
const FEW = ["--only", `${CASCADES},tracker.render,tracker.new-is-empty`, "--runs", "1"];
const VERSION_1 = join(ROOT, "cli/fixtures/version-1");

describe("a corpus", () => {
  it("saves a counterexample once, and runs it first from then on", async () => {
    const corpus = join(scratch(), "corpus");
    const flags = ["--only", CASCADES, "--corpus", corpus];
    await checked([...flags, "--seed", "1"], [...TRACKER, "shallow"]);
    const [name, ...more] = readdirSync(corpus);
    expect(more).toEqual([]);
    expect(JSON.parse(readFileSync(join(corpus, name), "utf8"))).toMatchObject({
      case: 1,
      requirement: CASCADES,
      story: expect.arrayContaining(["change 1 FAILED"]),
    });

    const { report } = await checked([...flags, "--seed", "2"], [...TRACKER, "shallow"]);
    expect(report).toMatchObject({
      cases: 1,
      requirements: [{ counterexample: { again: expect.stringContaining(" replay ") } }],
    });
    expect(readdirSync(corpus)).toEqual([name]);

    const failing = await dagcheck(["replay", join(corpus, name), "--trace", "--", ...TRACKER, "shallow"]);
    expect(failing.stdout.match(/^→ .*"tracker\.add"/gm)).toHaveLength(3);
    expect(failing.stdout).toMatch(/^← .*"changed": true/m);
    expect(failing.code).toBe(1);
    expect((await dagcheck(["replay", join(corpus, name), "--", ...TRACKER])).code).toBe(0);
  });

  it("does not call a case passed that the adapter cannot run", async () => {
    const { code, stdout } = await dagcheck([
      "replay",
      join(VERSION_1, "corpus/graph.json"),
      "--",
      ...TRACKER,
    ]);
    expect([code, stdout]).toEqual([2, expect.stringMatching(/\? inconclusive.*graph not claimed/s)]);
  });
});

it("a baseline accepts its failure, and a new one comes back by its own command line", async () => {
  const flags = [...FEW, "--baseline", join(scratch(), "baseline.json")];
  expect((await checked([...flags, "--update-baseline"], [...TRACKER, "shallow"])).code).toBe(0);
  const same = await checked(flags, [...TRACKER, "shallow"]);
  expect([same.code, same.stdout]).toEqual([
    0,
    expect.stringMatching(/1 known.*passed with known failures/s),
  ]);

  const worse = await checked(flags, [...TRACKER, "shallow", "newline"]);
  expect([worse.code, idsWith("failed", worse.report)]).toEqual([1, ["tracker.render"]]);
  const [again] = worse.stdout.match(/(?<=again: ).*--baseline.*/);
  expect(await run("sh", ["-c", again])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("✗ tracker.render"),
  });
});

it("shards merge into the findings of one whole run, and only if all are there", async () => {
  const folder = scratch();
  const [flags, adapter] = [
    [...FEW, "--seed", "4"],
    [...TRACKER, "shallow", "newline"],
  ];
  const shard = async (index) => {
    const path = join(folder, `${index}.json`);
    await dagcheck(["check", ...flags, "--shard", `${index}/2`, "--json", path, "--", ...adapter]);
    return path;
  };
  const [whole, one, two] = await Promise.all([checked(flags, adapter), shard(1), shard(2)]);
  const findings = ({ requirements }) =>
    requirements.map(({ id, status, counterexample }) => [id, status, counterexample?.lines]);

  const merged = await dagcheck(["merge", two, one, "--json", "-"]);
  expect([merged.code, findings(JSON.parse(merged.stdout))]).toEqual([1, findings(whole.report)]);
  for (const [words, message] of [
    [[one], "shard 2/2 is missing"],
    [[one, two, "--json", one], "would overwrite"],
  ]) {
    expect(await dagcheck(["merge", ...words])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  }
});

describe("files of format version 1", () => {
  it("a saved case of every kind is replayed", async () => {
    const corpus = join(VERSION_1, "corpus");
    const { code, stdout } = await dagcheck(["replay", corpus, "--timeout", "30000", "--", ...SERVE]);
    expect([code, stdout.match(/^✓ .*\.json/gm)?.length], stdout).toEqual([0, readdirSync(corpus).length]);
  });

  it("a baseline opens as an editor left it", async () => {
    const path = join(scratch(), "baseline.json");
    const text = readFileSync(join(VERSION_1, "baseline.json"), "utf8")
      .replace('"known": [', '"known": [ // soon')
      .replace(/\}\s*$/, ",}");
    writeFileSync(path, `\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
    const { code, report } = await checked([...FEW, "--baseline", path], [...TRACKER, "shallow"]);
    expect([code, idsWith("known", report)]).toEqual([0, [CASCADES]]);
  });

  it("a shard merges, and loses nothing", async () => {
    const path = join(VERSION_1, "report.json");
    const { shard: _, ...stored } = JSON.parse(readFileSync(path, "utf8"));
    const { code, stdout } = await dagcheck(["merge", path, "--json", "-"]);
    expect([code, JSON.parse(stdout)]).toMatchObject([1, { ...stored, report: 2, verdict: "failed" }]);
  });
});
