import { type Case, makeCase } from "../../bench/workloads/case.js";
import { ROOTED_SHAPES, type RootedShape } from "../../bench/workloads/shapes.js";

/** One graph that two libraries are timed on. */
export interface Contest {
  shape: string;
  size: number;
  rootFails: boolean;
  /** How many calls each process makes. */
  calls: number;
}

export function caseOf({ shape, size, rootFails }: Contest): Case {
  const { at } = ROOTED_SHAPES.find(({ name }) => name === shape) as RootedShape;
  return makeCase(
    size,
    at(size, 1),
    rootFails ? { kind: "change", status: "FAILED", ids: [1] } : { kind: "add" },
  );
}
