import { expect, it } from "vitest";
import { reportSchema } from "../conformance/core/report.js";
import { checked, idsWith } from "./fixtures/checked.js";
import { MAIN } from "./fixtures/dagcheck.js";

it("the reference passes everything that it claims, in more than 5,000 cases", async () => {
  const { code, report, stdout } = await checked(["--seed", "1"]);
  expect(idsWith("failed", report)).toEqual([]);
  const skipped = report.requirements.filter(({ status }) => status === "skipped");
  expect([...new Set(skipped.map(({ id, note }) => `${id.split(".")[0]}: ${note}`))]).toEqual([
    "tracker: strict not claimed",
    "board: cancel-blocks not claimed",
    "board: durable not claimed",
    "board: shared not claimed",
    "graph: fail-fast not claimed",
  ]);
  expect(report.cases).toBeGreaterThan(5000);
  expect(reportSchema.parse(report)).toEqual(report);
  expect(stdout).toMatch(/\d+ passed, 0 failed, 7 skipped/);
  expect(stdout).toContain("all 687 core states of up to 3 tasks");
  expect(code).toBe(0);
});

it("the reference passes with the other of each two capabilities that exclude each other", async () => {
  const { code, report } = await checked(
    [
      "--seed",
      "2",
      "--only",
      "tracker,board,graph",
      "--skip",
      "*.scale,tracker:durable,tracker:shared",
      "--runs",
      "2",
    ],
    [process.execPath, MAIN, "serve", "--strict", "--cancel-blocks", "--fail-fast"],
  );
  const switched = ["tracker.strict", "board.cancel-blocks", "graph.fail-fast"];
  expect([code, idsWith("passed", report)]).toEqual([0, expect.arrayContaining(switched)]);
});
