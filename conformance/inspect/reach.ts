import type { IndexedGraph } from "./indexed-graph.js";

/** The tasks that fail with `failed`, in rings by their distance from it. Cycles do no harm. */
export function cascade(graph: IndexedGraph, failed: number[]): number[][] {
  const seen = new Set(failed);
  const rings: number[][] = [];
  for (let ring = failed; ; ) {
    const outer: number[] = [];
    for (const task of ring) {
      for (const next of graph.dependents(task)) {
        if (!seen.has(next)) outer.push(next);
        seen.add(next);
      }
    }
    if (outer.length === 0) return rings;
    rings.push(outer);
    ring = outer;
  }
}

/**
 * How many other tasks each task reaches, exactly. `order` is topological.
 *
 * A task's reach is the union of its dependents', so counts cannot simply be added. Whole bit sets would
 * take n² bits; they are built for one block of `32 * words` targets at a time instead. A task that reaches
 * none of the block, or all of it, needs no bits, and in most graphs that is most tasks.
 */
export function countReach(graph: IndexedGraph, order: number[], words = 32): Int32Array {
  const { starts, targets } = renumber(graph, order);
  const size = order.length;
  const counts = new Int32Array(size).fill(-1);
  const bits = new Int32Array(size * words);
  const inBlock = new Int32Array(size);

  for (let low = 0; low < size; low += 32 * words) {
    const high = Math.min(size, low + 32 * words);
    // Tasks from `high` on reach nothing in this block, and their `inBlock` is still 0.
    for (let task = high - 1; task >= 0; task--) {
      const count = unite(task, task - low, high - low, words, starts, targets, bits, inBlock);
      inBlock[task] = count;
      (counts[task] as number) += count;
    }
  }
  const byTask = new Int32Array(size);
  for (const [place, task] of order.entries()) byTask[task] = counts[place] as number;
  return byTask;
}

/** Fills a task's row from its dependents' rows and its own bit, and counts it. */
function unite(
  task: number,
  ownBit: number,
  blockSize: number,
  words: number,
  starts: Int32Array,
  targets: Int32Array,
  bits: Int32Array,
  inBlock: Int32Array,
): number {
  const [first, end] = [starts[task] as number, starts[task + 1] as number];
  let sources = 0;
  let count = 0;
  for (let edge = first; edge < end; edge++) {
    const reached = inBlock[targets[edge] as number] as number;
    if (reached === blockSize) return blockSize;
    if (reached > 0) sources++;
    count += reached;
  }
  if (sources === 0 && ownBit < 0) return 0;

  const row = task * words;
  for (let word = 0; word < words; word++) bits[row + word] = 0;
  for (let edge = first; edge < end; edge++) {
    const next = targets[edge] as number;
    if (inBlock[next] === 0) continue;
    const from = next * words;
    for (let word = 0; word < words; word++) (bits[row + word] as number) |= bits[from + word] as number;
  }
  if (sources > 1) {
    count = 0;
    for (let word = 0; word < words; word++) count += ones(bits[row + word] as number);
  }
  if (ownBit < 0) return count;
  (bits[row + (ownBit >> 5)] as number) |= 1 << (ownBit & 31);
  return count + 1;
}

function ones(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** The same edges between places in `order`, so that each leads to a higher number. */
function renumber(graph: IndexedGraph, order: number[]): { starts: Int32Array; targets: Int32Array } {
  const placeOf = new Int32Array(order.length);
  for (const [place, task] of order.entries()) placeOf[task] = place;
  const starts = new Int32Array(order.length + 1);
  const targets = new Int32Array(graph.targets.length);
  let edge = 0;
  for (const [place, task] of order.entries()) {
    for (const next of graph.dependents(task)) targets[edge++] = placeOf[next] as number;
    starts[place + 1] = edge;
  }
  return { starts, targets };
}
