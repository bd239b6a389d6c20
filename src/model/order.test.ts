import { expect, test } from "vitest";
import { ancestorsIn, isCycle, reasonsToRefuse, sort, stableOrder } from "./order.js";

const node = (id, ...depends_on) => ({ id, depends_on });

test("the earliest ready node is chosen afresh after every node", () => {
  expect(sort([node("b", "a"), node("a"), node("c")])).toEqual({ order: ["a", "b", "c"] });
});

test("a repeated dependency counts once, and built-in names are ordinary ids", () => {
  const nodes = [node("__proto__", "constructor", "constructor"), node("constructor")];
  expect(sort(nodes)).toEqual({ order: ["constructor", "__proto__"] });
});

test("no node is placed twice, though an id that it waits for is", () => {
  const nodes = [node("a"), node("b", "a"), node("a", "b")];
  expect(stableOrder(nodes)).toEqual(nodes);
});

test.each([
  ["no nodes", [], []],
  ["a diamond", [node("a"), node("b", "a"), node("c", "a"), node("d", "b", "c")], []],
  ["a self-loop", [node("a", "a")], ["cycle"]],
  ["an id in another case", [node("a", "A")], ["unknown"]],
  ["a cycle through a duplicate", [node("a"), node("b", "a"), node("a", "b")], ["duplicate", "cycle"]],
  ["every fault", [node("a", "a"), node("a", "toString")], ["duplicate", "unknown", "cycle"]],
])("the reasons to refuse %s are the true ones", (_, nodes, reasons) => {
  expect(reasonsToRefuse(nodes)).toEqual(reasons);
});

test("a cycle follows its dependencies, closes, and repeats no id", () => {
  const nodes = [node("a", "b"), node("b", "c"), node("c", "a")];
  const paths = ["abc", "bca", "cba", "ab", "abcabc", ""];
  expect(paths.filter((path) => isCycle(nodes, [...path]))).toEqual(["abc", "bca"]);
});

test("ancestors come nearest first, each once, for ids of any type", () => {
  const ancestors = ancestorsIn([node(0), node(1, 0), node("1", 0), node(3, 1, "1"), node(4, 3)]);
  expect([ancestors(3), ancestors(0)]).toEqual([[1, "1", 0], []]);
});

test("a chain of 20,000 overflows nothing", () => {
  const ids = Array.from({ length: 20_000 }, (_, position) => `n${position}`);
  const nodes = ids.map((id, position) => (position === 0 ? node(id) : node(id, ids[position - 1])));
  expect(sort(nodes.toReversed())).toEqual({ order: ids });
});
