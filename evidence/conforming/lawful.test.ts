import { expect, test } from "vitest";
import { PROFILE_NAMES } from "../../conformance/profiles/registry.js";
import { alarmsIn, checkLawful } from "../checking/false-alarms.js";
import { contrary } from "./contrary.js";
import { LAWFUL } from "./index.js";

/** On this seed the implementations claim much. */
const SEED = 8;

// lawful.proof.test.ts runs more cases, on every pair of capabilities.
test.concurrent.for(Object.keys(LAWFUL))("the lawful implementation %s passes", async (name, { expect }) => {
  const report = await checkLawful(LAWFUL[name](SEED), { seed: SEED, runs: 3, withoutSmall: true });
  expect(alarmsIn(report)).toEqual([]);
  expect(report.requirements.filter(({ status }) => status === "passed").length).toBeGreaterThan(8);
});

test("a lawful implementation crashes on what the spec leaves open or it did not claim", async () => {
  const { order, plan, tracker, graph } = LAWFUL.contrary(0);
  const [a, b] = ["a", "b"].map((id) => ({ id, depends_on: [], tool: "t", arguments: {} }));
  const reading = { ...b, arguments: { x: "$a" } };
  const giving = (output) => async () => output;
  expect(() => order.sort([a, a])).toThrow("a duplicate id");
  await expect(plan.execute([reading, a], giving("1"))).rejects.toThrow("the open reference $a");
  for (const output of ["NaN", "[1e400]", "18014398509481985", '"\\ud800"', '{"a":1,"a":2}']) {
    await expect(plan.execute([a, reading], giving(output))).rejects.toThrow("the open output");
  }
  expect(() => graph.run({ steps: [a], input: null, concurrency: 1 }, giving({}))).toThrow(
    "a field of limit",
  );
  const list = tracker.create();
  list.add({ description: "a", depends_on: [] });
  list.add({ description: "b", depends_on: [1] });
  expect(() => list.change(2, "IN_PROGRESS")).toThrow("a blocked task");
  expect(() => list.retry(1)).toThrow("tracker.retry");
});

test("a lawful implementation crashes on what its limits forbid", () => {
  const limits = { nodes: 4, avoid: ["cycles", "empty", "odd-ids"] };
  const { order, plan, tracker } = Object.assign(
    ...PROFILE_NAMES.map((profile) => contrary(profile, 0, { claims: [], limits })),
  );
  const nodes = (...ids) => ids.map((id) => ({ id, depends_on: [] }));
  expect(() => order.sort(nodes("a1", "a2", "a3", "a4", "a5"))).toThrow("more nodes");
  expect(() => order.sort([{ id: "a1", depends_on: ["a1"] }])).toThrow("a cycle");
  expect(() => order.sort(nodes("a"))).toThrow("an odd id");
  expect(() => plan.execute([])).toThrow("an empty graph");
  expect(() => tracker.create().add({ description: "", depends_on: [] })).toThrow("an empty description");
});
