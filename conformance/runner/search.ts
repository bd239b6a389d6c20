import { Stopped } from "../core/stopped.js";
import type { AdapterPool } from "../protocol/adapter-pool.js";
import type { ProfileCheck, Run } from "./profile-check.js";

/** A run that ends in a shorter wait than this does not look as if it had hung. */
const SHORTEST_HANG_MS = 1000;

/**
 * Runs the cases of every profile, one at a time on each pool, until they end or the run is stopped. Gives a
 * sentence for each pool that was stopped during a wait which looks like a hang.
 */
export async function search(
  checks: readonly ProfileCheck[],
  pools: readonly AdapterPool[],
  run: Run,
  afterStep: (check: ProfileCheck) => void,
): Promise<string[]> {
  const spent = new Map(checks.map((check) => [check, 0]));

  /** All openings come first. They share the time, as does the rest under a budget; otherwise the spec's order holds. */
  function nextCheck(): ProfileCheck | undefined {
    const open = run.givenUp ? [] : checks.filter(({ ended }) => !ended);
    const opening = open.filter(({ stream }) => stream.inOpening);
    if (run.replay || (opening.length === 0 && !run.settings.hasBudget)) return open[0];
    return (opening.length > 0 ? opening : open).sort((a, b) => (spent.get(a) ?? 0) - (spent.get(b) ?? 0))[0];
  }

  async function work(pool: AdapterPool): Promise<string[]> {
    for (let check = nextCheck(); check; check = nextCheck()) {
      const started = performance.now();
      try {
        await check.step(pool);
      } catch (error) {
        if (!(error instanceof Stopped)) throw error;
        const { silence } = pool;
        const hangs = silence > Math.max(SHORTEST_HANG_MS, check.runner.unusualSilence());
        const seconds = (silence / 1000).toFixed(1);
        return hangs
          ? [
              `The run ended after ${seconds} s of silence in a ${check.profile.name} case, which looks like a hang.`,
            ]
          : [];
      }
      spent.set(check, (spent.get(check) ?? 0) + performance.now() - started);
      afterStep(check);
    }
    return [];
  }

  return (await Promise.all(pools.map(work))).flat();
}
