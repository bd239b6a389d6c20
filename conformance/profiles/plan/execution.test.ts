import { expect, it } from "vitest";
import { named } from "../../generators/shapes.js";
import { execution } from "./execution.js";
import { barePlan } from "./plan-case.js";

const FAILS = { output: "error: 1" };
const planOf = (shape, changes) => ({
  nodes: barePlan(named(shape)).nodes.map((step) => ({ ...step, ...changes[step.id] })),
});
const sendable = (data) => execution.sendable(data, new Set());
const refersToA = { arguments: { x: "$a" } };

it("a case as version 1 saved it is read unchanged", () => {
  const step = { id: "a", depends_on: [], tool: "t1", arguments: { x: [1] }, output: "out1" };
  for (const saved of [{ nodes: [step] }, { nodes: [step], pauses: true }])
    expect(execution.schema.parse(saved)).toEqual(saved);
});

it.each([
  ["a dependency that fails", true, planOf([[], [0]], { a: FAILS, b: refersToA })],
  ["an earlier step that is ok", true, planOf([[], []], { b: refersToA })],
  ["an earlier step that fails", false, planOf([[], []], { a: FAILS, b: refersToA })],
  ["a later step", false, planOf([[1], []], { b: refersToA })],
  ["the step itself", false, planOf([[]], { a: refersToA })],
])("a reference to %s may be sent: %s", (_, expected, data) => {
  expect(sendable(data)).toBe(expected);
});

it("shrinking never leaves a reference to a step that it removed", () => {
  const smaller = [...execution.smaller(planOf([[], [0]], { b: refersToA }))];
  const withoutA = smaller.filter(({ nodes }) => nodes.length === 1 && nodes[0].id === "b");
  expect(withoutA).not.toHaveLength(0);
  for (const { nodes } of withoutA) expect(nodes[0].arguments).toEqual({});
});

it("each feature can be taken out of a plan that has them all", () => {
  const data = planOf([[], [0], [0, 1], []], {
    a: { output: "$b" },
    b: { output: "5", tool: "T" },
    c: { tool: "T", arguments: { x: "$b", y: "$5" } },
    d: { ...refersToA, ...FAILS },
  });
  expect(execution.features(data)).toHaveLength(11);
  for (const feature of execution.features(data))
    for (const rest of execution.without(data, feature)) {
      expect(execution.features(rest.data)).not.toContain(feature);
      expect(sendable(rest.data)).toBe(true);
    }
});
