import type { Node } from "../protocol/messages.js";
import type { Random } from "./random.js";

/** A DAG as the dependencies of each node, which are all earlier positions. */
export type Shape = number[][];

export function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}

export function chain(length: number): Shape {
  return range(length).map((node) => (node === 0 ? [] : [node - 1]));
}

/** Each node depends on all those before it. */
export function complete(size: number): Shape {
  return range(size).map(range);
}

export function fanOut(size: number): Shape {
  return range(size).map((node) => (node === 0 ? [] : [0]));
}

/** One root, many nodes that depend on it, and one that depends on all of those. */
export function fanOutAndIn(size: number): Shape {
  return fanOut(size).map((dependencies, node) =>
    node > 1 && node === size - 1 ? range(node).slice(1) : dependencies,
  );
}

export function forest(random: Random, size: number): Shape {
  return range(size).map((node) => (node === 0 || random.chance(0.2) ? [] : [random.int(0, node - 1)]));
}

export function fanIn(size: number): Shape {
  return range(size).map((node) => (node === size - 1 ? range(node) : []));
}

/** Diamonds end to end. Each adds three nodes and doubles the number of paths. */
export function ladder(diamonds: number): Shape {
  return range(3 * diamonds + 1).map((node) => {
    if (node === 0) return [];
    return node % 3 === 0 ? [node - 2, node - 1] : [node - (node % 3)];
  });
}

type Maker = (random: Random, size: number) => Shape;

/** Shapes with few paths at any size, so that walking every path is slow only under `scale`. */
const NARROW = {
  chain: (_, size) => chain(size),
  fanOut: (_, size) => fanOut(size),
  fanIn: (_, size) => fanIn(size),
  fanOutAndIn: (_, size) => fanOutAndIn(size),
  forest,
} satisfies Record<string, Maker>;

const scattered =
  (density: number): Maker =>
  (random, size) =>
    range(size).map((node) => range(node).filter(() => random.chance(density)));

const layered: Maker = (random, size) => {
  const width = random.int(2, 3);
  return range(size).map((node) => {
    const layer = Math.floor(node / width);
    return layer === 0
      ? []
      : random.some(range(width), random.int(1, width)).map((peer) => (layer - 1) * width + peer);
  });
};

const ANY: Maker[] = [
  ...Object.values(NARROW),
  (_, size) => ladder(size).slice(0, size),
  layered,
  layered,
  scattered(0.15),
  scattered(0.3),
  scattered(0.3),
  scattered(0.5),
  scattered(0.85),
];

/** A DAG of `total` nodes, sometimes in two unconnected parts. */
export function anyShape(random: Random, total: number): Shape {
  const split = total > 0 && random.chance(0.25) ? random.int(1, total) : total;
  return sideBySide(random.pick(ANY)(random, split), random.pick(ANY)(random, total - split));
}

export function sideBySide(first: Shape, second: Shape): Shape {
  return [...first, ...second.map((dependencies) => dependencies.map((node) => node + first.length))];
}

/** More than fits in a page, a batch or a query that stops at 500, 999 or 1,024. Only sent where `scale` is claimed. */
export const PAST_A_PAGE = 1030;
/** A larger graph has few paths, so that walking every one is slow only under `scale`. */
export const LARGEST_DENSE = 12;

/** Each node has at most one dependent. */
const tree: Maker = (random, size) => {
  const dependents = range(size).map((node) => random.int(node + 1, size));
  return range(size).map((node) => range(node).filter((other) => dependents[other] === node));
};

/** Small graphs side by side. */
const islands: Maker = (random, size) => {
  let shape: Shape = [];
  while (shape.length < size)
    shape = sideBySide(shape, anyShape(random, Math.min(size - shape.length, random.int(1, 8))));
  return shape;
};

/** A chain, with a leaf beside each of its links. */
const comb: Maker = (_, size) => range(size).map((node) => (node < 2 ? [] : [node - 1 - (node % 2)]));

const FEW_PATHS = { ...NARROW, tree, islands, comb };
export type LargeShape = keyof typeof FEW_PATHS;
export const LARGE_SHAPES = Object.keys(FEW_PATHS) as LargeShape[];

/** A DAG with few paths, of `width` nodes or else as many as make it `depth` deep. */
export function largeShape(
  random: Random,
  shape: LargeShape,
  { depth, width }: { depth: number; width: number },
): Shape {
  return FEW_PATHS[shape](
    random,
    Math.min(width, shape === "chain" ? depth : shape === "comb" ? 2 * depth : width),
  );
}

/** A size between these two, with each doubling as likely as any other. */
export function anySize(random: Random, least: number, most: number): number {
  return Math.round(least * (most / least) ** (random.int(0, 1000) / 1000));
}

/** `a` to `z`, then `n26` and on. */
export function plainName(position: number): string {
  return position < 26 ? String.fromCharCode(97 + position) : `n${position}`;
}

export function named(shape: Shape, name: (position: number) => string = plainName): Node[] {
  return shape.map((dependencies, node) => ({
    id: name(node),
    depends_on: dependencies.map((other) => name(other)),
  }));
}

/** Nodes whose input order, alphabetical order and dependency order mostly differ. */
export function shuffled(random: Random, shape: Shape, name = plainName): Node[] {
  const names = random.shuffle(range(shape.length).map(name));
  const nodes = named(shape, (position) => names[position] as string).map(({ id, depends_on }) => ({
    id,
    depends_on: random.shuffle(depends_on),
  }));
  return random.weighted([
    [6, random.shuffle(nodes)],
    [1, nodes],
    [1, nodes.toReversed()],
  ]);
}

/** The ids that some node depends on, each once. */
export function dependedOn(nodes: readonly Node[]): string[] {
  return [...new Set(nodes.flatMap(({ depends_on }) => depends_on))];
}

/** Every id in a graph, known or not, each once. */
export function idsIn(nodes: readonly Node[]): string[] {
  return [...new Set([...nodes.map(({ id }) => id), ...dependedOn(nodes)])];
}
