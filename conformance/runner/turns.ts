import { profileOf } from "../core/requirement.js";
import type { QueuedCase } from "./case-queue.js";

/** A case's cost is divided by this, given its new situations for each message. It is steep, so the best go first. */
const discount = (worth: number): number => (1 + 4 * worth) ** 7;

interface Taker {
  id: string;
}

/**
 * Shares a run among the requirements. Each is charged for its cases, and the one with the least charge goes next.
 * A case is charged less the more it shows that no case of its profile has shown, so the requirements whose cases
 * repeat those of others make room, but none is starved.
 */
export class Turns {
  readonly #charged = new Map<Taker, number>();
  readonly #seenByProfile = new Map<string, Set<number>>();
  /** A waiting case is weighed before every turn, so what it has that is unseen is kept until more has been seen. */
  readonly #unseen = new WeakMap<QueuedCase, { situations: number[]; seenCount: number }>();

  /** What a requirement will have been charged in all, if this case of it goes next, up to `most`. */
  chargedAfter(requirement: Taker, next: QueuedCase, most = Infinity): number {
    const charged = this.#charged.get(requirement) ?? 0;
    if (charged >= most) return most;
    const fresh = this.#countUnseen(next, this.#seenBy(requirement));
    return Math.min(charged + next.cost / discount(fresh / next.cost), most);
  }

  take(requirement: Taker, next: QueuedCase): void {
    // Opening cases run whatever they cost, so a requirement with many is not made to wait afterwards.
    if (!next.opening && Number.isFinite(next.cost))
      this.#charged.set(requirement, this.chargedAfter(requirement, next));
    const seen = this.#seenBy(requirement);
    for (const situation of next.situations) seen.add(situation);
  }

  #countUnseen(queued: QueuedCase, seen: ReadonlySet<number>): number {
    const known = this.#unseen.get(queued);
    if (known?.seenCount === seen.size) return known.situations.length;
    const situations = (known ?? queued).situations.filter((situation) => !seen.has(situation));
    this.#unseen.set(queued, { situations, seenCount: seen.size });
    return situations.length;
  }

  #seenBy(requirement: Taker): Set<number> {
    const profile = profileOf(requirement);
    const seen = this.#seenByProfile.get(profile) ?? new Set();
    this.#seenByProfile.set(profile, seen);
    return seen;
  }
}
