import type { Coverage, TestCase } from "../core/case-kind.js";

/** A case that may be sent, with what the model says that it would show. */
export interface Candidate extends Coverage {
  testCase: TestCase;
}

/** What meeting each of some situations once more is worth. A situation that no case has had is worth 1. */
export type Wanted = ReadonlyMap<string, number>;

/** Hands out cases so that each shows the most that is new for its cost (greedy set cover). */
export class Candidates {
  /** Each case with its worth when that was last worked out. A worth only falls, so most need not be worked out again. */
  #waiting = new Map<Candidate, number>();
  readonly #timesTaken = new Map<string, number>();

  get size(): number {
    return this.#waiting.size;
  }

  add(candidates: Iterable<Candidate>): void {
    for (const candidate of candidates) this.#waiting.set(candidate, Infinity);
  }

  /** Gives up all that are waiting, in the order in which they came. */
  drain(): Candidate[] {
    const all = [...this.#waiting.keys()];
    this.#waiting = new Map();
    return all;
  }

  /** How many of the cases that were taken have had this situation. */
  timesTaken(situation: string): number {
    return this.#timesTaken.get(situation) ?? 0;
  }

  /** Whether each of these situations is in a case that is waiting. */
  offers(wanted: Wanted): boolean {
    const lacking = new Set(wanted.keys());
    for (const { situations } of this.#waiting.keys()) {
      for (const situation of situations) lacking.delete(situation);
      if (lacking.size === 0) break;
    }
    return lacking.size === 0;
  }

  /** The case that is worth most. With `onlyWanted`, one that has no wanted situation is worth nothing. */
  take(wanted: Wanted, onlyWanted: boolean): Candidate | undefined {
    let [best, most]: [Candidate | undefined, number] = [undefined, 0];
    for (const [candidate, earlier] of this.#waiting) {
      if (earlier <= most) continue;
      const worth = this.#worth(candidate, wanted, onlyWanted);
      this.#waiting.set(candidate, worth);
      if (worth > most) [best, most] = [candidate, worth];
    }
    if (!best) return undefined;
    this.#waiting.delete(best);
    for (const situation of new Set(best.situations))
      this.#timesTaken.set(situation, this.timesTaken(situation) + 1);
    return best;
  }

  #worth({ situations, cost }: Candidate, wanted: Wanted, onlyWanted: boolean): number {
    let [essential, novel] = [0, 0];
    for (const situation of situations) {
      essential += wanted.get(situation) ?? 0;
      novel += 1 / (1 + this.timesTaken(situation)) ** 2;
    }
    return onlyWanted && essential === 0 ? 0 : (essential + novel) / cost;
  }

  /** About what it would cost to meet these situations with the cases that are waiting. */
  costOf(wanted: Wanted): number {
    const [left, others] = [new Map(wanted), new Candidates()];
    others.add(this.#waiting.keys());
    let cost = 0;
    for (let next = others.take(left, true); next; next = others.take(left, true)) {
      cost += next.cost;
      for (const situation of next.situations) left.delete(situation);
    }
    return cost;
  }
}
