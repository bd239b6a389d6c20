import type { Dice } from "../../graphs/dice.js";
import { acyclicGraphs, exhaustiveSize } from "../../graphs/exhaustive.js";
import { LARGE_SHAPES, named, PAST_A_PAGE } from "../../graphs/shapes.js";
import { isAcyclic } from "../../graphs/structure.js";
import { quote } from "../../protocol/excerpt.js";
import type { Node } from "../../protocol/messages.js";
import {
  type Mismatch,
  type Profile,
  type Requirement,
  type Scope,
  specimen,
} from "../../runner/requirement.js";
import { differs, notEachOnce, sameJson } from "../compare.js";
import { type NodeCase, type NodeProfile, renamed, validNodes } from "../node-profile.js";
import { scaleRequirement } from "../scale.js";
import { validationRequirements } from "../validation.js";
import { type SortTrace, sort } from "./sort.js";

const profile: NodeProfile<NodeCase, SortTrace> = {
  name: "order",
  kind: sort,
  validates: ["validates"],
  limits: { depth: 150, width: 300, scale: 20_000 },
  bare: (nodes) => ({ nodes }),
  dress: (_, nodes) => ({ nodes }),
  rename: ({ nodes }, name) => ({ nodes: nodes.map((node) => renamed(node, name)) }),
  allowsId: () => true,
};

const generate = (dice: Dice, scope: Scope): NodeCase => ({
  nodes: validNodes(
    dice,
    scope,
    scope.claims.has("scale") ? { ...profile.limits, width: PAST_A_PAGE } : profile.limits,
  ),
});
const onGraph = (dice: Dice, nodes: Node[]): NodeCase | undefined =>
  isAcyclic(nodes) ? { nodes: dice.shuffle(nodes) } : undefined;

function incomplete({ nodes, order }: SortTrace): Mismatch | undefined {
  return (
    order &&
    notEachOnce(
      nodes.map(({ id }) => id),
      order,
    )
  );
}

function misplaced(trace: SortTrace): Mismatch | undefined {
  const { nodes, order } = trace;
  if (!order || incomplete(trace)) return undefined;
  const places = new Map(order.map((id, place) => [id, place]));
  for (const { id, depends_on } of nodes) {
    const later = depends_on.find((dependency) => (places.get(dependency) ?? 0) > (places.get(id) ?? 0));
    if (later !== undefined)
      return { subject: "order", expected: `${quote(later)} before ${quote(id)}`, actual: quote(order) };
  }
  return undefined;
}

const validation = validationRequirements(profile);

const requirements: Requirement<NodeCase, SortTrace>[] = [
  {
    id: "order.every-node-once",
    sentence: "The order holds every id exactly once.",
    kind: sort,
    large: ["fanIn"],
    growsWithScale: true,
    listed: ({ thorough }) => ({
      exhausts: `every DAG on up to ${exhaustiveSize(thorough)} nodes`,
      cases: Array.from(acyclicGraphs(exhaustiveSize(thorough)), (nodes) => ({ nodes })),
    }),
    generate,
    reached: ({ nodes }) => nodes.length > 1,
    judge: incomplete,
  },
  {
    id: "order.dependencies-first",
    sentence: "Every node comes after all of its dependencies.",
    kind: sort,
    large: LARGE_SHAPES,
    growsWithScale: true,
    generate,
    onGraph,
    reached: ({ nodes }) => nodes.some(({ depends_on }) => depends_on.length > 0),
    judge: misplaced,
  },
  {
    id: "order.stable",
    sentence: "Of the nodes that are ready, the earliest in the input comes next.",
    needs: ["stable"],
    kind: sort,
    large: ["fanOut", "forest"],
    growsWithScale: true,
    generate,
    onGraph,
    reached: ({ nodes }) => nodes.filter(({ depends_on }) => depends_on.length === 0).length > 1,
    judge(trace) {
      const { order, stableOrder } = trace;
      if (!order || sameJson(stableOrder, order) || incomplete(trace) || misplaced(trace)) return undefined;
      return differs("order", stableOrder, order);
    },
  },
  ...validation,
];

export const order: Profile = {
  name: "order",
  answersForCrashes: validation[0],
  requirements: [...requirements, scaleRequirement(profile, requirements)],
  simplest: specimen(sort, { nodes: named([[]]) }),
};
