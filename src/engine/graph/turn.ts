import { setImmediate } from "node:timers/promises";

const LONGEST_TURN_MS = 10;

/** Times how long a run has kept the event loop, so that synchronous steps cannot starve what would abort it. */
export class Turn {
  #began: number | undefined;

  isOver(): boolean {
    if (this.#began !== undefined) return performance.now() - this.#began > LONGEST_TURN_MS;
    this.#began = performance.now();
    void setImmediate().then(() => {
      this.#began = undefined;
    });
    return false;
  }

  async next(): Promise<void> {
    // The first may come before the event loop has reached its timers.
    await setImmediate();
    await setImmediate();
  }
}
