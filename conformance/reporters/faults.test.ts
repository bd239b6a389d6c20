import { expect, it } from "vitest";
import { faultsOf } from "./faults.js";
import { SAMPLE } from "./fixtures/sample-report.js";

function failure(id, { status = "failed", harm = "work", ...more } = {}) {
  const counterexample = {
    size: 3,
    expected: "FAILED",
    actual: "BLOCKED",
    case: { kind: "sample", data: id },
    ...more,
  };
  return { id, status, harm, counterexample };
}

const grouped = (...requirements) =>
  faultsOf({ ...SAMPLE, requirements }).map(({ lead, folded }) =>
    [lead, ...folded].map(({ id }) => id).join(),
  );

it("puts the worst first, and among equals the smallest", () => {
  expect(
    grouped(
      failure("known", { status: "known" }),
      failure("lone", { status: "unjudged" }),
      failure("odd", { harm: "input", size: 1 }),
      failure("hang", { harm: "hang" }),
      failure("large", { size: 9 }),
      failure("small"),
    ),
  ).toEqual(["small", "large", "hang", "odd", "lone", "known"]);
});

it("folds a failure under the one that it comes down to, through any number of others", () => {
  const chain = [
    failure("c", { sameFaultAs: "b" }),
    failure("b", { sameFaultAs: "a" }),
    failure("a", { size: 9 }),
  ];
  expect(grouped(...chain, failure("d"))).toEqual(["d", "a,c,b"]);
});

it("loses no failure that names a missing one, or one that names it", () => {
  const failures = [
    ["a", "b"],
    ["b", "a"],
    ["c", "gone"],
  ].map(([id, sameFaultAs]) => failure(id, { sameFaultAs }));
  expect(grouped(...failures)).toEqual(["a,b", "c"]);
});

it("never hides a new failure under a known one", () => {
  expect(grouped(failure("a", { status: "known" }), failure("b", { sameFaultAs: "a" }))).toEqual(["b", "a"]);
});

it.each([
  [{ case: { kind: "sample", data: "a" }, actual: "stuck" }, 1],
  [{ size: 5, alsoBreaks: ["a"] }, 1],
  [{ size: 5, alsoBreaks: ["a"], actual: "READY" }, 2],
  [{ size: 5, alsoBreaks: ["a"], shrinkingCutShort: true }, 2],
])("in a report of version 1, a second failure with %j makes %i faults", (more, count) => {
  expect(grouped(failure("a"), failure("b", more))).toHaveLength(count);
});
