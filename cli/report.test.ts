import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { SAMPLE } from "../conformance/reporters/fixtures/sample-report.js";
import { TRACKER } from "./fixtures/checked.js";
import { dagcheck, ROOT } from "./fixtures/dagcheck.js";

const cwd = mkdtempSync(join(tmpdir(), "dagcheck-test-"));
const here = (...args) => dagcheck(args, { cwd });
const read = (name) => readFileSync(join(cwd, name), "utf8");
const VERSION_1 = join(ROOT, "cli/fixtures/version-1");
let checkOutput: string;

beforeAll(async () => {
  const only = "tracker.failure-cascades,tracker.render,tracker.new-is-empty,order";
  const check = (name, ...faults) =>
    here(
      "check",
      "--only",
      only,
      "--runs",
      "2",
      "--nodes",
      "12",
      "--seed",
      "1",
      "--corpus",
      "corpus",
      "--json",
      name,
      "--",
      ...TRACKER,
      ...faults,
    );
  await check("old.json");
  checkOutput = (await check("new.json", "shallow", "newline")).stdout;
});
afterAll(() => rmSync(cwd, { recursive: true }));

describe("report", () => {
  it("shows two faults as two counterexamples, as check does", async () => {
    const shown = (text) => text.match(/(?<=^✗ )\S+(?=.*spec\/)/gm).sort();
    const faults = ["tracker.failure-cascades", "tracker.render"];
    expect(shown(checkOutput)).toEqual(faults);
    expect(shown((await here("report", "new.json")).stdout)).toEqual(faults);
  });

  it("prints folded and known counterexamples only with --all", async () => {
    const folded = { ...SAMPLE.requirements[3], id: "tracker.twin" };
    writeFileSync(
      join(cwd, "sample.json"),
      JSON.stringify({ ...SAMPLE, requirements: [...SAMPLE.requirements, folded] }),
    );
    const count = async (...flags) =>
      (await here("report", "sample.json", ...flags)).stdout.match(/again:/g).length;
    expect([await count(), await count("--all")]).toEqual([2, 4]);
  });

  it("writes every format, and leaves unclaimed profiles out of Markdown", async () => {
    const flags = ["--html", "r.html", "--markdown", "r.md", "--junit", "r.xml", "--badge", "r.svg"];
    expect((await here("report", "new.json", ...flags)).code).toBe(0);
    for (const name of ["r.html", "r.md", "r.xml"]) expect(read(name)).toContain("tracker.render");
    expect(read("r.md")).not.toContain("order.");
    expect(read("r.svg")).toContain("2 failed, part of the suite");
  });

  it("opens a report of version 1 whole, and gives it harms and a verdict", async () => {
    const path = join(VERSION_1, "report.json");
    const { stdout } = await here("report", path, "--json", "-");
    const stored = JSON.parse(readFileSync(path, "utf8"));
    expect(JSON.parse(stdout)).toMatchObject({ ...stored, report: 2, verdict: "failed" });
    expect(JSON.parse(stdout).requirements[0].harm).toBe("work");

    const unreached = {
      ...stored.requirements[0],
      status: "skipped",
      note: "the budget ran out",
      counterexample: undefined,
    };
    writeFileSync(
      join(cwd, "cut.json"),
      JSON.stringify({ ...stored, incomplete: "budget", requirements: [unreached, stored.requirements[1]] }),
    );
    expect((await here("report", "cut.json")).stdout).toContain("? inconclusive");
  });

  it("compares old with new, differences first, and links each failure to its counterexample", async () => {
    const { code, stdout } = await here(
      "report",
      "old.json",
      "new.json",
      "--markdown",
      "m.md",
      "--json",
      "m.json",
    );
    expect(code).toBe(0);
    expect(stdout).toMatch(
      /^✓ .*old\.json\) passed.*✗ .*new\.json\) failed.*2 of 3 .*render +✓ +✗\n.*No difference.*new-is-empty +✓ +✓/s,
    );
    const links = [...new Set(read("m.md").match(/(?<=\]\(#)[^)]+/g))];
    expect(links).toHaveLength(2);
    expect(
      read("m.md")
        .match(/(?<=<a id=")[^"]+/g)
        .sort(),
    ).toEqual(links.sort());
    expect(JSON.parse(read("m.json")).requirements[0]).toMatchObject({
      differs: true,
      outcomes: ["passed", "failed"],
    });
  });

  it.each([
    [["old.json", "new.json"], "exactly one report"],
    [[join(VERSION_1, "baseline.json")], "not a dagcheck report"],
  ])("refuses %j, and leaves no earlier badge", async (paths, message) => {
    expect((await here("report", "old.json", "--badge", "stale.svg")).code).toBe(0);
    const { code, stderr } = await here("report", ...paths, "--badge", "stale.svg");
    expect([code, existsSync(join(cwd, "stale.svg"))]).toEqual([2, false]);
    expect(stderr).toContain(message);
  });
});

describe("replay", () => {
  it("gives a line for each case of a folder or file, also for one that may not be sent", async () => {
    const { code, stdout } = await here(
      "replay",
      "corpus",
      join(VERSION_1, "corpus/graph.json"),
      "--",
      ...TRACKER,
      "shallow",
    );
    expect(stdout.match(/^. (?=\S+\.json)/gm).join("")).toBe("✗ ✓ ? ");
    expect(code).toBe(1);
  });

  it("accepts the failures that a baseline knows, and no others", async () => {
    const replayed = async (...faults) =>
      (
        await here(
          "replay",
          "corpus",
          "--baseline",
          join(VERSION_1, "baseline.json"),
          "--",
          ...TRACKER,
          ...faults,
        )
      ).code;
    expect([await replayed("shallow"), await replayed("shallow", "newline")]).toEqual([0, 1]);
  });

  it("finds where the adapter begins without --", async () => {
    const path = join("corpus", readdirSync(join(cwd, "corpus"))[0]);
    const { code, stdout } = await here("replay", path, path, ...TRACKER);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^small tracker.*\(2 cases/s)]);
  });

  it("does not pass on a folder that holds no case", async () => {
    expect(await here("replay", ".", "--", ...TRACKER)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("no saved case"),
    });
  });
});

