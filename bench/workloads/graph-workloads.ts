import { type Case, makeCase } from "./case.js";
import { ROOTED_SHAPES, type RootedShape, type Shape } from "./shapes.js";
import type { Phase, Workload } from "./workload.js";

/** The last two steps of every run do not depend on its root: the second depends on the first, and on no other. */
export const INDEPENDENT_STEPS = 2;

function runCase({ at }: RootedShape, size: number, seed: number, failing: number[]): Case {
  const rootedSize = size - INDEPENDENT_STEPS;
  const rooted = at(rootedSize, seed);
  const shape: Shape = (id) => (id <= rootedSize ? rooted(id) : id === size ? [id - 1] : []);
  return makeCase(size, shape, { kind: "run", status: "FAILED", ids: failing });
}

/**
 * A run in which the root fails, and a control run in which every step succeeds. They are separate workloads so
 * that a runner with costly steps can still be taken to large sizes in the first, where hardly any step runs.
 */
export function runsOn(shape: RootedShape, prefix = `graph.${shape.name}`): Workload[] {
  const { name, inWords } = shape;
  const common = { profile: "graph", name, unit: "task", stated: 1 } as const;
  const phase = (phase: Phase, span: string): Workload["phases"][number] => ({
    phase,
    name: `${prefix}.${phase}`,
    title: `${span}, on ${inWords}`,
  });
  return [
    {
      ...common,
      phases: [
        phase("cascade", "from the root's error to the result"),
        phase("build", "from the request to the root's start"),
      ],
      isCascade: true,
      make: (size, seed) => runCase(shape, size, seed, [1]),
    },
    {
      ...common,
      phases: [phase("control", "a whole run in which every step succeeds")],
      make: (size, seed) => runCase(shape, size, seed, []),
    },
  ];
}

export const GRAPH_WORKLOADS: Workload[] = ROOTED_SHAPES.flatMap((shape) => runsOn(shape));
