import type { Has } from "../faults/fault.js";
import type { GRAPH } from "../faults/graph.js";
import type { ORDER } from "../faults/order.js";

export interface Node {
  id: string;
  depends_on: string[];
}

export interface Refusal {
  refused: true;
  reason?: string;
  cycle?: string[];
}

type HasFault = Has<typeof GRAPH & typeof ORDER>;

const everKnown = new Set<string>();

export function refusalOf(nodes: Node[], has: HasFault = () => false): Refusal | undefined {
  const ids = nodes.map(({ id }) => id);
  const keys = has("duplicates-are-found-without-regard-to-case") ? ids.map((id) => id.toLowerCase()) : ids;
  const duplicate = has("duplicates-are-found-only-side-by-side")
    ? keys.some((id, at) => id === keys[at - 1])
    : new Set(keys).size < keys.length;
  if (duplicate) return { refused: true, reason: "duplicate" };

  for (const id of ids) everKnown.add(id);
  const known = has("ids-stay-known-from-earlier-graphs") ? everKnown : new Set(ids);
  if (nodes.some(({ depends_on }) => depends_on.some((on) => !known.has(on)))) {
    return { refused: true, reason: has("unknown-dependency-is-called-a-cycle") ? "cycle" : "unknown" };
  }

  const hasRoot = nodes.some(({ depends_on }) => depends_on.length === 0);
  if (hasRoot && has("cycle-is-refused-only-if-no-step-is-a-root")) return undefined;
  const cycle = cycleOf(nodes, has);
  if (cycle && has("cycle-is-listed-backward")) cycle.reverse();
  return cycle && { refused: true, reason: "cycle", cycle };
}

function cycleOf(nodes: Node[], has: HasFault): string[] | undefined {
  const edges = new Map(nodes.map(({ id, depends_on }) => [id, new Set(depends_on)]));
  const seen = new Set<string>();
  function search(id: string, path: string[]): string[] | undefined {
    if (path.includes(id)) {
      return has("cycle-includes-the-path-that-led-to-it") ? path : path.slice(path.indexOf(id));
    }
    if (seen.has(id)) return has("diamond-is-taken-for-a-cycle") ? path : undefined;
    seen.add(id);
    for (const on of edges.get(id) ?? []) {
      const cycle = search(on, [...path, id]);
      if (cycle) return cycle;
    }
    return undefined;
  }
  for (const { id } of nodes) {
    if (has("diamond-is-taken-for-a-cycle")) seen.clear();
    const cycle = search(id, []);
    if (cycle) return cycle;
  }
  return undefined;
}

/** Places one ready node after another. `pick` gets the ready ones in the order of the input. */
export function sorted<N extends Node>(nodes: N[], pick = (ready: N[]): N | undefined => ready[0]): N[] {
  const left = new Set(nodes.map(({ id }) => id));
  const order: N[] = [];
  for (;;) {
    const next = pick(
      nodes.filter((node) => left.has(node.id) && !node.depends_on.some((on) => left.has(on))),
    );
    if (!next) return order;
    left.delete(next.id);
    order.push(next);
  }
}

/** Each node's distance from a root, along the path that `choose` prefers. */
export function depthsOf(nodes: Node[], choose: (...depths: number[]) => number): Map<string, number> {
  const depths = new Map<string, number>();
  for (const { id, depends_on } of sorted(nodes)) {
    depths.set(id, depends_on.length ? 1 + choose(...depends_on.map((on) => depths.get(on) ?? 0)) : 0);
  }
  return depths;
}

/** The starts, and all that `next` leads to from them. */
export function reached<T>(starts: T[], next: (from: T) => T[]): Set<T> {
  const found = new Set(starts);
  for (const from of found) for (const to of next(from)) found.add(to);
  return found;
}
