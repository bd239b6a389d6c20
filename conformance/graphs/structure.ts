import { DirectedGraph } from "graphology";
import { hasCycle } from "graphology-dag";
import { bfsFromNode } from "graphology-traversal";
import type { Node } from "../protocol/messages.js";

/** The oracle for what is true of a list of nodes, valid or not. */
export class Structure {
  readonly duplicate: string | undefined;
  readonly unknown: string | undefined;
  readonly cyclic: boolean;

  // Edges run from a dependency to its dependent. Keys are positions: graphology trips over ids like `constructor`.
  readonly #graph = new DirectedGraph();
  readonly #positions = new Map<string, number>();

  constructor(private readonly nodes: readonly Node[]) {
    for (const [position, { id }] of nodes.entries()) {
      if (this.#positions.has(id)) this.duplicate ??= id;
      else this.#positions.set(id, Number(this.#graph.addNode(position)));
    }
    for (const { id, depends_on } of nodes) {
      for (const dependency of depends_on) {
        const source = this.#positions.get(dependency);
        if (source === undefined) this.unknown ??= dependency;
        else this.#graph.mergeEdge(source, this.#positions.get(id));
      }
    }
    this.cyclic = hasCycle(this.#graph);
  }

  get valid(): boolean {
    return this.duplicate === undefined && this.unknown === undefined && !this.cyclic;
  }

  dependsOn(id: unknown, on: unknown): boolean {
    const [target, source] = [id, on].map((end) => this.#positions.get(end as string));
    return source !== undefined && target !== undefined && this.#graph.hasEdge(source, target);
  }

  /** The ids that `id` depends on, directly or not. */
  ancestors(id: string): string[] {
    const found: string[] = [];
    bfsFromNode(this.#graph, this.#positions.get(id), (key) => void found.push(this.#at(key).id), {
      mode: "inbound",
    });
    return found.slice(1);
  }

  /** The positions of the nodes of a valid graph, always taking the earliest one that is ready. */
  stableOrder(): number[] {
    const done = new Set<string>();
    const isReady = (key: string): boolean => this.#graph.everyInNeighbor(key, (other) => done.has(other));
    const ready = this.#graph.filterNodes(isReady);
    while (ready.length > 0) {
      ready.sort((a, b) => Number(b) - Number(a));
      const next = ready.pop() as string;
      done.add(next);
      ready.push(...this.#graph.filterOutNeighbors(next, isReady));
    }
    return [...done].map(Number);
  }

  #at(key: string): Node {
    return this.nodes[Number(key)] as Node;
  }
}

export function isAcyclic(nodes: readonly Node[]): boolean {
  return !new Structure(nodes).cyclic;
}

/** The nodes of a valid graph in its stable order. */
export function inStableOrder<N extends Node>(nodes: readonly N[], structure = new Structure(nodes)): N[] {
  return structure.stableOrder().map((position) => nodes[position] as N);
}

/** Whether no entry repeats, and each depends on the next and the last on the first. */
export function isCycle<T>(path: readonly T[], dependsOn: (id: T, on: T) => boolean): boolean {
  const closes = path.every((id, step) => dependsOn(id, path[(step + 1) % path.length] as T));
  return path.length > 0 && closes && new Set(path).size === path.length;
}
