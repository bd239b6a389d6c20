import { stableOrder } from "../../src/model/order.js";
import type { Node } from "../protocol/messages.js";
import type { Random } from "./random.js";
import { plainName, range } from "./shapes.js";

/**
 * Plants one kind of trouble in a graph of at least one node. For `plantCycle` the graph must be valid, and
 * for `plantDuplicate` it must have fewer than `most` nodes. The result has no more than that.
 */
export type Planter = (random: Random, nodes: Node[], most: number) => Node[];

/** A plain id that no drawn node has. */
export const UNKNOWN_ID = "z9";

function inserted<T>(random: Random, items: T[], item: T): T[] {
  return items.toSpliced(random.int(0, items.length), 0, item);
}

function withEdge(random: Random, nodes: Node[], id: string, on: string): Node[] {
  return nodes.map((node) =>
    node.id === id && !node.depends_on.includes(on)
      ? { id, depends_on: inserted(random, node.depends_on, on) }
      : node,
  );
}

/** One edge back along the path that runs from the last node through each last-listed dependency. */
function closeLongPath(random: Random, nodes: Node[]): Node[] {
  const last = stableOrder(nodes).at(-1) as Node;
  let first = last;
  while (first.depends_on.length > 0) first = nodes.find(({ id }) => id === first.depends_on.at(-1)) as Node;
  return withEdge(random, nodes, first.id, last.id);
}

/** A cycle of any length: through the graph's own nodes, or on new ones before, after or beside them. */
export const plantCycle: Planter = (random, nodes, most) => {
  if (nodes.length > 30 || random.chance(0.25)) return closeLongPath(random, nodes);
  const length = random.chance(0.3) ? nodes.length : random.int(1, nodes.length);
  const ids = nodes.map(({ id }) => id);
  const ownNodes = nodes.length + length > most || random.chance(0.5);
  const ring = ownNodes
    ? random.some(ids, length)
    : range(length).map((step) => plainName(nodes.length + step));
  let planted = ownNodes
    ? nodes
    : ring.reduce((all, id) => inserted(random, all, { id, depends_on: [] }), nodes);
  for (const [step, id] of ring.entries())
    planted = withEdge(random, planted, id, ring[(step + 1) % length] as string);
  if (ownNodes) return planted;
  if (random.chance(0.4)) planted = withEdge(random, planted, random.pick(ring), random.pick(ids));
  const behind = random.pick(ids);
  for (const on of random.some(ring, random.pick([0, 0, 1, 2])))
    planted = withEdge(random, planted, behind, on);
  return planted;
};

/** A second node with an id that is taken: an exact copy, or one with no dependencies. */
export const plantDuplicate: Planter = (random, nodes) => {
  const { id, depends_on } = random.pick(nodes);
  return inserted(random, nodes, { id, depends_on: random.chance(0.5) ? depends_on : [] });
};

export const plantUnknown: Planter = (random, nodes) =>
  withEdge(random, nodes, random.pick(nodes).id, UNKNOWN_ID);

/** Repeats entries of `depends_on`, which leaves the graph as valid as it was. */
export function plantRepeats<N extends Node>(random: Random, nodes: N[]): N[] {
  return nodes.map((node) => ({ ...node, depends_on: withRepeats(random, node.depends_on) }));
}

function withRepeats<T>(random: Random, items: T[]): T[] {
  if (items.length === 0) return items;
  return range(random.int(0, 2)).reduce((all) => inserted(random, all, random.pick(items)), items);
}
