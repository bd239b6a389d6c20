import { Edges, type Vertex } from "./edges.js";
import { refuseLookalikes } from "./lookalikes.js";
import { CycleError, DuplicateIdError, type Nouns, UnknownDependencyError } from "./refusals.js";
import { stableOrder } from "./stable-order.js";
import { likelyMeant, quote } from "./wording.js";

/** How one kind of node names its fields. */
export interface Format extends Nouns {
  id: "id" | "task_id";
  dependencies: "depends_on" | "dependsOn";
  /** Its other optional fields. A misspelling of one is refused. */
  optional?: readonly string[];
}

type Fields = Partial<Record<Format["id"] | Format["dependencies"], unknown>>;

/** Nodes that can be ordered. A repeated dependency is repeated in both directions, so counts agree. */
export class Dag<T extends Fields = Fields> {
  readonly ids: string[] = [];
  readonly vertices = new Map<string, Vertex>();
  readonly dependencies: Edges;
  readonly dependents: Edges;
  /** The stable order. */
  readonly order: readonly Vertex[];
  readonly #nodes: readonly T[];

  /** Refuses duplicate ids, unknown dependencies and cycles. */
  constructor(nodes: readonly T[], format: Format) {
    if (!Array.isArray(nodes)) throw new TypeError(`expected an array of ${format.part}s`);
    this.#nodes = nodes.slice();
    this.#number(format);
    this.dependencies = this.#link(format);
    refuseLookalikes(this.#nodes, format, this.vertices);
    this.dependents = this.dependencies.reversed();
    const sorted = stableOrder(this.dependencies, this.dependents);
    if ("cycle" in sorted) throw new CycleError(sorted.cycle.map(this.id), format);
    this.order = sorted.order;
  }

  readonly id = (vertex: Vertex): string => this.ids[vertex] as string;

  node(vertex: Vertex): T {
    return this.#nodes[vertex] as T;
  }

  #number(format: Format): void {
    for (const node of this.#nodes) {
      const vertex = this.ids.length;
      const id: unknown = node?.[format.id];
      if (typeof id !== "string" || id === "") {
        throw new TypeError(
          `the ${format.part} at index ${vertex} needs a non-empty string as its ${format.id}`,
        );
      }
      this.vertices.set(id, vertex);
      if (this.vertices.size !== this.ids.push(id)) throw new DuplicateIdError(id, format);
    }
  }

  #link(format: Format): Edges {
    const starts = new Int32Array(this.ids.length + 1);
    const targets: Vertex[] = [];
    for (let vertex = 0; vertex < this.ids.length; vertex++) {
      const id = this.id(vertex);
      for (const name of dependencyIds(id, this.node(vertex), format)) {
        const dependency = this.vertices.get(name);
        if (dependency === undefined) {
          throw new UnknownDependencyError(
            id,
            name,
            likelyMeant(name, this.ids.toSpliced(vertex, 1)),
            format,
          );
        }
        targets.push(dependency);
      }
      starts[vertex + 1] = targets.length;
    }
    return new Edges(starts, new Int32Array(targets));
  }
}

function dependencyIds(id: string, node: Fields, { part, dependencies: field }: Format): string[] {
  const ids = node[field] ?? [];
  if (Array.isArray(ids) && ids.every((entry) => typeof entry === "string")) return ids;
  throw new TypeError(`${field} of ${part} ${quote(id)} must be an array of strings`);
}
