import type { Node } from "../protocol/messages.js";
import { named, range } from "./shapes.js";
import { isAcyclic } from "./validity.js";

/** The size up to which small cases are run in full. */
export function exhaustiveSize(thorough: boolean): number {
  return thorough ? 4 : 3;
}

export function* subsets<T>(items: readonly T[]): Generator<T[]> {
  for (let mask = 0; mask < 2 ** items.length; mask++) yield items.filter((_, bit) => (mask >> bit) & 1);
}

/** Every directed graph of 1 to `size` nodes, self-loops included, smallest first. */
export function* directedGraphs(size: number): Generator<Node[]> {
  for (const count of range(size + 1).slice(1)) {
    const nodes = range(count);
    for (let mask = 0; mask < 2 ** (count * count); mask++) {
      yield named(nodes.map((node) => nodes.filter((other) => (mask >> (node * count + other)) & 1)));
    }
  }
}

/** Most of these graphs have one, and it is quicker to see than to ask the model. */
function hasSelfLoop(nodes: Node[]): boolean {
  return nodes.some(({ id, depends_on }) => depends_on.includes(id));
}

export function* acyclicGraphs(size: number): Generator<Node[]> {
  for (const nodes of directedGraphs(size)) if (!hasSelfLoop(nodes) && isAcyclic(nodes)) yield nodes;
}
