import { grow } from "./grow.js";

/**
 * A list of positive integers for each id, each an unbroken slice of one pool, so that a walk reads memory
 * in order. A 0 in the pool is free: a list grows into it, and otherwise moves to the end with room to spare.
 */
export class Slices {
  #starts = new Int32Array(0);
  #ends = new Int32Array(0);
  /** An empty list ends at place 0, which is never free. */
  #pool = Int32Array.of(1, 0);
  #used = 1;
  /** What `prefetch` has read. Unless it is kept, the compiler drops the reads. */
  #prefetched = 0;

  /** Makes room for the ids up to `id`, and some more. */
  growTo(id: number): void {
    this.#starts = grow(this.#starts, id);
    this.#ends = grow(this.#ends, id);
  }

  start(id: number): number {
    return this.#starts[id] as number;
  }

  end(id: number): number {
    return this.#ends[id] as number;
  }

  length(id: number): number {
    return this.end(id) - this.start(id);
  }

  at(place: number): number {
    return this.#pool[place] as number;
  }

  /** A view of the list, which holds until the next `push`. */
  list(id: number): Int32Array {
    return this.#pool.subarray(this.start(id), this.end(id));
  }

  /**
   * Brings the lists of these ids into the processor's cache. A walk waits for memory once for each list, since it
   * cannot tell where one ends until it has read it. This loop has no such branch, so its reads overlap.
   */
  prefetch(ids: Int32Array, from: number, to: number): void {
    let read = this.#prefetched;
    for (let place = from; place < to; place++) {
      const id = ids[place] as number;
      read ^= this.at(this.start(id)) ^ this.at(this.end(id));
    }
    this.#prefetched = read;
  }

  push(id: number, value: number): void {
    if (this.at(this.end(id)) !== 0) this.#move(id);
    const place = this.end(id);
    if (place === this.#used) this.#reserve(1);
    this.#pool[place] = value;
    this.#ends[id] = place + 1;
  }

  #move(id: number): void {
    const from = this.start(id);
    const length = this.length(id);
    const to = this.#used;
    this.#reserve(length === 0 ? 1 : 2 * length + 2);
    const pool = this.#pool;
    for (let offset = 0; offset < length; offset++) {
      pool[to + offset] = pool[from + offset] as number;
      pool[from + offset] = 0;
    }
    this.#starts[id] = to;
    this.#ends[id] = to + length;
  }

  #reserve(places: number): void {
    this.#used += places;
    this.#pool = grow(this.#pool, this.#used);
  }
}
