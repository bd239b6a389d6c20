import { describe, expect, it } from "vitest";
import { duplicateId, hasCycle, sort, unknownId } from "../../../src/model/order.js";
import { executePlan } from "../../../src/model/plan.js";
import { check } from "../../check.js";
import { idsIn } from "../../generators/shapes.js";
import { profile } from "../order/sort.js";
import { withFittingIds } from "./limits.js";

/** The model as an implementation of `order` and `plan`. `instead` sees each graph, and may answer for it. */
function model(limits, instead, capabilities = ["stable", "validates"]) {
  return {
    name: "model",
    version: "1",
    limits,
    order: { capabilities, sort: (nodes) => instead(nodes) ?? sort(nodes) },
    plan: { capabilities: [], execute: (steps, callTool) => instead(steps) ?? executePlan(steps, callTool) },
  };
}

const quickly = { seed: 1, runs: 3, settle: 0 };
const isOdd = (nodes) => idsIn(nodes).some((id) => !/^[a-z][0-9]+$/.test(id));
const repeated = (items) => new Set(items).size < items.length;
const FORBIDDEN = {
  cycles: hasCycle,
  "self-loops": (nodes) => nodes.some(({ id, depends_on }) => depends_on.includes(id)),
  "partial-cycles": (nodes) => hasCycle(nodes) && nodes.some(({ depends_on }) => depends_on.length === 0),
  empty: (nodes) => nodes.length === 0,
  "odd-ids": isOdd,
  repeats: (nodes) => nodes.some(({ depends_on }) => repeated(depends_on)),
  duplicates: (nodes) => duplicateId(nodes) !== undefined,
  unknown: (nodes) => unknownId(nodes) !== undefined,
  "fan-out": (nodes) => repeated(nodes.flatMap(({ depends_on }) => [...new Set(depends_on)])),
};

describe.each([
  [{}, []],
  [{ nodes: 4 }, []],
  [{ avoid: ["empty", "self-loops"] }, []],
  [{ avoid: ["partial-cycles", "duplicates"] }, ["refuses-duplicates"]],
  [{ avoid: ["fan-out", "unknown", "repeats"] }, ["refuses-unknown", "repeats-count-once"]],
  [{ avoid: ["cycles"] }, ["refuses-cycles"]],
  [{ avoid: ["odd-ids"] }, ["ids-are-exact"]],
  [{ nodes: 5, avoid: ["cycles", "empty", "odd-ids"] }, ["refuses-cycles", "ids-are-exact"]],
])("under the limits %j", (limits, skipped) => {
  it("nothing forbidden is sent, and the model passes every requirement but those about it", async () => {
    const sent = [];
    const { requirements } = await check(
      model(limits, (nodes) => void sent.push(nodes)),
      { ...quickly, only: ["order", "plan"] },
    );
    expect(sent.filter((nodes) => nodes.length > limits.nodes)).toEqual([]);
    const avoided = (name) =>
      limits.avoid?.some((each) => each === name || (each === "cycles" && /loops|cycles/.test(name)));
    for (const [name, forbidden] of Object.entries(FORBIDDEN))
      expect(sent.some(forbidden), name).toBe(!avoided(name));

    const notPassed = requirements.filter(({ status }) => status !== "passed").map(({ id }) => id);
    // The model names no cycle.
    const expected = [...skipped, "cycle-is-real", "scale"];
    expect(notPassed.sort()).toEqual(
      ["order", "plan"].flatMap((profile) => expected.map((name) => `${profile}.${name}`)).sort(),
    );
  });
});

it("with no fault left to send, the requirement on reasons is skipped for the limit", async () => {
  const implementation = model({ avoid: ["cycles"] }, () => undefined, []);
  const { requirements } = await check(implementation, { ...quickly, only: ["order.reason-is-true"] });
  expect(requirements).toMatchObject([{ status: "skipped", note: expect.stringContaining('"cycles"') }]);
});

const refuses = (test) => (nodes) => (test(nodes) ? { refused: true } : undefined);
const throws = (test) => (nodes) => {
  if (test(nodes)) throw new Error("no");
};

it.each([
  ["order.refuses-cycles", '"cycles"', (nodes) => (hasCycle(nodes) ? { order: [] } : undefined)],
  ["plan.refuses-cycles", '"cycles"', throws(hasCycle)],
  ["order.refuses-cycles", '"self-loops"', throws(FORBIDDEN["self-loops"])],
  ["plan.refuses-cycles", '"partial-cycles"', throws(FORBIDDEN["partial-cycles"])],
  ["plan.repeats-count-once", '"repeats"', refuses(FORBIDDEN.repeats)],
  ["order.refuses-duplicates", '"duplicates"', throws(FORBIDDEN.duplicates)],
  ["plan.refuses-unknown", '"unknown"', throws(FORBIDDEN.unknown)],
  ["plan.accepts-valid", '"fan-out"', refuses(FORBIDDEN["fan-out"])],
  ["order.accepts-valid", '"empty"', refuses(FORBIDDEN.empty)],
  ["plan.accepts-valid", '"empty"', throws(FORBIDDEN.empty)],
  ["order.accepts-valid", "limits.nodes", refuses((nodes) => nodes.length > 6)],
  ["plan.ids-are-exact", '"odd-ids"', refuses((nodes) => idsIn(nodes).some((id) => id.includes(" ")))],
])("a failure of %s that looks like %s names it", async (id, limit, instead) => {
  const { requirements } = await check(model({}, instead), { ...quickly, only: [id] });
  expect(requirements.find((row) => row.id === id).counterexample.hint).toContain(limit);
});

it("renaming keeps distinct ids distinct, whether they are known or not", () => {
  const nodes = [
    { id: "a", depends_on: ["a1", "ab"] },
    { id: "a1", depends_on: ["É"] },
  ];
  expect(withFittingIds({ nodes }, { avoid: ["odd-ids"] }, profile.rename).nodes).toEqual([
    { id: "a2", depends_on: ["a1", "a3"] },
    { id: "a1", depends_on: ["x1"] },
  ]);
});
