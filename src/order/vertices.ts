import { DuplicateIdError, type Nouns, UnknownDependencyError } from "./refusals.js";
import { likelyMeant, quote } from "./wording.js";

/** A node with its edges resolved. A repeated dependency is repeated in both directions, so counts agree. */
export interface Vertex<T = unknown> {
  readonly id: string;
  readonly node: T;
  /** Its place in the input. */
  readonly index: number;
  dependencies: Vertex<T>[];
  readonly dependents: Vertex<T>[];
}

/** How one kind of node names its fields. */
export interface Format extends Nouns {
  id: "id" | "task_id";
  dependencies: "depends_on" | "dependsOn";
}

type Fields = Partial<Record<Format["id"] | Format["dependencies"], unknown>>;

/** The vertices by id, in input order. Refuses duplicate ids and unknown dependencies. */
export function linkVertices<T extends Fields>(nodes: readonly T[], format: Format): Map<string, Vertex<T>> {
  if (!Array.isArray(nodes)) throw new TypeError(`expected an array of ${format.part}s`);
  const vertices = new Map<string, Vertex<T>>();
  for (const node of nodes) {
    const index = vertices.size;
    const id: unknown = node?.[format.id];
    if (typeof id !== "string" || id === "") {
      throw new TypeError(
        `the ${format.part} at index ${index} needs a non-empty string as its ${format.id}`,
      );
    }
    vertices.set(id, { id, node, index, dependencies: [], dependents: [] });
    if (vertices.size === index) throw new DuplicateIdError(id, format);
  }
  for (const vertex of vertices.values()) {
    vertex.dependencies = dependencyIds(vertex, format).map((id) => {
      const dependency = vertices.get(id);
      if (!dependency) {
        const others = [...vertices.keys()].filter((other) => other !== vertex.id);
        throw new UnknownDependencyError(vertex.id, id, likelyMeant(id, others), format);
      }
      dependency.dependents.push(vertex);
      return dependency;
    });
  }
  return vertices;
}

function dependencyIds({ id, node }: Vertex<Fields>, { part, dependencies: field }: Format): string[] {
  const ids = node[field];
  if (Array.isArray(ids) && ids.every((entry) => typeof entry === "string")) return ids;
  if (ids != null) throw new TypeError(`${field} of ${part} ${quote(id)} must be an array of strings`);
  // Ignoring the other spelling would run the node too early, with no sign of it.
  if (node.depends_on ?? node.dependsOn) {
    throw new TypeError(`${part} ${quote(id)} must list its dependencies under ${field}`);
  }
  return [];
}
