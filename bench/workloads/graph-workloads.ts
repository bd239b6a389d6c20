import { type Case, makeCase } from "./case.js";
import { layered, ROOTED_SHAPES, type RootedShape, type Shape } from "./shapes.js";
import type { Phase, Workload } from "./workload.js";

/** The last two steps of every run do not depend on its root: the second depends on the first, and on no other. */
export const INDEPENDENT_STEPS = 2;

function runCase(
  { at }: Pick<RootedShape, "at">,
  size: number,
  seed: number,
  failing: number[],
  reruns = false,
): Case {
  const rootedSize = size - INDEPENDENT_STEPS;
  const rooted = at(rootedSize, seed);
  const shape: Shape = (id) => (id <= rootedSize ? rooted(id) : id === size ? [id - 1] : []);
  return makeCase(size, shape, { kind: "run", status: "FAILED", ids: failing, reruns });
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

/** Even a rerun of one leaf is linear, since its request holds the whole graph. */
const RERUN: Workload = {
  profile: "graph",
  needs: "rerun",
  name: "rerun",
  unit: "task",
  stated: 1,
  phases: [
    {
      phase: "leaf",
      name: "graph.rerun.leaf",
      title: "a rerun of the layered graph after one leaf has changed",
    },
    {
      phase: "root",
      name: "graph.rerun.root",
      title: "a rerun of the layered graph after its root has changed",
    },
  ],
  make: (size, seed) => runCase({ at: layered }, size, seed, [], true),
};

export const GRAPH_WORKLOADS: Workload[] = [...ROOTED_SHAPES.flatMap((shape) => runsOn(shape)), RERUN];
