import type { Dice } from "../../graphs/dice.js";
import { largeShape, named, range } from "../../graphs/shapes.js";
import { inStableOrder, isAcyclic } from "../../graphs/structure.js";
import type { Capability } from "../../protocol/capabilities.js";
import type { Claims } from "../../protocol/hello.js";
import type { Node } from "../../protocol/messages.js";
import type { Scope } from "../../runner/requirement.js";
import { Author, type Moves, USUAL_MOVES } from "./author.js";
import type { CallStep, History } from "./history.js";
import type { Item } from "./list.js";

const OPTIONAL: Capability[] = ["render", "retry", "causes", "edges", "queue", "subtasks"];

export interface Focus {
  /** Capabilities that are always drawn on, if claimed. Each of the others is, in some histories. */
  uses?: Capability[];
  moves?: Partial<Moves>;
  /** Whether a few histories hold many tasks. */
  large?: boolean;
}

export type Calls = Omit<History, "steps"> & { steps: CallStep[] };

/** Faults lie in combinations, and leaving some capabilities out makes the others meet more often. */
function someClaims(dice: Dice, { claims, size }: Scope, always: Capability[]): Claims {
  const odds = size <= 3 ? 0 : dice.pick([0.3, 0.6, 1]);
  return new Set(
    [...claims].filter((claim) => !OPTIONAL.includes(claim) || always.includes(claim) || dice.chance(odds)),
  );
}

export function histories({ uses = [], moves = {}, large = false }: Focus = {}) {
  return (dice: Dice, scope: Scope): Calls => {
    const claims = someClaims(dice, scope, uses);
    const author = new Author(dice, claims);
    const weights = { ...USUAL_MOVES, ...moves };
    if (large && scope.large) return largeHistory(dice, author, claims, weights);

    const wanted = dice.int(2, dice.chance(0.7) ? Math.min(scope.size, 6) : scope.size + 2);
    for (const _ of range(wanted + dice.int(2, scope.size + 6))) author.move(weights, wanted);
    if (dice.chance(0.5)) author.finish(wanted + 4);
    return { steps: author.steps, watch: "calls" };
  };
}

function largeHistory(dice: Dice, author: Author, claims: Claims, moves: Moves): Calls {
  const nodes = named(largeShape(dice, { depth: 120, width: 70 }));
  // The same shape can be one of subtasks, if no task in it would have two parents.
  const nested =
    claims.has("subtasks") && nodes.every(({ depends_on }) => depends_on.length < 2) && dice.chance(0.3);
  for (const { id, depends_on } of nodes) {
    const place = nested ? { on: [], parent: depends_on[0] } : { on: depends_on };
    author.write({ op: "add", name: id, ...place, priority: author.priority() });
  }
  const ends = [author.tasks[0], author.tasks.at(-1)].map((item) => author.nameOf(item as Item));
  const [source = "", sink = ""] = nested ? ends.toReversed() : ends;
  if (claims.has("edges")) author.write({ op: "link", task: source, on: sink });
  if (claims.has("retry") || dice.chance(0.5)) author.write({ op: "change", task: source, status: "FAILED" });
  if (claims.has("causes")) author.write({ op: "causes", task: sink });
  if (claims.has("render")) author.write({ op: "render" });
  if (claims.has("retry")) author.write({ op: "retry", task: source });
  for (const _ of range(dice.int(0, 10))) author.move(moves, 0);
  author.finish(80);
  return { steps: author.steps, watch: "changes" };
}

/** The user's graph as tasks, some of which succeed and some fail. */
export function historyOn(dice: Dice, nodes: Node[], claims: Claims): History | undefined {
  if (!isAcyclic(nodes)) return undefined;
  // On a graph with many paths, `causes` and `link` may take any time: only the cascade has a stated cost.
  const author = new Author(dice, new Set([...claims].filter((claim) => !OPTIONAL.includes(claim))));
  for (const { id, depends_on } of inStableOrder(dice.shuffle(nodes))) {
    author.write({ op: "add", name: id, on: [...new Set(depends_on)] });
  }
  const needed = [...new Set(nodes.flatMap(({ depends_on }) => depends_on))];
  author.finish(dice.int(0, 15));
  for (const task of dice.some(needed, 3)) author.write({ op: "change", task, status: "FAILED" });
  for (const _ of range(15)) author.move({ ...USUAL_MOVES, add: 0 }, 0);
  return { steps: author.steps, watch: "changes" };
}

export function eachAddition<H extends History>(
  data: H,
  change: (step: Extract<CallStep, { op: "add" }>) => Partial<typeof step>,
): H {
  return {
    ...data,
    steps: data.steps.map((step) => (step.op === "add" ? { ...step, ...change(step) } : step)),
  };
}
