import type { Edges, Vertex } from "../order/edges.js";

/** Whether what became of the dependency counts against the step. */
type Blocks = (dependency: Vertex, step: Vertex) => boolean;

const NONE: readonly Vertex[] = [];

/**
 * Which steps kept each skipped step from running.
 *
 * Listing them all can take quadratic space, and searching for each quadratic time. So short lists are
 * made at once, and a long one by a search when it is read. Each search raises the bound on what is
 * short. Reading a few lists then costs a few searches, and reading all costs about their total length.
 */
export class Causes {
  readonly #dependencies: Edges;
  readonly #blocks: Blocks;
  /** In input order. Undefined for the steps in `#unlisted`. */
  readonly #lists: (readonly Vertex[] | undefined)[];
  /** Dependencies come before their dependents. */
  #unlisted: Vertex[] = [];
  #longestShortList = 32;

  constructor(dependencies: Edges, steps: number, blocks: Blocks) {
    this.#blocks = blocks;
    this.#dependencies = dependencies;
    this.#lists = new Array(steps).fill(NONE);
  }

  /** A step whose dependents are skipped because of it. */
  addCause(step: Vertex): void {
    this.#lists[step] = [step];
  }

  /** A step that is skipped, added after its dependencies. Tells whether its list is already made. */
  addSkipped(step: Vertex): boolean {
    const list = this.#fromShortLists(step);
    this.#lists[step] = list;
    if (!list) this.#unlisted.push(step);
    return list !== undefined;
  }

  of(step: Vertex): readonly Vertex[] {
    return this.#lists[step] ?? this.#search(step);
  }

  #fromShortLists(step: Vertex): readonly Vertex[] | undefined {
    const lists: (readonly Vertex[])[] = [];
    let allShort = true;
    this.#dependencies.each(step, (dependency) => {
      if (!this.#blocks(dependency, step)) return;
      const list = this.#lists[dependency];
      if (!list || list.length > this.#longestShortList) allShort = false;
      else if (list !== NONE && list !== lists.at(-1)) lists.push(list);
    });
    if (!allShort) return undefined;
    // Below a single failure, every step shares one list.
    return lists.length === 1 ? lists[0] : union(lists);
  }

  #search(step: Vertex): readonly Vertex[] {
    const lists = new Set<readonly Vertex[]>();
    const reached = new Set([step]);
    for (const unlisted of reached) {
      for (const dependency of this.#dependencies.of(unlisted)) {
        if (!this.#blocks(dependency, unlisted)) continue;
        const list = this.#lists[dependency];
        if (list) lists.add(list);
        else reached.add(dependency);
      }
    }
    const causes = union(lists);
    this.#lists[step] = causes;
    this.#raiseBound();
    return causes;
  }

  #raiseBound(): void {
    this.#longestShortList++;
    for (const step of this.#unlisted) this.#lists[step] ??= this.#fromShortLists(step);
    this.#unlisted = this.#unlisted.filter((step) => !this.#lists[step]);
  }
}

function union(lists: Iterable<readonly Vertex[]>): readonly Vertex[] {
  const all = new Set<Vertex>();
  for (const list of lists) {
    for (const cause of list) all.add(cause);
  }
  return [...all].sort((a, b) => a - b);
}
