import { z } from "zod";
import type { AdapterPool } from "../../protocol/adapter-pool.js";
import type { Pending } from "../../protocol/session.js";

/** A step of a history that kills the adapter and opens its folder in a new process. */
export const killStep = z.object({
  op: z.literal("kill"),
  /** How many of the following calls are sent, all at once, before the kill. */
  sent: z.int().min(0),
  /** How many of those are awaited. */
  answered: z.int().min(0),
  /** The kill comes this many microseconds later, */
  micros: z.int().min(0).max(100_000),
  /** and later again by this part of the time that one call takes. */
  phase: z.number().min(0).max(1).optional(),
});
export type Kill = z.infer<typeof killStep>;

/** A kill with no call in flight. */
export const KILL_BETWEEN_CALLS: Kill = { op: "kill", sent: 0, answered: 0, micros: 0 };

/** What starting a process adds to a case's `Coverage.cost`. */
export const PROCESS_COST = 20;

/**
 * Kills the first process while it works on `calls`, which have only just been sent to it. Afterwards, those
 * that have an answer took effect, and the others may have. It throws if the adapter breaks down first.
 *
 * @param msPerCall How long a call takes. It is measured instead if the kill awaits any.
 */
export async function killDuring(
  pool: AdapterPool,
  calls: Pending<unknown>[],
  { answered, micros, phase = 0 }: Kill,
  msPerCall = 0,
): Promise<void> {
  const sentAt = performance.now();
  const session = await pool.session();
  const awaited = calls.slice(0, answered);
  for (const answer of awaited) await session.reply(answer);
  const perCall = awaited.length > 0 ? (performance.now() - sentAt) / awaited.length : msPerCall;
  // The requests leave on the next tick.
  await new Promise((resolve) => process.nextTick(resolve));
  // A timer is too coarse to land inside a call, and spinning can take the adapter's core from it.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, micros / 1000 + phase * perCall);
  await pool.kill();
}
