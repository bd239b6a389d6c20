import { expect, test } from "vitest";
import { awaitLongRun, promisesLongRun, secondsLeft } from "./estimate.js";

test.each([
  ["a fast adapter that is still cold", 120, 3000, false],
  ["an adapter that answers 20 requests a second", 1800, 3000, true],
  ["two minutes more at a warm pace", 120, 24_000, true],
  ["under a minute more, however late", 59, 600_000, false],
])("%s", (_, seconds, elapsedMs, isLong) => {
  expect(promisesLongRun(seconds, elapsedMs)).toBe(isLong);
});

/** It has had 10 messages in a second, and has this many seconds to go at that pace. */
const examination = (seconds) => ({
  requirement: { kind: {} },
  counts: { cost: 10, costedMs: 1000 },
  queue: { estimatedCost: () => 10 + 10 * seconds },
});
const [short, long] = [examination(100), examination(300)];
const lane = (...examinations) => new Set(examinations.map(({ requirement }) => requirement));

test.each([
  ["one lane takes all the cases in turn", [lane(short, long)], 400],
  ["open lanes divide them", [lane(short, long), lane(short, long)], 200],
  ["of lanes with work of their own, the busiest decides", [lane(short), lane(long)], 300],
])("%s", (_, lanes, seconds) => {
  expect(secondsLeft([short, long], lanes)).toBe(seconds);
});

test.concurrent("a long run is announced with its estimate", async () => {
  const slow = examination(3600);
  expect(await awaitLongRun([slow], [lane(slow)], new AbortController().signal)).toBe(3600);
});

test.concurrent("a run that is stopped while the queues make their cases does not wait for the rest", async () => {
  const stop = new AbortController();
  const asked = [];
  const examinations = ["first", "second"].map((name) => ({
    ...examination(100_000),
    queue: {
      estimatedCost() {
        asked.push(name);
        setImmediate(() => stop.abort());
        return 1;
      },
    },
  }));
  await expect(awaitLongRun(examinations, [lane(...examinations)], stop.signal)).rejects.toThrow("aborted");
  expect(asked).toEqual(["first"]);
});
