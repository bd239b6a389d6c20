import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { checked, idsWith, SERVE, TRACKER, timeless } from "./fixtures/checked.js";
import { dagcheck, ROOT, scratch } from "./fixtures/dagcheck.js";

const FEW = ["--only", "tracker.failure-cascades,tracker.render", "--runs", "40"];
const VERSION_1 = join(ROOT, "cli/fixtures/version-1");

describe("a corpus", () => {
  it("saves a counterexample once, and runs it first from then on", async () => {
    const corpus = join(scratch(), "corpus");
    const flags = ["--only", "tracker.failure-cascades", "--corpus", corpus];
    await checked([...flags, "--seed", "1"], [...TRACKER, "shallow"]);
    const [name, ...more] = readdirSync(corpus);
    expect(more).toEqual([]);
    expect(JSON.parse(readFileSync(join(corpus, name), "utf8"))).toMatchObject({
      case: 1,
      requirement: "tracker.failure-cascades",
      story: expect.arrayContaining(["change 1 FAILED"]),
    });

    const { report } = await checked([...flags, "--seed", "2"], [...TRACKER, "shallow"]);
    expect(report.requirements[0]).toMatchObject({
      cases: 1,
      counterexample: { again: expect.stringContaining(" replay ") },
    });
    expect(readdirSync(corpus)).toEqual([name]);

    const failing = await dagcheck(["replay", join(corpus, name), "--trace", "--", ...TRACKER, "shallow"]);
    expect(failing.stdout.match(/^→ .*"tracker\.add"/gm)).toHaveLength(3);
    expect(failing.stdout).toMatch(/^← .*"changed": true/m);
    expect(failing.code).toBe(1);
    expect((await dagcheck(["replay", join(corpus, name), "--", ...TRACKER])).code).toBe(0);
  });

  it("does not call a case passed that the adapter cannot run", async () => {
    const { code, stderr } = await dagcheck([
      "replay",
      join(VERSION_1, "corpus/graph.json"),
      "--",
      ...TRACKER,
    ]);
    expect(stderr).toContain("graph not claimed");
    expect(code).toBe(2);
  });
});

describe("shards", () => {
  it("merge into the report of one whole run, and only if all are there and of one run", async () => {
    const folder = scratch();
    const adapter = [...TRACKER, "shallow", "newline"];
    // So few runs that some faults are met only in another shard's cases.
    const flags = ["--runs", "2", "--seed", "4"];
    const shard = async (name, ...more) => {
      await dagcheck(["check", ...flags, ...more, "--json", join(folder, name), "--", ...adapter]);
      return join(folder, name);
    };
    const [whole, one, two, three, foreign] = await Promise.all([
      checked(flags, adapter),
      ...[1, 2, 3].map((index) => shard(`${index}.json`, "--shard", `${index}/3`)),
      shard("foreign.json", "--shard", "3/3", "--seed", "5"),
    ]);
    const strays = whole.report.requirements.filter(
      ({ id, counterexample }) => counterexample && counterexample.foundBy !== id,
    );
    expect(strays).not.toEqual([]);

    const merged = await dagcheck(["merge", three, one, two, "--json", "-"]);
    expect(timeless(JSON.parse(merged.stdout))).toEqual(timeless(whole.report));
    expect(merged.code).toBe(1);

    for (const [paths, message] of [
      [[one, three], "shard 2/3 is missing"],
      [[one, two, two, three], "are both shard 2/3"],
      [[one, two, foreign], "differ in seed"],
      [[one, two, three, "--json", one], "would overwrite"],
    ]) {
      expect(await dagcheck(["merge", ...paths])).toMatchObject({
        code: 2,
        stderr: expect.stringContaining(message),
      });
    }
  });
});

describe("files of format version 1", () => {
  it("replay: a saved case of every kind", async () => {
    const corpus = join(scratch(), "corpus");
    cpSync(join(VERSION_1, "corpus"), corpus, { recursive: true });
    const ids = readdirSync(corpus).map(
      (name) => JSON.parse(readFileSync(join(corpus, name), "utf8")).requirement,
    );
    const flags = ["--only", ids.filter((id) => !id.endsWith(".scale")).join(), "--runs", "1", "--seed", "1"];
    const total = ({ report }) => report.requirements.reduce((sum, { cases }) => sum + cases, 0);
    const [saved, plain] = await Promise.all([checked([...flags, "--corpus", corpus]), checked(flags)]);
    expect(saved.code).toBe(0);
    expect(total(saved)).toBeGreaterThan(total(plain));
    expect((await dagcheck(["replay", join(corpus, "tracker-race.json"), "--", ...SERVE])).code).toBe(0);
  });

  it("open: a baseline as an editor left it", async () => {
    const path = join(scratch(), "baseline.json");
    const text = readFileSync(join(VERSION_1, "baseline.json"), "utf8")
      .replace('"known": [', '"known": [ // soon')
      .replace(/\}\s*$/, ",}");
    writeFileSync(path, `\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
    const { report } = await checked([...FEW, "--baseline", path], [...TRACKER, "shallow"]);
    expect(idsWith("known", report)).toEqual(["tracker.failure-cascades"]);
  });

  it("open: a baseline and a report", async () => {
    const { code, report } = await checked(
      [...FEW, "--baseline", join(VERSION_1, "baseline.json")],
      [...TRACKER, "shallow"],
    );
    expect([code, idsWith("known", report)]).toEqual([0, ["tracker.failure-cascades"]]);

    const path = join(VERSION_1, "report.json");
    const { shard: _, ...stored } = JSON.parse(readFileSync(path, "utf8"));
    expect(JSON.parse((await dagcheck(["merge", path, "--json", "-"])).stdout)).toEqual(stored);
  });
});
