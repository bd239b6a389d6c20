import FlatQueue from "flatqueue";
import { CycleError, type Nouns } from "./refusals.js";
import type { Vertex } from "./vertices.js";

/** Kahn's algorithm, always taking the ready vertex that is earliest in the input. Refuses a cycle. */
export function stableOrder<T>(vertices: ReadonlyMap<string, Vertex<T>>, nouns: Nouns): Vertex<T>[] {
  const pending = new Int32Array(vertices.size);
  const ready = new FlatQueue<Vertex<T>>();
  for (const vertex of vertices.values()) {
    pending[vertex.index] = vertex.dependencies.length;
    if (vertex.dependencies.length === 0) ready.push(vertex, vertex.index);
  }
  const order: Vertex<T>[] = [];
  for (let vertex = ready.pop(); vertex; vertex = ready.pop()) {
    order.push(vertex);
    for (const dependent of vertex.dependents) {
      if (--(pending[dependent.index] as number) === 0) ready.push(dependent, dependent.index);
    }
  }
  if (order.length < vertices.size) throw new CycleError(findCycle([...vertices.values()], pending), nouns);
  return order;
}

/** Every vertex left waiting has a dependency left waiting, so following those must come round. */
function findCycle(vertices: Vertex[], pending: Int32Array): string[] {
  const firstWaiting = (among: Vertex[]) => among.find(({ index }) => pending[index] !== 0) as Vertex;
  const path = new Map<string, number>();
  let vertex = firstWaiting(vertices);
  while (!path.has(vertex.id)) {
    path.set(vertex.id, path.size);
    vertex = firstWaiting(vertex.dependencies);
  }
  return [...path.keys()].slice(path.get(vertex.id));
}
