import type { Dag } from "../order/dag.js";
import type { Edges, Vertex } from "../order/edges.js";

/** The steps whose dependencies have all ended, in the order in which that happened. */
export class ReadyQueue {
  readonly #dependents: Edges;
  /** How many dependencies have yet to end. A step outside the run starts at 0, so never counts down to it. */
  readonly #pending: Int32Array;
  readonly #queue: Vertex[] = [];
  #taken = 0;
  #endOfLevel = 0;

  constructor(dag: Dag, steps: readonly Vertex[]) {
    this.#dependents = dag.dependents;
    this.#pending = new Int32Array(dag.ids.length);
    for (const step of steps) {
      this.#pending[step] = dag.dependencies.count(step);
      if (this.#pending[step] === 0) this.#queue.push(step);
    }
  }

  take(): Vertex | undefined {
    return this.#taken < this.#queue.length ? this.#queue[this.#taken++] : undefined;
  }

  /** Takes only from the present level. Once that is over, the queue holds exactly the next one. */
  takeByLevel(noneInFlight: boolean): Vertex | undefined {
    if (noneInFlight && this.#taken === this.#endOfLevel) this.#endOfLevel = this.#queue.length;
    return this.#taken < this.#endOfLevel ? this.take() : undefined;
  }

  /** Tells the dependents of a step that it has ended. */
  release(step: Vertex): void {
    this.#dependents.each(step, (dependent) => {
      if (--(this.#pending[dependent] as number) === 0) this.#queue.push(dependent);
    });
  }
}
