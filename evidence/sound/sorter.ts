import FlatQueue from "flatqueue";
import type { Node } from "../../conformance/protocol/messages.js";
import type { Refusal } from "../../conformance/protocol/method.js";

export interface Vertex<N extends Node = Node> {
  node: N;
  position: number;
  needs: Vertex<N>[];
  dependents: Vertex<N>[];
}

/** Kahn's algorithm with validation, in steps small enough for a fault to replace just one. */
export class Sorter {
  key(id: string): string {
    return id;
  }

  duplicate(nodes: Node[]): boolean {
    return new Set(nodes.map(({ id }) => this.key(id))).size < nodes.length;
  }

  unknown(nodes: Node[]): boolean {
    const known = new Set(nodes.map(({ id }) => this.key(id)));
    return nodes.some((node) => node.depends_on.some((id) => !known.has(this.key(id))));
  }

  dependenciesOf(node: Node): string[] {
    return [...new Set(node.depends_on)];
  }

  connect(vertex: Vertex, needed: Vertex): void {
    vertex.needs.push(needed);
    needed.dependents.push(vertex);
  }

  wire<N extends Node>(nodes: N[]): Vertex<N>[] {
    const vertices = nodes.map(
      (node, position): Vertex<N> => ({ node, position, needs: [], dependents: [] }),
    );
    const byKey = new Map(vertices.map((vertex) => [this.key(vertex.node.id), vertex]));
    for (const vertex of vertices) {
      for (const id of this.dependenciesOf(vertex.node)) {
        const needed = byKey.get(this.key(id));
        if (needed) this.connect(vertex, needed);
      }
    }
    return vertices;
  }

  /** How many dependencies must finish before the vertex is ready. */
  awaited(vertex: Vertex): number {
    return vertex.needs.length;
  }

  /** The ready vertex of least rank comes next. `arrival` counts the vertices that were ready before. */
  rank(vertex: Vertex, _arrival: number, _all: Vertex[]): number {
    return vertex.position;
  }

  kahn<N extends Node>(vertices: Vertex<N>[]): Vertex<N>[] {
    const pending = new Map(vertices.map((vertex) => [vertex, this.awaited(vertex)]));
    const ready = new FlatQueue<Vertex<N>>();
    const order: Vertex<N>[] = [];
    let arrivals = 0;
    const offer = (vertex: Vertex<N>): void => {
      if (pending.get(vertex) === 0) ready.push(vertex, this.rank(vertex, arrivals++, vertices));
    };
    vertices.forEach(offer);
    for (let next = ready.pop(); next; next = ready.pop()) {
      order.push(next);
      for (const dependent of next.dependents) {
        pending.set(dependent, (pending.get(dependent) ?? 0) - 1);
        offer(dependent);
      }
    }
    return order;
  }

  /** `stuck` holds the vertices that never became ready. */
  cyclic(stuck: Set<Vertex>, _all: Vertex[]): boolean {
    return stuck.size > 0;
  }

  /** Follows stuck dependencies until one comes up again. That one ends the walk, for the second time. */
  walk(stuck: Set<Vertex>): Vertex[] {
    const seen = new Set<Vertex>();
    let [vertex] = stuck;
    for (; vertex && !seen.has(vertex); vertex = vertex.needs.find((needed) => stuck.has(needed))) {
      seen.add(vertex);
    }
    return vertex ? [...seen, vertex] : [];
  }

  cycle(stuck: Set<Vertex>): string[] {
    const ids = this.walk(stuck).map(({ node }) => node.id);
    return ids.slice(ids.indexOf(ids.at(-1) ?? ""), -1);
  }

  refusal(reason: Refusal["reason"], cycle?: string[]): Refusal {
    return { refused: true, reason, cycle: cycle?.length ? cycle : undefined };
  }

  arrange<N extends Node>(nodes: N[]): Vertex<N>[] | Refusal {
    if (this.duplicate(nodes)) return this.refusal("duplicate");
    if (this.unknown(nodes)) return this.refusal("unknown");
    const vertices = this.wire(nodes);
    const order = this.kahn(vertices);
    const placed = new Set(order);
    const stuck = new Set(vertices.filter((vertex) => !placed.has(vertex)));
    return this.cyclic(stuck, vertices) ? this.refusal("cycle", this.cycle(stuck)) : order;
  }

  idsOf(order: Vertex[]): string[] {
    return order.map(({ node }) => node.id);
  }

  sort(nodes: Node[]): { order: string[] } | Refusal {
    const order = this.arrange(nodes);
    return Array.isArray(order) ? { order: this.idsOf(order) } : order;
  }
}

/** Each vertex's level. `order` has dependencies first. */
export function levelsOf(order: Vertex[]): Map<Vertex, number> {
  const levels = new Map<Vertex, number>();
  for (const vertex of order) {
    levels.set(vertex, Math.max(-1, ...vertex.needs.map((needed) => levels.get(needed) ?? 0)) + 1);
  }
  return levels;
}

/** A vertex's direct and indirect dependencies. */
export function ancestorsOf<N extends Node>({ needs }: Vertex<N>): Vertex<N>[] {
  const above = new Set(needs);
  for (const on of above) for (const next of on.needs) above.add(next);
  return [...above];
}
