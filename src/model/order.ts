// The rules of spec/order.md. The other profiles ask their questions about a graph here too.
import { DirectedGraph } from "graphology";
import { hasCycle as graphHasCycle } from "graphology-dag";

export interface Node<Id = string> {
  readonly id: Id;
  readonly depends_on: readonly Id[];
}

export type Reason = "duplicate" | "unknown" | "cycle";

export interface Refusal {
  refused: true;
  reason: Reason;
}

/** The stable order of a valid graph, or else a refusal. */
export function sort(nodes: readonly Node[]): { order: string[] } | Refusal {
  return refusalOf(nodes) ?? { order: stableOrder(nodes).map(({ id }) => id) };
}

export function refusalOf<Id>(nodes: readonly Node<Id>[]): Refusal | undefined {
  const [reason] = reasonsToRefuse(nodes);
  return reason && { refused: true, reason };
}

/** Every reason that is true of the graph. A valid graph has none. */
export function reasonsToRefuse<Id>(nodes: readonly Node<Id>[]): Reason[] {
  const reasons: Reason[] = [];
  if (duplicateId(nodes) !== undefined) reasons.push("duplicate");
  if (unknownId(nodes) !== undefined) reasons.push("unknown");
  if (hasCycle(nodes)) reasons.push("cycle");
  return reasons;
}

/** An id that two nodes have. */
export function duplicateId<Id>(nodes: readonly Node<Id>[]): Id | undefined {
  const last = new Map(nodes.map(({ id }, position) => [id, position]));
  return nodes.find(({ id }, position) => last.get(id) !== position)?.id;
}

/** A dependency that is the id of no node. */
export function unknownId<Id>(nodes: readonly Node<Id>[]): Id | undefined {
  const ids = new Set(nodes.map(({ id }) => id));
  return nodes.flatMap(({ depends_on }) => depends_on).find((id) => !ids.has(id));
}

export function hasCycle<Id>(nodes: readonly Node<Id>[]): boolean {
  return graphHasCycle(graphOf(nodes));
}

/** Whether the ids are distinct, each depends on the next, and the last depends on the first. */
export function isCycle<Id>(nodes: readonly Node<Id>[], path: readonly Id[]): boolean {
  const dependsOnNext = (id: Id, step: number): boolean =>
    nodes.some((node) => node.id === id && node.depends_on.includes(path[(step + 1) % path.length] as Id));
  return path.length > 0 && new Set(path).size === path.length && path.every(dependsOnNext);
}

/** Gives the other ids that an id depends on, directly or indirectly, nearest first. */
export function ancestorsIn<Id>(nodes: readonly Node<Id>[]): (id: Id) => Id[] {
  const dependencies = new Map<Id, readonly Id[]>();
  for (const { id, depends_on } of nodes)
    dependencies.set(id, dependencies.get(id)?.concat(depends_on) ?? depends_on);
  return (id) => {
    // A set also visits what is added to it on the way.
    const reached = new Set([id]);
    for (const each of reached)
      for (const on of dependencies.get(each) ?? []) if (dependencies.has(on)) reached.add(on);
    return [...reached].slice(1);
  };
}

/** The nodes in order: of those whose dependencies are all placed, the earliest is next. An invalid graph may lose some. */
export function stableOrder<N extends Node<unknown>>(nodes: readonly N[]): N[] {
  const entries = nodes.map((node, position) => ({ node, position, unplaced: new Set(node.depends_on) }));
  const dependents = new Map(nodes.map(({ id }) => [id, [] as typeof entries]));
  for (const entry of entries) for (const id of entry.unplaced) dependents.get(id)?.push(entry);

  const order: N[] = [];
  const ready = entries.filter(({ unplaced }) => unplaced.size === 0);
  for (let next = ready.shift(); next; next = ready.shift()) {
    order.push(next.node);
    for (const dependent of dependents.get(next.node.id) ?? []) {
      if (!dependent.unplaced.delete(next.node.id) || dependent.unplaced.size > 0) continue;
      ready.splice(ready.findLastIndex(({ position }) => position < dependent.position) + 1, 0, dependent);
    }
  }
  return order;
}

/**
 * The graph, with an edge from each known dependency to its dependent. Nodes that share an id are one node.
 * Keys are made from positions, because graphology throws on a key like `constructor`.
 */
function graphOf<Id>(nodes: readonly Node<Id>[]): DirectedGraph {
  const graph = new DirectedGraph();
  const keys = new Map<Id, string>();
  for (const [position, { id }] of nodes.entries())
    if (!keys.has(id)) keys.set(id, graph.addNode(`#${position}`));
  for (const { id, depends_on } of nodes)
    for (const on of depends_on) if (keys.has(on)) graph.mergeEdge(keys.get(on), keys.get(id));
  return graph;
}
