import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { checked, idsWith, TRACKER } from "./fixtures/checked.js";
import { MAIN, scratch } from "./fixtures/dagcheck.js";

const SLOW = [...TRACKER, "slow", "shallow"];

it("a budget gives a shrunk counterexample, passes, and a report that says it is incomplete", async () => {
  const { code, report } = await checked(["--budget", "15", "--seed", "1"], SLOW);
  expect([code, report.incomplete, report.requests < 750]).toEqual([1, "budget", true]);
  expect(report.requirements.find(({ id }) => id === "tracker.failure-cascades").counterexample.size).toBe(4);
  expect(idsWith("passed", report).length).toBeGreaterThan(5);
});

/** Starts a long check, and sends it the signal once it has printed all these texts. */
async function interrupted(adapter, texts, signal) {
  const path = join(scratch(), "report.json");
  const flags = ["--only", "tracker.failure-cascades,tracker.render", "--runs", "1000", "--json", path];
  const harness = spawn(process.execPath, [MAIN, "check", ...flags, "--", ...adapter]);
  onTestFinished(() => void harness.kill());
  let output = "";
  for (const stream of [harness.stdout, harness.stderr]) stream.on("data", (text) => (output += text));
  await vi.waitFor(() => {
    for (const text of texts) expect(output).toContain(text);
  }, 120_000);

  harness.kill(signal);
  const [code] = await once(harness, "close");
  expect(output).not.toMatch(/\n\s+at /);
  return { code, report: JSON.parse(readFileSync(path, "utf8")) };
}

it("a long run says so, prints failures into a pipe, and keeps them on SIGINT", async () => {
  const { code, report } = await interrupted(SLOW, ["✗ tracker.failure-cascades", "--budget"], "SIGINT");
  expect([code, report.verdict, report.incomplete]).toEqual([130, "failed", "interrupted"]);
  expect(idsWith("failed", report)).toEqual(["tracker.failure-cascades"]);
});

it("a run in which nothing failed is inconclusive on SIGTERM", async () => {
  const { code, report } = await interrupted([...TRACKER, "slow"], ["small tracker"], "SIGTERM");
  expect([code, report.verdict, report.incomplete]).toEqual([143, "inconclusive", "interrupted"]);
});
