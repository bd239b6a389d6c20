import type { Json, JsonObject, Node } from "../protocol/messages.js";

/** The list without each half, then without each quarter, and so on down to single items. */
export function* shorter<T>(items: readonly T[]): Generator<T[]> {
  for (let run = Math.ceil(items.length / 2); run >= 1; run = run === 1 ? 0 : Math.ceil(run / 2)) {
    for (let start = 0; start < items.length; start += run) yield items.toSpliced(start, run);
  }
}

/** The list with one item made simpler, in every way that `simpler` offers. */
export function* eachSimpler<T>(items: readonly T[], simpler: (item: T) => Iterable<T>): Generator<T[]> {
  for (const [position, item] of items.entries()) {
    for (const replacement of simpler(item)) yield items.with(position, replacement);
  }
}

/** Graphs with fewer nodes, then with fewer edges. The nodes that stay keep their ids. */
export function* smallerGraphs<N extends Node>(nodes: readonly N[]): Generator<N[]> {
  const before = new Set(nodes.map(({ id }) => id));
  for (const kept of shorter(nodes)) {
    const after = new Set(kept.map(({ id }) => id));
    yield kept.map((node) => ({
      ...node,
      depends_on: node.depends_on.filter((id) => after.has(id) || !before.has(id)),
    }));
  }
  // Bypassing a node shortens a chain or a cycle, where removing it would cut one.
  for (const gone of nodes) {
    const bypass = (ids: string[]): string[] =>
      ids.flatMap((id) => (id === gone.id ? gone.depends_on.filter((other) => !ids.includes(other)) : [id]));
    yield nodes
      .filter((node) => node !== gone)
      .map((node) => ({ ...node, depends_on: bypass(node.depends_on) }));
  }
  yield* eachSimpler(nodes, function* (node) {
    for (const depends_on of shorter(node.depends_on)) yield { ...node, depends_on };
  });
}

/** The object with fewer keys, then with smaller values. */
export function* smallerObjects(object: JsonObject): Generator<JsonObject> {
  for (const entries of shorter(Object.entries(object))) yield Object.fromEntries(entries);
  for (const [key, value] of Object.entries(object)) {
    for (const part of smallerValues(value)) yield { ...object, [key]: part };
  }
}

export function* smallerValues(value: Json): Generator<Json> {
  if (Array.isArray(value)) {
    yield* shorter(value);
    yield* eachSimpler(value, smallerValues);
  } else if (typeof value === "object" && value !== null) {
    yield* smallerObjects(value);
  }
}
