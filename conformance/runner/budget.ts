import { Stopped } from "../core/stopped.js";

/** The part of a budget after which only essential cases begin. The rest is for a failure that is found late. */
const SEARCH_SHARE = 0.88;
/** The part of the time left that one failure gets for its shrinking. */
const SHRINKING_SHARE = 0.6;
/** What is kept back for ending the adapter and writing the reports. */
const CLOSING = { share: 0.04, mostMs: 1500 };

/** The time that a run has. Times are by `performance.now()`. */
export class Budget {
  readonly searchEnd: number;
  readonly end: number;
  readonly #controller = new AbortController();
  /** Aborts with a `Stopped`, at the end or at an interrupt. */
  readonly signal: AbortSignal = this.#controller.signal;
  readonly #timer: NodeJS.Timeout | undefined;
  readonly #interrupted = (): void => this.#controller.abort(new Stopped("interrupted"));

  constructor(
    readonly started: number,
    readonly ms: number,
    private readonly interrupt?: AbortSignal,
  ) {
    this.searchEnd = started + ms * SEARCH_SHARE;
    this.end = started + ms - Math.min(ms * CLOSING.share, CLOSING.mostMs);
    const expire = (): void => this.#controller.abort(new Stopped("budget"));
    if (Number.isFinite(ms)) this.#timer = setTimeout(expire, Math.max(0, this.end - performance.now()));
    if (interrupt?.aborted) this.#interrupted();
    interrupt?.addEventListener("abort", this.#interrupted);
  }

  /** When shrinking that begins now has to stop, so that `reserveMs` is left afterwards. */
  shrinkingEnd(reserveMs: number): number {
    const now = performance.now();
    return Math.min(now + (this.end - now) * SHRINKING_SHARE, this.end - reserveMs);
  }

  release(): void {
    clearTimeout(this.#timer);
    this.interrupt?.removeEventListener("abort", this.#interrupted);
  }
}
