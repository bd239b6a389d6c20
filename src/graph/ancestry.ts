import type { Vertex } from "../order/vertices.js";

/** Does `step` depend on `source`, directly or indirectly? */
export interface Question {
  step: Vertex;
  source: Vertex;
}

/**
 * The questions whose answer is no. A search for each would be quadratic on a chain, so most are
 * answered in constant time and the rest share their searches.
 *
 * @param order Every vertex, each after its dependencies.
 */
export function unrelated<Q extends Question>(order: readonly Vertex[], questions: readonly Q[]): Set<Q> {
  const indirect = [...groupBy(questions, "step")].flatMap(([step, group]) => {
    const direct = new Set(step.dependencies);
    return group.filter(({ source }) => !direct.has(source));
  });
  if (indirect.length === 0) return new Set();
  const place = new Int32Array(order.length);
  for (const [at, { index }] of order.entries()) place[index] = at;
  const placeOf = ({ index }: Vertex) => place[index] as number;
  const inForest = spanningForest(order, placeOf);
  return sweep(
    order,
    placeOf,
    indirect.filter((question) => !inForest(question)),
  );
}

/** Hangs each vertex under its last dependency, and numbers the forest so that a subtree is a range. */
function spanningForest(order: readonly Vertex[], placeOf: (vertex: Vertex) => number) {
  const tree = order.map(({ dependencies }) => ({
    parent: dependencies.reduce((last, dependency) => Math.max(last, placeOf(dependency)), -1),
    size: 1,
    first: 0,
    next: 0,
  }));
  const top = { size: 0, first: 0, next: 0 };
  const at = (place: number) => tree[place] ?? top;
  for (const { parent, size } of tree.toReversed()) at(parent).size += size;
  for (const branch of tree) {
    branch.first = at(branch.parent).next;
    branch.next = branch.first + 1;
    at(branch.parent).next += branch.size;
  }
  return ({ step, source }: Question): boolean => {
    const [below, above] = [at(placeOf(step)), at(placeOf(source))];
    return above.first < below.first && below.first < above.first + above.size;
  };
}

/** Gives 32 sources a bit each, and carries the bits down the order as far as the last step that asks. */
function sweep<Q extends Question>(
  order: readonly Vertex[],
  placeOf: (vertex: Vertex) => number,
  questions: Q[],
): Set<Q> {
  const denied = new Set<Q>();
  const groups = [...groupBy(questions, "source")].sort(([a], [b]) => placeOf(a) - placeOf(b));
  const reached = new Int32Array(order.length);
  for (let start = 0; start < groups.length; start += 32) {
    const batch = groups.slice(start, start + 32);
    const asked = batch.flatMap(([, group], bit) => group.map((question) => ({ question, mask: 1 << bit })));
    const from = Math.min(...batch.map(([source]) => placeOf(source)));
    const to = asked.reduce((last, { question }) => Math.max(last, placeOf(question.step)), from);
    for (const [bit, [source]] of batch.entries()) reached[placeOf(source)] = 1 << bit;
    for (let place = from; place <= to; place++) {
      for (const dependency of (order[place] as Vertex).dependencies) {
        (reached[place] as number) |= reached[placeOf(dependency)] as number;
      }
    }
    for (const { question, mask } of asked) {
      const bits = reached[placeOf(question.step)] as number;
      if (question.step === question.source || (bits & mask) === 0) denied.add(question);
    }
    reached.fill(0, from, to + 1);
    for (const [source] of batch) reached[placeOf(source)] = 0;
  }
  return denied;
}

function groupBy<Q extends Question>(questions: readonly Q[], end: keyof Question): Map<Vertex, Q[]> {
  const groups = new Map<Vertex, Q[]>();
  for (const question of questions) {
    const group = groups.get(question[end]);
    if (group) group.push(question);
    else groups.set(question[end], [question]);
  }
  return groups;
}
