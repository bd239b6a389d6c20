import { uniformInt } from "pure-rand/distribution/uniformInt";
import { mersenne } from "pure-rand/generator/mersenne";
import type { Node } from "../../conformance/protocol/messages.js";
import { CycleError, sortNodes } from "../../src/index.js";
import { UsageError } from "../../text/usage-error.js";
import { type Case, makeCase } from "./case.js";
import { INDEPENDENT_STEPS, runsOn } from "./graph-workloads.js";
import type { Shape } from "./shapes.js";
import { trackerWorkload } from "./tracker-workloads.js";
import type { Workload } from "./workload.js";

const FAILURES = 10;

/** The user's graph as a shape that repeats it, in copies side by side. A smaller case has its first tasks. */
interface Copies {
  file: string;
  /** The ids of one copy, dependencies first. */
  names: string[];
  /** The dependency at the far end of each edge of one copy. */
  edges: number[];
  shape: Shape;
  /** The size of one copy, and then of as many copies as reach each size asked for. */
  sizes(asked: number[]): number[];
}

/** The workloads on the user's graph: the tracker's, then the runner's. */
export function ownGraph(file: string, nodes: Node[]): Workload[] {
  const copies = copiesOf(file, nodes);
  return [seededFailures(copies), ...runsUnderOneRoot(copies)];
}

function copiesOf(file: string, nodes: Node[]): Copies {
  if (nodes.length === 0) throw new UsageError(`${file} has no tasks`);
  const names = inOrder(file, nodes);
  const ids = new Map(names.map((name, index) => [name, index + 1]));
  const dependsOn: number[][] = [];
  for (const node of nodes) {
    dependsOn[ids.get(node.id) as number] = node.depends_on.map((on) => ids.get(on) as number);
  }
  const count = names.length;
  const edges = dependsOn.flat();
  // A dense graph gets fewer copies, so that no case has more edges than the layered one.
  const bulk = Math.max(count, edges.length / 4);
  return {
    file,
    names,
    edges,
    shape(id) {
      const offset = id - 1 - ((id - 1) % count);
      return (dependsOn[id - offset] as number[]).map((on) => on + offset);
    },
    sizes: (asked) => [...new Set([count, ...asked.map((size) => count * Math.ceil(size / bulk))])],
  };
}

function seededFailures({ file, names, edges, shape, sizes }: Copies): Workload {
  function make(size: number, seed: number): Case {
    const random = mersenne(seed);
    // Picking by edge favours the tasks that much depends on.
    const pick = (): number => edges[uniformInt(random, 0, Math.max(0, edges.length - 1))] ?? 1;
    // Latest first, so that no cascade has reached a task by the time it is failed.
    const failing = [...new Set(Array.from({ length: FAILURES }, pick))].sort((a, b) => b - a);
    const ids = Array.from({ length: Math.ceil(size / names.length) }, (_, copy) =>
      failing.map((id) => id + copy * names.length),
    )
      .flat()
      .filter((id) => id <= size);
    return { ...makeCase(size, shape, { kind: "change", status: "FAILED", ids }), names };
  }
  return trackerWorkload("graph", `failures in copies of ${file}`, make, { isCascade: true, sizes });
}

/** One added step comes before all the roots, so that its failure reaches the whole graph as in the other shapes. */
function runsUnderOneRoot({ file, names, shape, sizes }: Copies): Workload[] {
  const rooted: Shape = (id) => {
    if (id === 1) return [];
    const dependencies = shape(id - 1).map((on) => on + 1);
    return dependencies.length > 0 ? dependencies : [1];
  };
  return runsOn({ name: "graph", inWords: `copies of ${file}`, at: () => rooted }, "graph.own").map(
    (run) => ({
      ...run,
      sizes: (asked) => sizes(asked).map((size) => 1 + size + INDEPENDENT_STEPS),
      make: (size, seed) => ({ ...run.make(size, seed), names }),
    }),
  );
}

function inOrder(file: string, nodes: Node[]): string[] {
  try {
    return sortNodes(nodes);
  } catch (error) {
    if (!(error instanceof CycleError)) throw error;
    throw new UsageError(`${file} cannot be a list of tasks: ${error.message}`);
  }
}