describe("merge", () => {
  /** Merges the passing report as two shards, the second with these changes. */
  function merged(change, ...flags) {
    const whole = { ...JSON.parse(read("old.json")), requests: 10, limits: { nodes: 9 } };
    for (const [at, more] of [{}, change].entries()) {
      const shard = { index: at + 1, count: 2 };
      writeFileSync(join(cwd, `${at + 1}.json`), JSON.stringify({ ...whole, shard, ...more }, null, 2));
    }
    return here("merge", ...flags, "1.json", "2.json");
  }

  it("adds up the requests, and keeps the limits and that a shard was cut short", async () => {
    const { code, stdout } = await merged({ incomplete: "budget" }, "--json", "-");
    expect(JSON.parse(stdout)).toMatchObject({ requests: 20, limits: { nodes: 9 }, incomplete: "budget" });
    expect(code).toBe(0);
  });

  it.each([
    [{ incomplete: "interrupted" }, "The run was interrupted"],
    [{ limits: { nodes: 5 } }, "differ in limits"],
    [{ seed: 5 }, "differ in seed"],
    [{ shard: { index: 1, count: 2 } }, "are both shard 1/2"],
  ])("does not pass on a shard with %j", async (change, message) => {
    const { code, stdout, stderr } = await merged(change);
    expect([code, stdout + stderr]).toEqual([2, expect.stringContaining(message)]);
  });

  it("keeps a shard that is named as the output by mistake", async () => {
    expect((await merged({}, "--json")).code).toBe(2);
    expect(JSON.parse(read("1.json")).shard.index).toBe(1);
  });
});
