import { uniformInt } from "pure-rand/distribution/uniformInt";
import { mersenne } from "pure-rand/generator/mersenne";
import { type Action, type Case, makeCase } from "./case.js";

export interface Workload {
  name: string;
  title: string;
  /** What a case's `units` count. */
  unit: "edge" | "task";
  /** The exponent of the stated cost, in the size of the list. */
  stated: 0 | 1;
  /** Its share of the time budget. Default: 1. */
  weight?: number;
  /** The sizes that it can be made at, given those asked for. Default: the same. */
  sizes?(asked: number[]): number[];
  make(size: number, seed: number): Case;
}

type Shape = (id: number) => number[];

const LOCAL_CASCADES = 50;
const LOCAL_LENGTH = 10;

const failRoot: Action = { kind: "change", status: "FAILED", ids: [1] };

const chain: Shape = (id) => (id === 1 ? [] : [id - 1]);
const star: Shape = (id) => (id === 1 ? [] : [1]);
const tree: Shape = (id) => (id === 1 ? [] : [id >> 1]);
/** Each third task joins the two before it, which both hang from the join above. */
const ladder: Shape = (id) => (id === 1 ? [] : id % 3 === 1 ? [id - 2, id - 1] : [id - ((id - 1) % 3)]);

/** Under one root, layers of √n tasks, each on four tasks of the layer above. */
function layered(size: number, seed: number): Shape {
  const width = Math.round(Math.sqrt(size));
  const random = mersenne(seed);
  return (id) => {
    if (id <= width + 1) return star(id);
    const above = id - ((id - 2) % width) - width;
    const picks: number[] = [];
    while (picks.length < 4) {
      const pick = above + uniformInt(random, 0, width - 1);
      if (!picks.includes(pick)) picks.push(pick);
    }
    return picks;
  };
}

/** Short chains at the end of a list that is otherwise blocked on a task that never finishes. */
function local(size: number): Case {
  const first = size - LOCAL_CASCADES * LOCAL_LENGTH + 1;
  const ids = Array.from({ length: LOCAL_CASCADES }, (_, index) => first + index * LOCAL_LENGTH);
  const shape: Shape = (id) => (id < first ? tree(id) : (id - first) % LOCAL_LENGTH === 0 ? [] : [id - 1]);
  return makeCase(size, shape, { kind: "change", status: "FAILED", ids });
}

/** A tenth of the tasks are roots. They feed the head of one long chain, and fail one after another. */
function shared(size: number): Case {
  const roots = Math.floor(size / 10);
  const ids = Array.from({ length: roots }, (_, index) => index + 1);
  const shape: Shape = (id) => (id <= roots ? [] : id === roots + 1 ? ids : [id - 1]);
  return makeCase(size, shape, { kind: "change", status: "FAILED", ids });
}

function cascade(name: string, of: string, shape: (size: number, seed: number) => Shape): Workload {
  const make = (size: number, seed: number): Case => makeCase(size, shape(size, seed), failRoot);
  return { name, title: `fail the root of ${of}`, unit: "edge", stated: 1, make };
}

export const WORKLOADS: Workload[] = [
  cascade("chain", "a chain", () => chain),
  cascade("star", "a star", () => star),
  cascade("tree", "a binary tree", () => tree),
  cascade("ladder", "a ladder of diamonds", () => ladder),
  cascade("layered", "layers √n wide, 4 dependencies a task", layered),
  {
    name: "local",
    title: `${LOCAL_CASCADES} cascades of ${LOCAL_LENGTH} tasks in a growing list`,
    unit: "edge",
    stated: 0,
    // A fast rescan shows only in a long list.
    weight: 3,
    make: local,
  },
  { name: "shared", title: "n/10 failures over shared descendants", unit: "edge", stated: 1, make: shared },
  {
    name: "fan-out",
    title: "one success releases every other task",
    unit: "edge",
    stated: 1,
    make: (size) => makeCase(size, star, { kind: "change", status: "SUCCEEDED", ids: [1] }),
  },
  {
    name: "add",
    title: "build the layered list",
    unit: "task",
    stated: 1,
    make: (size, seed) => makeCase(size, layered(size, seed), { kind: "add" }),
  },
  {
    name: "render",
    title: "render the layered list",
    unit: "task",
    stated: 1,
    make: (size, seed) => makeCase(size, layered(size, seed), { kind: "render" }),
  },
];
