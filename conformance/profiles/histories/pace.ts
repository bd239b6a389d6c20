import type { Session } from "../../protocol/session.js";

/** About how long a batch of pipelined calls should keep an adapter busy, in ms. */
const BATCH_MS = 25;
const BATCH = { first: 12, least: 2, most: 2000 };

const batchSizes = new WeakMap<Session, number>();

/**
 * How many calls to send before their answers are awaited. A fast adapter gets many, which saves round trips.
 * A slow one gets few, so that it has no backlog when a case fails or the time runs out.
 */
export function batchSize(session: Session): number {
  return batchSizes.get(session) ?? BATCH.first;
}

/** Takes note of how long a batch took, from its first call to its last answer. */
export function noteBatch(session: Session, calls: number, ms: number): void {
  batchSizes.set(session, Math.max(BATCH.least, Math.min(BATCH.most, Math.round((calls * BATCH_MS) / ms))));
}
