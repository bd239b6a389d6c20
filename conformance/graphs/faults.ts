import type { Node } from "../protocol/messages.js";
import type { Dice } from "./dice.js";
import { plainName, range } from "./shapes.js";
import { inStableOrder } from "./structure.js";

/** Plants one kind of trouble in a graph of at least one node. For `plantCycle` the graph must be valid. */
export type Planter = (dice: Dice, nodes: Node[]) => Node[];

function inserted<T>(dice: Dice, items: T[], item: T): T[] {
  return items.toSpliced(dice.int(0, items.length), 0, item);
}

function withEdge(dice: Dice, nodes: Node[], id: string, on: string): Node[] {
  return nodes.map((node) =>
    node.id === id && !node.depends_on.includes(on)
      ? { id, depends_on: inserted(dice, node.depends_on, on) }
      : node,
  );
}

/** One edge back along the path that runs from the last node through each last-listed dependency. */
function closeLongPath(dice: Dice, nodes: Node[]): Node[] {
  const last = inStableOrder(nodes).at(-1) as Node;
  let first = last;
  while (first.depends_on.length > 0) first = nodes.find(({ id }) => id === first.depends_on.at(-1)) as Node;
  return withEdge(dice, nodes, first.id, last.id);
}

/** A cycle of any length: through the graph's own nodes, or on new ones before, after or beside them. */
export const plantCycle: Planter = (dice, nodes) => {
  if (nodes.length > 30 || dice.chance(0.25)) return closeLongPath(dice, nodes);
  const length = dice.chance(0.3) ? nodes.length : dice.int(1, nodes.length);
  const ids = nodes.map(({ id }) => id);
  const ownNodes = dice.chance(0.5);
  const ring = ownNodes
    ? dice.some(ids, length)
    : range(length).map((step) => plainName(nodes.length + step));
  let planted = ownNodes
    ? nodes
    : ring.reduce((all, id) => inserted(dice, all, { id, depends_on: [] }), nodes);
  for (const [step, id] of ring.entries())
    planted = withEdge(dice, planted, id, ring[(step + 1) % length] as string);
  if (ownNodes) return planted;
  if (dice.chance(0.4)) planted = withEdge(dice, planted, dice.pick(ring), dice.pick(ids));
  if (dice.chance(0.4)) planted = withEdge(dice, planted, dice.pick(ids), dice.pick(ring));
  return planted;
};

/** A second node with an id that is taken: an exact copy, or one with no dependencies. */
export const plantDuplicate: Planter = (dice, nodes) => {
  const { id, depends_on } = dice.pick(nodes);
  return inserted(dice, nodes, { id, depends_on: dice.chance(0.5) ? depends_on : [] });
};

export const plantUnknown: Planter = (dice, nodes) => withEdge(dice, nodes, dice.pick(nodes).id, "ghost");

/** Repeats entries of `depends_on`, which leaves the graph as valid as it was. */
export const plantRepeats: Planter = (dice, nodes) =>
  nodes.map(({ id, depends_on }) => ({ id, depends_on: withRepeats(dice, depends_on) }));

export function withRepeats<T>(dice: Dice, items: T[]): T[] {
  if (items.length === 0) return items;
  return range(dice.int(0, 2)).reduce((all) => inserted(dice, all, dice.pick(items)), items);
}
