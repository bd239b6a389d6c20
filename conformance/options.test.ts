import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { scratch } from "../cli/fixtures/dagcheck.js";
import { reference } from "./adapters/reference.js";
import { check } from "./check.js";
import { describeConformance } from "./vitest.js";

const SORTER = { name: "sorter", version: "1", order: reference({}).order, limits: { workers: 2 } };
const QUICK = { only: ["order.stable"], runs: 1, seed: 1 };

it("an unknown option is refused, with the name that was probably meant", async () => {
  await expect(check(SORTER, { baselin: "b.json" })).rejects.toThrow('did you mean "baseline"?');
  expect(() => describeConformance(SORTER, { "update-baseline": true })).toThrow(
    'did you mean "updateBaseline"?',
  );
});

it("claims and limits change as if hello had said so, and require sees the change", async () => {
  const report = await check(SORTER, {
    ...QUICK,
    claim: ["-stable"],
    require: ["order:stable"],
    workers: 8,
    avoid: ["empty"],
  });
  expect(report.limits).toEqual({ workers: 2, avoid: ["empty"] });
  expect(report.problems).toEqual(["order:stable is required, and not claimed."]);
  await expect(check(SORTER, { require: ["ordre"] })).rejects.toThrow("is none of");
});

it("messages name options, and not flags", async () => {
  await expect(check(SORTER, { updateBaseline: true })).rejects.toThrow(
    "updateBaseline: true needs the option baseline",
  );
  expect(() => describeConformance(SORTER, { skip: ["x"] })).toThrow(/^the option skip "x" matches no/);
  const sort = (nodes) => (nodes.length > 0 ? SORTER.order.sort(nodes) : { refused: true });
  const { requirements } = await check(
    { ...SORTER, order: { capabilities: [], sort } },
    { runs: 1, only: ["order.accepts-valid"] },
  );
  expect(requirements[0].counterexample.hint).toContain('check with avoid: ["empty"]');
});

it("the notices about a baseline are printed", async () => {
  const baseline = join(scratch(), "b.json");
  writeFileSync(
    baseline,
    JSON.stringify({ baseline: 1, seed: 1, claims: {}, known: [{ id: "order.scale" }] }),
  );
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  await check(SORTER, { ...QUICK, baseline });
  expect(warn).toHaveBeenCalledWith(expect.stringContaining("Run with updateBaseline: true"));
  warn.mockRestore();
});
