// The graphs that `order`, `plan` and `graph` do not leave to chance.
import type { TestCase } from "../../core/case-kind.js";
import type { SmallCases } from "../../core/profile.js";
import type { Terms } from "../../core/requirement.js";
import { ID_FAMILIES } from "../../generators/awkward.js";
import { directedGraphs, exhaustiveSize } from "../../generators/exhaustive.js";
import { UNKNOWN_ID } from "../../generators/faults.js";
import { invalidIdGraphs, validIdGraphs } from "../../generators/id-graphs.js";
import { chain, named, type Shape } from "../../generators/shapes.js";
import type { Node } from "../../protocol/messages.js";
import { sendableFaults } from "./draw.js";
import { mostNodes } from "./limits.js";
import type { NodeCase, NodeProfile } from "./node-profile.js";

export const MIXED_IDS = [
  "01",
  "__proto__",
  "Task",
  "1",
  "constructor",
  "task ",
  "\u00e9",
  "task",
  "a b",
  "e\u0301",
];

/** Each cycle comes with nodes around it, and then bare for an adapter whose limits rule those out. */
const CYCLES: Shape[] = [
  [[], [0, 1]],
  [[1], [2], [1], []],
  [[], [0, 5], [1], [2], [3], [4]],
  [[1], [0]],
  [[1], [2], [0]],
];

const node = (id: string, ...depends_on: string[]): Node => ({ id, depends_on });
export const chainOf = (ids: string[]): Node[] =>
  named(chain(ids.length), (position) => ids[position] as string);

/** The odd input of an opening. */
export function oddGraphs(): Node[][] {
  const repeating = [node("d", "c", "b", "c"), node("c", "a", "a"), node("b"), node("a")];
  const ids = [MIXED_IDS, ["01", "__proto__", "1"], ["Task", "constructor", "task ", "task"]];
  return [
    [],
    repeating,
    ...ids.map((some) => chainOf(some).toReversed()),
    ...CYCLES.map((shape) => named(shape)),
    [node("a"), node("b"), node("c"), node("b", "a")],
    [node("a"), node("b"), node("c", "a", UNKNOWN_ID, "b")],
  ];
}

export function* casesOf<Item>(items: Iterable<Item>, make: (item: Item) => TestCase): Generator<TestCase> {
  for (const item of items) yield make(item);
}

/** The sets of small graphs that all three profiles run in full. */
export function smallGraphs<Case extends NodeCase>(
  { name, allowsId, validates }: NodeProfile<Case>,
  caseOn: (nodes: Node[]) => TestCase,
  terms: Terms,
  thorough: boolean,
): SmallCases[] {
  const [size, most] = [exhaustiveSize(thorough), mostNodes(terms.limits)];
  function* idGraphs(): Generator<Node[]> {
    // Between two plain ids, each id has a dependency and a dependent. It is listed before its look-alikes, and after.
    for (const family of ID_FAMILIES) {
      const nodes = chainOf(["y", ...family.filter(allowsId), "z"].slice(0, most));
      yield* [nodes, nodes.toReversed()];
    }
    yield* validIdGraphs(allowsId, most);
    if (sendableFaults(terms, validates).some((fault) => fault !== "cycle"))
      yield* invalidIdGraphs(allowsId, most, thorough);
  }
  return [
    {
      of: `${name}.ids-are-exact`,
      name: `${ID_FAMILIES.length} families of ids that are easily confused`,
      cases: casesOf(idGraphs(), caseOn),
    },
    {
      of: `${name}.refuses-cycles`,
      name: `every directed graph on up to ${size} nodes`,
      cases: casesOf(directedGraphs(size), caseOn),
    },
  ];
}
