import { expect, test } from "vitest";
import { promisesLongRun } from "./estimate.js";

test.each([
  ["a fast adapter that is still cold", 120, 3000, false],
  ["an adapter that answers 20 requests a second", 1800, 3000, true],
  ["two minutes more at a warm pace", 120, 24_000, true],
  ["under a minute more, however late", 59, 600_000, false],
])("%s", (_, seconds, elapsedMs, isLong) => {
  expect(promisesLongRun(seconds, elapsedMs)).toBe(isLong);
});
