import FlatQueue from "flatqueue";

interface Covering {
  situations: readonly number[];
  cost: number;
}

/** How many times over each situation is covered before the rest of the cases follow in their given order. */
const PASSES = 3;

/**
 * Orders cases so that each has the most new situations for its cost (greedy set cover). `covered` holds the
 * situations of the cases that run before these.
 */
export function* mostTellingFirst<Case extends Covering>(
  cases: readonly Case[],
  covered: Iterable<number>,
): Generator<Case> {
  const left = new Set(cases);
  for (let pass = 0, seen = new Set(covered); pass < PASSES; pass++, seen = new Set()) {
    const worth = ({ situations, cost }: Case): number =>
      situations.reduce((count, situation) => count + Number(!seen.has(situation)), 0) / cost;
    const queue = new FlatQueue<Case>();
    for (const each of left) queue.push(each, -worth(each));

    // A case's worth only falls, so one that still leads after it is worked out again is the best.
    for (let best = queue.pop(); best; best = queue.pop()) {
      const now = worth(best);
      if (now === 0) continue;
      if (now < -(queue.peekValue() ?? 0)) {
        queue.push(best, -now);
        continue;
      }
      for (const situation of best.situations) seen.add(situation);
      left.delete(best);
      yield best;
    }
  }
  yield* left;
}
