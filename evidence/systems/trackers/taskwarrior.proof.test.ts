import { beforeAll, expect, test } from "vitest";
import { check } from "../../../conformance/check.js";
import { install } from "../../compatibility/install.js";
import { reproduce } from "../../compatibility/reproduce.js";
import { TASKWARRIOR } from "../../compatibility/trackers.js";

const [cycles] = TASKWARRIOR.findings;

async function idsByStatus(options) {
  const { requirements } = await check(TASKWARRIOR.command, {
    seed: 1,
    timeout: TASKWARRIOR.timeout,
    ...options,
  });
  return (wanted) => requirements.filter(({ status }) => status === wanted).map(({ id }) => id);
}

beforeAll(() => expect(install(TASKWARRIOR)).toBe(true), 300_000);

test("Taskwarrior accepts a cycle without dagcheck", () => {
  expect(reproduce(cycles, TASKWARRIOR)).toEqual(cycles.prints);
});

test("the suite finds that cycle", async () => {
  const withStatus = await idsByStatus({ only: cycles.requirements, runs: 10 });
  expect(withStatus("failed")).toEqual(cycles.requirements);
});

test("the suite blames Taskwarrior for nothing else", async () => {
  const withStatus = await idsByStatus({ only: ["board"], skip: cycles.requirements, runs: 1 });
  expect([...withStatus("failed"), ...withStatus("unjudged")]).toEqual([]);
  expect(withStatus("passed")).toEqual(
    expect.arrayContaining(["board.done-frees", "board.reopen", "board.remove"]),
  );
});
