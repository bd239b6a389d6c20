/** A first-in, first-out queue of ids. It is a ring, so a walk needs room for its widest front only. */
export class Worklist {
  #ids = new Int32Array(8);
  #added = 0;
  #taken = 0;

  add(id: number): void {
    if (this.#added - this.#taken === this.#ids.length) this.#grow();
    this.#ids[this.#added++ & (this.#ids.length - 1)] = id;
  }

  /** The oldest id, or 0 when none is left. */
  take(): number {
    return this.#taken === this.#added ? 0 : (this.#ids[this.#taken++ & (this.#ids.length - 1)] as number);
  }

  // With the ring laid out twice, every position finds its id under the wider mask too.
  #grow(): void {
    const ids = new Int32Array(this.#ids.length * 2);
    ids.set(this.#ids);
    ids.set(this.#ids, this.#ids.length);
    this.#ids = ids;
  }
}
