import { stableOrder } from "../../../src/model/order.js";
import { BUILT_IN_NAMES, ID_FAMILIES } from "../../generators/awkward.js";
import { dependedOn, idsIn } from "../../generators/shapes.js";
import { isValid, reasonsOf } from "../../generators/validity.js";
import type { Node } from "../../protocol/messages.js";
import { isPlainId, type NodeTrace } from "./node-profile.js";

/** A larger graph is described in less detail, since that takes time that grows with the square. */
export const LARGEST_DESCRIBED = 30;

/** The situations of a graph that some requirement cannot be judged without. A fault counts only where it is alone. */
export const SHAPE = {
  empty: "an empty graph",
  diamond: "a diamond",
  join: "a node with several dependencies",
  chain: "an indirect dependency",
  forward: "a dependency listed after its dependent",
  tie: "two nodes that are ready together",
  repeat: "a repeated dependency beside another",
  builtIn: "an id that is the name of a built-in property",
  sameNumber: "ids that are equal as numbers",
  sameLetters: "ids that differ only in case or spaces",
  selfLoop: "a node that depends on itself",
  shortCycle: "a cycle of two",
  longCycle: "a cycle of three or more",
  partialCycle: "a cycle beside a node that could run",
  behindCycle: "a node that depends on a cycle",
  duplicate: "a duplicate id",
  unknown: "an unknown dependency",
  reason: "a refusal with a reason",
  namedCycle: "a refusal that names a cycle",
};

const FAMILY_OF = new Map(ID_FAMILIES.flatMap((ids, family) => ids.map((id) => [id, family])));

/** A count as it appears in a situation: exact up to 4, and then by powers of two. */
export function roughly(count: number): string {
  return count <= 4 ? `${count}` : `up to ${2 ** Math.ceil(Math.log2(count))}`;
}

/** What a graph shows by its shape and its ids alone. */
export function shapeSituations(nodes: Node[]): string[] {
  const all = [`${roughly(nodes.length)} nodes`, ...idSituations(nodes), ...edgeSituations(nodes)];
  if (isValid(nodes))
    return [...new Set([...all, ...pathSituations(nodes), ...(nodes.length > 0 ? [] : [SHAPE.empty])])];
  const reasons = reasonsOf(nodes);
  const [reason] = reasons;
  // Shape matters less in a graph that is refused.
  const refused = [all[0], ...idSituations(nodes)].map((situation) => `${reasons}: ${situation}`);
  if (reasons.length > 1 || !reason) return refused;
  return [...new Set([...refused, ...(reason === "cycle" ? cycleSituations(nodes) : [SHAPE[reason]])])];
}

/** What an answer adds to the situations of its graph. */
export function refusalSituations({ refusal }: NodeTrace): string[] {
  return [...(refusal?.reason ? [SHAPE.reason] : []), ...(refusal?.cycle ? [SHAPE.namedCycle] : [])];
}

/** Ids can be confused only when they meet, so a case shows more for each further one of a family that it holds. */
function* idSituations(nodes: Node[]): Generator<string> {
  const odd = idsIn(nodes).filter((id) => !isPlainId(id));
  const counts = new Map<number | undefined, number>();
  for (const id of odd) {
    const family = FAMILY_OF.get(id);
    counts.set(family, (counts.get(family) ?? 0) + 1);
    yield `${roughly(counts.get(family) ?? 0)} ids of family ${family ?? "other"}`;
  }
  const collide = (keys: unknown[]): boolean => new Set(keys).size < keys.length;
  if (odd.some((id) => BUILT_IN_NAMES[0]?.includes(id))) yield SHAPE.builtIn;
  if (
    collide(
      odd
        .filter((id) => id.trim())
        .map(Number)
        .filter(Number.isFinite),
    )
  )
    yield SHAPE.sameNumber;
  if (collide(odd.map((id) => id.trim().toLowerCase()))) yield SHAPE.sameLetters;
}

