import fc from "fast-check";
import { expect, test } from "vitest";
import {
  CycleError,
  DuplicateIdError,
  RefusalError,
  sortNodes,
  UnknownDependencyError,
} from "../../index.js";

const node = (id, ...depends_on) => ({ id, depends_on });

function refusalOf(...nodes) {
  try {
    return sortNodes(nodes);
  } catch (error) {
    expect(error).toBeInstanceOf(RefusalError);
    return error;
  }
}

test("a diamond is sorted, not taken for a cycle", () => {
  const diamond = [node("d", "b", "c"), node("c", "a"), node("b", "a"), node("a")];
  expect(sortNodes(diamond)).toEqual(["a", "c", "b", "d"]);
});

test("a node that becomes ready goes before later nodes that were ready all along", () => {
  expect(sortNodes([node("total", "x"), node("x"), { id: "w" }])).toEqual(["x", "total", "w"]);
});

test("a repeated dependency counts once, and no nodes give no order", () => {
  expect(sortNodes([node("b", "a", "a"), node("a")])).toEqual(["a", "b"]);
  expect(sortNodes([])).toEqual([]);
});

test("a cycle is named without the nodes that only lead to it or lie beside it", () => {
  const error = refusalOf(node("z"), node("t", "z", "a"), node("a", "c"), node("b", "a"), node("c", "b"));
  expect(error).toBeInstanceOf(CycleError);
  expect(error).toMatchObject({ reason: "cycle", cycle: ["a", "c", "b"] });
  expect(error.message).toContain('"a" → "c" → "b" → "a"');
});

test("a self-loop is a cycle of one", () => {
  expect(refusalOf(node("a", "a"))).toMatchObject({
    cycle: ["a"],
    message: 'node "a" depends on itself; remove that dependency',
  });
});

test("a long cycle is whole in the error and short in its message", () => {
  const error = refusalOf(...Array.from({ length: 5000 }, (_, i) => node(`n${i}`, `n${(i + 1) % 5000}`)));
  expect(error.cycle).toHaveLength(5000);
  expect(error.message).toContain('"n11" → … 4988 more → "n0"');
});

test("an unknown dependency is refused as unknown", () => {
  const error = refusalOf(node("a", "ghost"));
  expect(error).toBeInstanceOf(UnknownDependencyError);
  expect(error).toMatchObject({ reason: "unknown", id: "a", dependency: "ghost", suggestion: undefined });
});

test.each([
  ["xx", "x"],
  ["fecth", "fetch"],
  ["FETCH", "fetch"],
  ["y", undefined],
  ["totl", undefined],
])("the likely meaning of %s is %s", (typo, suggestion) => {
  expect(refusalOf(node("total", typo), node("x"), node("fetch")).suggestion).toBe(suggestion);
});

test("a repeated id is refused as a duplicate, not as a cycle", () => {
  const error = refusalOf(node("a"), node("a"));
  expect(error).toBeInstanceOf(DuplicateIdError);
  expect(error).toMatchObject({ reason: "duplicate", id: "a" });
});

test.each([
  [["constructor", "__proto__", "hasOwnProperty", "toString"]],
  [["10", "1", "01", "1.0", "1e0", "a", "A", " a", "\u00e9", "e\u0301"]],
])("the ids %j are all distinct and ordinary", (ids) => {
  expect(sortNodes(ids.map((id, i) => node(id, ...ids.slice(i + 1, i + 2))))).toEqual(ids.toReversed());
  expect(refusalOf(node("x", ids[0])).reason).toBe("unknown");
});

test("a long chain is sorted in either input order", () => {
  const chain = Array.from({ length: 50_000 }, (_, i) => (i ? node(`n${i}`, `n${i - 1}`) : node("n0")));
  const ids = chain.map(({ id }) => id).join();
  expect(sortNodes(chain).join()).toBe(ids);
  expect(sortNodes(chain.toReversed()).join()).toBe(ids);
});

test("a ladder of 2^40 paths is sorted", () => {
  const ladder = [node("j0")];
  for (let i = 0; i < 40; i++) {
    ladder.push(node(`l${i}`, `j${i}`), node(`r${i}`, `j${i}`), node(`j${i + 1}`, `l${i}`, `r${i}`));
  }
  expect(sortNodes(ladder)).toEqual(ladder.map(({ id }) => id));
});

test.each([
  [{}, "expected an array of nodes"],
  [[null], "the node at index 0 needs a non-empty string as its id"],
  [[node("a"), node("")], "the node at index 1 needs"],
  [[{ id: "a", depends_on: "b" }], 'depends_on of node "a" must be an array of strings'],
  [[node("1"), node("a", 1)], 'depends_on of node "a" must be an array of strings'],
  [
    [{ id: "a", depends_on: [], dependencies: ["b"] }],
    'node "a" has the unknown field "dependencies"; did you mean "depends_on"?',
  ],
  [[{ id: "a", dependsOn: ["b"] }], 'did you mean "depends_on"?'],
])("malformed input %j says what is wrong", (nodes, message) => {
  expect(() => sortNodes(nodes)).toThrow(message);
});

test("any graph is sorted as by taking the first ready node, or refused with a real cycle", () => {
  const graphs = fc.array(fc.array(fc.nat(), { maxLength: 2 }), { maxLength: 7 });
  const agrees = (lists) => {
    const nodes = lists.map((list, i) => node(`${i}`, ...list.map((on) => `${on % lists.length}`)));
    const order = [];
    const isReady = ({ id, depends_on }) =>
      !order.includes(id) && depends_on.every((on) => order.includes(on));
    while (nodes.some(isReady)) order.push(nodes.find(isReady).id);
    if (order.length === nodes.length) {
      expect(sortNodes(nodes)).toEqual(order);
      return;
    }
    const { cycle } = refusalOf(...nodes);
    expect(new Set(cycle).size).toBe(cycle.length);
    for (const [at, id] of cycle.entries())
      expect(nodes[id].depends_on).toContain(cycle[(at + 1) % cycle.length]);
  };
  fc.assert(fc.property(graphs, agrees), { seed: 1, numRuns: 500 });
});
