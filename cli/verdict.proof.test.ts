import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { check } from "../conformance/check.js";
import { TRACKER } from "./fixtures/checked.js";
import { dagcheck, scratch } from "./fixtures/dagcheck.js";
import { startPythonDirectly } from "./fixtures/python.js";

beforeAll(startPythonDirectly);

const OPTIONS = { only: ["tracker.failure-cascades"], runs: 1, seed: 1 };
const FORMATS = ["json", "junit", "markdown", "html"];

it.each([
  ["passed", 0, [], {}, 'failures="0" errors="0"'],
  ["failed", 1, ["shallow"], {}, 'failures="1" errors="0"'],
  ["inconclusive", 2, ["very slow"], { budget: 10 }, 'failures="0" errors="1"'],
])("every format and entry point says %s, and exits %i", async (verdict, code, faults, more, totals) => {
  const cwd = scratch();
  const read = (name) => readFileSync(join(cwd, name), "utf8");
  const [adapter, options] = [[...TRACKER, ...faults], { ...OPTIONS, ...more }];
  const flags = [...Object.entries(options), ["shard", "1/1"], ...FORMATS.map((format) => [format, format])];
  const [checked, report] = await Promise.all([
    dagcheck(["check", ...flags.map(([name, value]) => `--${name}=${value}`), "--", ...adapter], { cwd }),
    check(adapter, options),
  ]);
  const merged = await dagcheck(["merge", "json"], { cwd });
  await dagcheck(["report", "json", "--badge", "badge"], { cwd });

  for (const ran of [checked, merged]) {
    expect([ran.code, ran.stdout]).toEqual([code, expect.stringMatching(RegExp(`^. ${verdict}$`, "m"))]);
    expect(/still needs .*needs about --budget \d+/s.test(ran.stdout)).toBe(verdict === "inconclusive");
  }
  expect([JSON.parse(read("json")).verdict, report.verdict]).toEqual([verdict, verdict]);
  expect(read("junit").match(/<testsuites.*/)[0]).toContain(totals);
  for (const text of [read("markdown").split("\n")[0], read("html").match(/<h1>.*/)[0], read("badge")])
    expect([...new Set(text.match(/passed|failed|inconclusive/g))]).toEqual([verdict]);
});
