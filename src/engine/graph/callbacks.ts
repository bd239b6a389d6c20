/** Watches the promises that a run's `onStart` and `onFinish` return. */
export class Callbacks {
  readonly #onSettled: () => void;
  #pending = 0;
  #rejection: { reason: unknown } | undefined;

  constructor(onSettled: () => void) {
    this.#onSettled = onSettled;
  }

  get arePending(): boolean {
    return this.#pending > 0;
  }

  /** Calls `next` once the callback that gave `returned` has succeeded: at once, unless that is a promise. */
  after(returned: unknown, next?: () => void): void {
    if (typeof (returned as PromiseLike<unknown> | undefined)?.then !== "function") {
      next?.();
      return;
    }
    this.#pending++;
    Promise.resolve(returned)
      .then(next, (reason: unknown) => {
        this.#rejection ??= { reason };
      })
      .then(() => {
        this.#pending--;
        this.#onSettled();
      });
  }

  throwIfRejected(): void {
    if (this.#rejection) throw this.#rejection.reason;
  }
}
