/** A node's place in the input. */
export type Vertex = number;

/** A list of vertices for each vertex, laid end to end: a graph of any size is a few allocations. */
export class Edges {
  constructor(
    /** The list of `v` runs from `starts[v]` up to `starts[v + 1]`. */
    private readonly starts: Int32Array,
    private readonly targets: Int32Array,
  ) {}

  of(vertex: Vertex): Int32Array {
    return this.targets.subarray(this.starts[vertex], this.starts[vertex + 1]);
  }

  /** As `of(vertex).forEach`, without making an array. */
  each(vertex: Vertex, visit: (target: Vertex) => void): void {
    const end = this.starts[vertex + 1] as number;
    for (let edge = this.starts[vertex] as number; edge < end; edge++) visit(this.targets[edge] as Vertex);
  }

  /** The length of each list. */
  counts(): Int32Array {
    const counts = this.starts.slice(1);
    for (let vertex = 0; vertex < counts.length; vertex++)
      (counts[vertex] as number) -= this.starts[vertex] as number;
    return counts;
  }

  /** Every edge turned round, by counting sort: `starts` first holds where each list ends. */
  reversed(): Edges {
    const size = this.starts.length - 1;
    const starts = new Int32Array(size + 1);
    for (const target of this.targets) (starts[target] as number)++;
    for (let vertex = 0; vertex < size; vertex++) (starts[vertex + 1] as number) += starts[vertex] as number;
    const sources = new Int32Array(this.targets.length);
    let source = size;
    const place = (target: Vertex) => {
      sources[--(starts[target] as number)] = source;
    };
    while (source-- > 0) this.each(source, place);
    return new Edges(starts, sources);
  }
}
