import type { Reason } from "../../../src/model/order.js";
import type { Scope } from "../../core/profile.js";
import type { Terms } from "../../core/requirement.js";
import { awkwardIds } from "../../generators/awkward.js";
import {
  type Planter,
  plantCycle,
  plantDuplicate,
  plantRepeats,
  plantUnknown,
} from "../../generators/faults.js";
import type { Random } from "../../generators/random.js";
import {
  anyShape,
  anySize,
  idsIn,
  LARGE_SHAPES,
  LARGEST_DENSE,
  type LargeShape,
  largeShape,
  shuffled,
} from "../../generators/shapes.js";
import { markValid } from "../../generators/validity.js";
import { avoids } from "../../protocol/limits.js";
import type { Node } from "../../protocol/messages.js";
import { mostNodes } from "./limits.js";
import type { NodeCase, NodeProfile } from "./node-profile.js";

/** The cycle comes first, since it is planted in a valid graph. */
const PLANTERS: [Reason, Planter][] = [
  ["cycle", plantCycle],
  ["duplicate", plantDuplicate],
  ["unknown", plantUnknown],
];
const AVOIDED_AS = { cycle: "cycles", duplicate: "duplicates", unknown: "unknown" } as const;
const ODDS = { repeats: 0.15, oddIds: 0.25, secondFault: 0.25 };
const SMALLEST_IN_OPENING = 6;

/** How a profile's cases are drawn, besides their graph. */
interface Recipe<Case> {
  /** A case on these valid nodes, with whatever else the profile has: failures, references, a schedule. */
  valid(nodes: Node[]): Case;
  /** The part of the cases whose graph must be refused. */
  invalid: number;
  /** One case in this many is large. */
  largeEvery: number;
  /** In place of the profile's own. */
  sizes?: { depth: number; width: number };
}

/** The faults that may be sent, where `validates` are the claims under which ids are checked. */
export function sendableFaults({ claims, limits }: Terms, validates: string[]): Reason[] {
  const checksIds = validates.every((claim) => claims.has(claim));
  return PLANTERS.map(([reason]) => reason).filter(
    (reason) => (reason === "cycle" || checksIds) && !avoids(limits, AVOIDED_AS[reason]),
  );
}

/** Draws the shape, the size, the ids and the faults of a graph, each without regard to the others. */
export function drawNodeCase<Case extends NodeCase>(
  profile: NodeProfile<Case>,
  random: Random,
  scope: Scope,
  recipe: Recipe<Case>,
): Case {
  const { bare, rename, allowsId, validates } = profile;
  const large = largeCase(scope, recipe.largeEvery);
  const sendable = sendableFaults(scope, validates);
  const invalid = large?.largest ? large.invalid : !scope.opening && random.chance(recipe.invalid);
  const drawn = invalid ? random.some(sendable, random.chance(ODDS.secondFault) ? 2 : 1) : [];
  // Only a deep graph has room for a long cycle.
  const faults: Reason[] =
    invalid && large?.shape === "chain" && sendable.includes("cycle") ? ["cycle"] : drawn;
  const most = mostNodes(scope.limits) - Number(faults.includes("duplicate"));
  const { depth, width } = recipe.sizes ?? profile.sizes;
  const [widest, small] = [Math.min(most, width), Math.min(most, LARGEST_DENSE)];
  const shape = large
    ? largeShape(random, large.shape, {
        depth,
        width: large.largest ? widest : anySize(random, small, widest),
      })
    : anyShape(random, random.int(scope.opening ? Math.min(SMALLEST_IN_OPENING, small) : 1, small));
  const nodes = shuffled(random, shape);
  markValid(nodes);

  const planters = PLANTERS.filter(([reason]) => faults.includes(reason));
  let data =
    planters.length > 0
      ? bare(planters.reduce((all, [, plant]) => plant(random, all, most), nodes))
      : recipe.valid(nodes);
  // Odd input has cases of its own in the opening, so that a fault in it does not hold up the graver rules.
  if (scope.opening) return data;
  if (random.chance(ODDS.repeats)) data = { ...data, nodes: plantRepeats(random, data.nodes) };
  if (planters.length === 0) markValid(data.nodes);
  if (nodes.length > LARGEST_DENSE || !random.chance(ODDS.oddIds)) return data;
  const plain = idsIn(data.nodes);
  const odd = awkwardIds(random, plain.length, allowsId);
  return rename(data, (id) => odd[plain.indexOf(id)] as string);
}

/** The large shapes take turns. Each comes at its largest, both valid and not, and at sizes in between. */
function largeCase(
  { index, opening }: Scope,
  every: number,
): { shape: LargeShape; largest: boolean; invalid: boolean } | undefined {
  const turn = (index + 1) / every;
  if (opening || !Number.isInteger(turn)) return undefined;
  const round = Math.floor(turn / LARGE_SHAPES.length) % 6;
  const shape = LARGE_SHAPES[turn % LARGE_SHAPES.length] as LargeShape;
  return { shape, largest: round === 1 || round === 3 || round === 5, invalid: round === 3 };
}

/** Ids to fail: a few or many in a small graph, and in a large one also the places that a fixed cap would miss. */
export function failingIds(random: Random, nodes: Node[]): string[] {
  const odds = random.chance(0.2) ? 0.5 : Math.min(0.33, 1.3 / nodes.length);
  const some = nodes.filter(() => random.chance(odds)).map(({ id }) => id);
  if (nodes.length <= LARGEST_DENSE || random.chance(0.3)) return some;
  const { depends_on } = nodes.reduce((a, b) => (b.depends_on.length > a.depends_on.length ? b : a));
  if (depends_on.length > 1) return depends_on.slice(-1);
  const roots = nodes.filter(
    ({ id, depends_on }) => depends_on.length === 0 && nodes.some((other) => other.depends_on.includes(id)),
  );
  return roots.slice(0, 1).map(({ id }) => id);
}
