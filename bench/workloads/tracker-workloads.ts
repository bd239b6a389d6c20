import { type Action, type Case, makeCase } from "./case.js";
import { layered, ROOTED_SHAPES, type Shape, star, tree } from "./shapes.js";
import type { Workload } from "./workload.js";

const LOCAL_CASCADES = 50;
const SHORT_CHAIN = 10;

const fail = (ids: number[]): Action => ({ kind: "change", status: "FAILED", ids });
const firstIds = (length: number): number[] => Array.from({ length }, (_, index) => index + 1);

const shortChainsFrom =
  (first: number): Shape =>
  (id) =>
    (id - first) % SHORT_CHAIN === 0 ? [] : [id - 1];

/** Short chains at the end of a list that is otherwise blocked. A small list has room for fewer of them. */
function local(size: number): Case {
  const cascades = Math.min(LOCAL_CASCADES, Math.ceil(size / 2 / SHORT_CHAIN));
  const first = Math.max(1, size - cascades * SHORT_CHAIN + 1);
  const chains = shortChainsFrom(first);
  const heads = Array.from({ length: cascades }, (_, index) => first + index * SHORT_CHAIN);
  return makeCase(size, (id) => (id < first ? tree(id) : chains(id)), fail(heads));
}

/** A tenth of the tasks are roots. They feed the head of one long chain, and fail one after another. */
function shared(size: number): Case {
  const roots = firstIds(Math.max(1, Math.floor(size / 10)));
  const shape: Shape = (id) => (id <= roots.length ? [] : id === roots.length + 1 ? roots : [id - 1]);
  return makeCase(size, shape, fail(roots));
}

function fanIn(size: number): Case {
  const ids = firstIds(size - 1);
  return makeCase(size, (id) => (id === size ? ids : []), { kind: "join", status: "SUCCEEDED", ids });
}

export function trackerWorkload(
  name: string,
  title: string,
  make: Workload["make"],
  options: Partial<Workload> = {},
): Workload {
  const phases: Workload["phases"] = [{ phase: "calls", name, title }];
  return { profile: "tracker", name, phases, unit: "edge", stated: 1, make, ...options };
}

// `--compare` matches workloads by name and title, so a title changes only with the work that it describes.
export const TRACKER_WORKLOADS: Workload[] = [
  ...ROOTED_SHAPES.map(({ name, inWords, at }) =>
    trackerWorkload(
      name,
      `fail the root of ${inWords}`,
      (size, seed) => makeCase(size, at(size, seed), fail([1])),
      { isCascade: true },
    ),
  ),
  trackerWorkload("local", `${LOCAL_CASCADES} cascades of ${SHORT_CHAIN} tasks in a growing list`, local, {
    stated: 0,
    isCascade: true,
  }),
  trackerWorkload("shared", "n/10 failures over shared descendants", shared, { isCascade: true }),
  trackerWorkload("fan-out", "one success releases every other task", (size) =>
    makeCase(size, star, { kind: "change", status: "SUCCEEDED", ids: [1] }),
  ),
  trackerWorkload("fan-in", "one task waits on all the others, which succeed in turn", fanIn),
  trackerWorkload(
    "retry",
    "retry the failed root of the layered list",
    (size, seed) => makeCase(size, layered(size, seed), { kind: "retry" }),
    { needs: "retry" },
  ),
  // With short chains, a search for a cycle is short whichever end it starts from.
  trackerWorkload(
    "link",
    `link separate tasks into chains of ${SHORT_CHAIN}`,
    (size) => makeCase(size, shortChainsFrom(1), { kind: "link" }),
    { needs: "edges" },
  ),
  trackerWorkload(
    "add",
    "build the layered list",
    (size, seed) => makeCase(size, layered(size, seed), { kind: "add" }),
    { unit: "task" },
  ),
  trackerWorkload(
    "render",
    "render the layered list",
    (size, seed) => makeCase(size, layered(size, seed), { kind: "render" }),
    { unit: "task", needs: "render" },
  ),
];
