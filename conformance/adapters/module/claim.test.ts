import { expect, test } from "vitest";
import { claimedWith } from "./claim.js";

test.each([
  [["eager"], ["-parallel"], []],
  [["eager", "parallel"], ["-parallel"], []],
  [["eager"], ["-eager"], ["parallel"]],
  [["eager"], ["-parallel", "-eager"], []],
  [["limit"], ["-eager"], ["limit"]],
])("%j with --claim %j is %j", (capabilities, changes, expected) => {
  expect(claimedWith({ graph: { capabilities } }, changes)).toEqual({ graph: expected });
});
