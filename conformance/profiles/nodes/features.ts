// The features that a case has by its graph alone. Most are named after the limit that keeps them from being sent.
import { stableOrder } from "../../../src/model/order.js";
import { idsIn, plainName, range } from "../../generators/shapes.js";
import { isAcyclic, isValid, reasonsOf } from "../../generators/validity.js";
import type { Node } from "../../protocol/messages.js";
import { isPlainId, type NodeCase, type NodeProfile, ONE_NODE } from "./node-profile.js";

/** Something that a case can do without. */
export interface Feature<Case> {
  isIn(data: Case): boolean;
  /** The nearest cases that lack it, best first. */
  without(data: Case): Case[];
}

export type Features<Case> = Record<string, Feature<Case>>;

const FEW_NODES = 8;
/** No drawn case is wider without `scale`. */
const ORDINARY_WIDTH = 500;

const distinct = ({ depends_on }: Node): string[] => [...new Set(depends_on)];
const hasSelfLoop = ({ id, depends_on }: Node): boolean => depends_on.includes(id);

function withEdges(nodes: Node[], keeps: (on: string, node: Node, position: number) => boolean): Node[] {
  return nodes.map((node, position) => ({
    ...node,
    depends_on: node.depends_on.filter((on) => keeps(on, node, position)),
  }));
}

function only(nodes: Node[], kept: Node[]): Node[] {
  const gone = new Set(nodes.map(({ id }) => id));
  for (const { id } of kept) gone.delete(id);
  return withEdges(kept, (on) => !gone.has(on));
}

/** The first nodes that could run, in the order of the list. */
function firstOf(nodes: Node[], count: number): Node[] {
  const first = new Set((isValid(nodes) ? stableOrder(nodes) : nodes).slice(0, count));
  return only(
    nodes,
    nodes.filter((node) => first.has(node)),
  );
}

function spareIds(nodes: Node[], count: number): string[] {
  const taken = new Set(idsIn(nodes));
  return range(taken.size + count)
    .map(plainName)
    .filter((id) => !taken.has(id));
}

/** Each node that depends on itself does so by way of a new node. */
function withLongerLoops(nodes: Node[]): Node[] {
  const spares = spareIds(nodes, nodes.length);
  return nodes.flatMap((node) => {
    if (!hasSelfLoop(node)) return node;
    const id = spares.shift() as string;
    return [
      { ...node, depends_on: node.depends_on.map((on) => (on === node.id ? id : on)) },
      { id, depends_on: [node.id] },
    ];
  });
}

function withoutRoots(nodes: Node[]): Node[] {
  const placed = new Set(stableOrder(nodes));
  return only(
    nodes,
    nodes.filter((node) => !placed.has(node)),
  );
}

function withoutCycles(nodes: Node[]): Node[] {
  const placed = stableOrder(nodes);
  const places = new Map([...nodes.toReversed(), ...placed.toReversed()].map(({ id }, place) => [id, place]));
  return withEdges(nodes, (on, { id }) => (places.get(on) ?? Infinity) > (places.get(id) as number));
}

function withOneDependent(nodes: Node[]): Node[] {
  const last = new Map(nodes.flatMap(({ depends_on }, position) => depends_on.map((on) => [on, position])));
  return withEdges(nodes, (on, _, position) => last.get(on) === position);
}

/** `first` come before a profile's own features, and `last` after them. */
export function nodeFeatures<Case extends NodeCase>(
  profile: NodeProfile<Case>,
): Record<"first" | "last", Features<Case>> {
  const { bare, rename, tidy } = profile;
  const ofGraph = (
    isIn: (nodes: Node[]) => boolean,
    ...changes: ((nodes: Node[]) => Node[])[]
  ): Feature<Case> => ({
    isIn: ({ nodes }) => isIn(nodes),
    without: (data) =>
      changes.map((change) =>
        tidy({ ...data, nodes: change(data.nodes).map((node) => ({ ...bare([node]).nodes[0], ...node })) }),
      ),
  });
  const oneDependency = (at: number) => (nodes: Node[]) =>
    withEdges(nodes, (on, { depends_on }) => on === depends_on.at(at));
  return {
    first: {
      "odd-ids": {
        isIn: ({ nodes }) => !idsIn(nodes).every(isPlainId),
        without(data) {
          const odd = idsIn(data.nodes).filter((id) => !isPlainId(id));
          const spares = spareIds(data.nodes, odd.length);
          return [rename(data, (id) => spares[odd.indexOf(id)] ?? id)];
        },
      },
      repeats: ofGraph(
        (nodes) => nodes.some((node) => distinct(node).length < node.depends_on.length),
        (nodes) => nodes.map((node) => ({ ...node, depends_on: distinct(node) })),
      ),
      duplicates: ofGraph(
        (nodes) => reasonsOf(nodes).includes("duplicate"),
        (nodes) => nodes.filter((node) => nodes.find(({ id }) => id === node.id) === node),
      ),
      unknown: ofGraph(
        (nodes) => reasonsOf(nodes).includes("unknown"),
        (nodes) => withEdges(nodes, (on) => nodes.some(({ id }) => id === on)),
      ),
      "self-loops": ofGraph((nodes) => nodes.some(hasSelfLoop), withLongerLoops),
      "partial-cycles": ofGraph(
        (nodes) => !isAcyclic(nodes) && nodes.some(({ depends_on }) => depends_on.length === 0),
        withoutRoots,
      ),
      cycles: ofGraph((nodes) => !isAcyclic(nodes), withoutCycles),
      empty: ofGraph(
        (nodes) => nodes.length === 0,
        () => ONE_NODE,
      ),
    },
    last: {
      width: ofGraph(
        (nodes) => nodes.length > ORDINARY_WIDTH,
        (nodes) => firstOf(nodes, ORDINARY_WIDTH),
      ),
      size: ofGraph(
        (nodes) => nodes.length > FEW_NODES,
        (nodes) => firstOf(nodes, FEW_NODES),
      ),
      "fan-in": ofGraph(
        (nodes) => nodes.some((node) => distinct(node).length > 1),
        oneDependency(0),
        oneDependency(-1),
      ),
      "fan-out": ofGraph((nodes) => {
        const edges = nodes.flatMap(distinct);
        return new Set(edges).size < edges.length;
      }, withOneDependent),
    },
  };
}

export function featuresIn<Case>(features: Features<Case>, data: Case): string[] {
  return Object.keys(features).filter((name) => features[name]?.isIn(data));
}

/** The case with each odd id in turn made plain, and then with the plain ones as a, b, c, dependencies first. */
export function* withPlainerIds<Case extends NodeCase>(
  { rename }: NodeProfile<Case>,
  data: Case,
): Generator<Case> {
  const [spare] = spareIds(data.nodes, 1) as [string];
  for (const odd of idsIn(data.nodes).filter((id) => !isPlainId(id)))
    yield rename(data, (id) => (id === odd ? spare : id));
  for (const nodes of isValid(data.nodes) ? [stableOrder(data.nodes), data.nodes] : [data.nodes]) {
    const names = new Map(idsIn(nodes).map((id, place) => [id, isPlainId(id) ? plainName(place) : id]));
    yield rename({ ...data, nodes }, (id) => names.get(id) ?? id);
  }
}