function* edgeSituations(nodes: Node[]): Generator<string> {
  const listed = new Set<string>();
  const dependents = new Map<string, number>();
  for (const { id, depends_on } of nodes) {
    const distinct = new Set(depends_on);
    yield `a node with ${roughly(distinct.size)} dependencies`;
    if (distinct.size > 1) yield SHAPE.join;
    if (distinct.size < depends_on.length)
      yield distinct.size > 1 ? SHAPE.repeat : "a lone repeated dependency";
    for (const on of distinct) {
      yield listed.has(on) ? "a dependency listed before its dependent" : SHAPE.forward;
      dependents.set(on, (dependents.get(on) ?? 0) + 1);
    }
    listed.add(id);
  }
  for (const count of dependents.values()) yield `a node with ${roughly(count)} dependents`;
  if (nodes.length > 1 && nodes.some(({ id, depends_on }) => depends_on.length === 0 && !dependents.has(id)))
    yield "a node on its own";
}

function* pathSituations(nodes: Node[]): Generator<string> {
  const order = stableOrder(nodes);
  const above = reachable(nodes.length > LARGEST_DESCRIBED ? [] : nodes);
  const levels = new Map<string, number>();
  for (const [place, { id, depends_on }] of order.entries()) {
    const distinct = [...new Set(depends_on)];
    const below = distinct.map((on) => levels.get(on) as number);
    const level = Math.max(-1, ...below) + 1;
    levels.set(id, level);
    yield `a node of level ${roughly(level)}`;
    if (level > 1) yield SHAPE.chain;

    const previous = order[place - 1]?.id;
    if (previous !== undefined && !distinct.includes(previous)) {
      const step = Math.sign(level - (levels.get(previous) as number));
      yield SHAPE.tie;
      yield `a tie, then ${["a lower", "the same", "a higher"][step + 1]} level`;
      yield `a tie with ids ${previous < id ? "rising" : "falling"}`;
    }

    if (distinct.length < 2) continue;
    const deepest = below.indexOf(level - 1);
    yield new Set(below).size === 1
      ? "a join of equal levels"
      : `a join whose deepest dependency is ${deepest === 0 ? "first" : deepest === below.length - 1 ? "last" : "in the middle"}`;
    const indirect = distinct.flatMap((on) => above.get(on) ?? []);
    if (new Set(indirect).size < indirect.length) yield SHAPE.diamond;
    if (distinct.some((on) => indirect.includes(on))) yield "a dependency that is also an indirect one";
  }
}

function* cycleSituations(nodes: Node[]): Generator<string> {
  if (nodes.some(({ depends_on }) => depends_on.length === 0)) yield SHAPE.partialCycle;
  if (nodes.length > LARGEST_DESCRIBED)
    return yield `${roughly(nodes.length - stableOrder(nodes).length)} nodes on or behind cycles`;
  const above = reachable(nodes);
  const onCycle = nodes.filter(({ id }) => above.get(id)?.includes(id));
  yield `${roughly(onCycle.length)} nodes on cycles`;
  // An implementation that sees only short cycles passes a long one that has a short one beside it.
  const isOneRing = onCycle.every(({ id, depends_on }) => {
    const next = new Set(depends_on.filter((on) => above.get(on)?.includes(id)));
    return next.size === 1 && onCycle.every((other) => above.get(id)?.includes(other.id));
  });
  if (isOneRing) yield [SHAPE.selfLoop, SHAPE.shortCycle][onCycle.length - 1] ?? SHAPE.longCycle;
  const feeding = dependedOn(onCycle);
  for (const node of nodes.filter((node) => !onCycle.includes(node))) {
    const behind = onCycle.some(({ id }) => above.get(node.id)?.includes(id));
    if (behind) yield SHAPE.behindCycle;
    const place = behind ? "behind" : feeding.includes(node.id) ? "needed by" : "beside";
    yield `a node ${place} a cycle, listed ${node === nodes[0] ? "first" : "later"}`;
    const entries = onCycle.filter(({ id }) => node.depends_on.includes(id));
    if (entries.length > 0) yield `a node that depends on ${roughly(entries.length)} nodes on cycles`;
  }
}

/** What each id leads to along its dependencies. This judges nothing, and asking the model would cost more than the case. */
function reachable(nodes: Node[]): Map<string, string[]> {
  const direct = new Map(nodes.map(({ id, depends_on }) => [id, depends_on]));
  return new Map(
    nodes.map(({ id, depends_on }) => {
      const found = new Set(depends_on);
      for (const other of found) for (const on of direct.get(other) ?? []) found.add(on);
      return [id, [...found]];
    }),
  );
}
