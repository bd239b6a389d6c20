import { expect, it } from "vitest";
import { checked, idsWith } from "./fixtures/checked.js";

const PUBLISHED = ["python3", "../shared/peers/published_tracker.py"];

it("passes the published tracker", async () => {
  const { code, report } = await checked(["--seed", "1"], PUBLISHED);
  expect(idsWith("passed", report)).toEqual(
    expect.arrayContaining(["tracker.forced", "tracker.render", "tracker.scale"]),
  );
  expect(code).toBe(0);
});

it("fails it on strict alone, within five calls, when it claims that", async () => {
  const { code, report } = await checked(["--seed", "1", "--runs", "5"], [...PUBLISHED, "strict"]);
  expect(idsWith("failed", report)).toEqual(["tracker.strict"]);
  expect(
    report.requirements.find(({ status }) => status === "failed").counterexample.size,
  ).toBeLessThanOrEqual(5);
  expect(code).toBe(1);
});
