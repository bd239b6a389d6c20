import type { Json, JsonObject, Node } from "../protocol/messages.js";

/** A longer text is shrunk word by word. */
const LONGEST_WHOLE_TEXT = 12;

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

/** The dependencies, with each that is gone replaced by the nearest of its own that are not. */
export function bridged<Id>(dependencies: Id[], gone: ReadonlyMap<Id, Id[]>): Id[] {
  if (!dependencies.some((id) => gone.has(id))) return dependencies;
  const reached = new Set(dependencies);
  for (const id of reached) for (const further of gone.get(id) ?? []) reached.add(further);
  return [...reached].filter((id) => !gone.has(id));
}

/** Graphs with fewer nodes, then with fewer edges. The nodes that stay keep their ids. */
export function* smallerGraphs<N extends Node>(nodes: readonly N[]): Generator<N[]> {
  for (const kept of shorter(nodes)) {
    const stay = new Set(kept.map(({ id }) => id));
    const gone = new Map(
      nodes.filter(({ id }) => !stay.has(id)).map(({ id, depends_on }) => [id, depends_on]),
    );
    yield kept.map((node) => ({ ...node, depends_on: node.depends_on.filter((id) => !gone.has(id)) }));
    // Bridging the gaps shortens a chain or a cycle, where removal alone cuts it.
    yield kept.map((node) => ({ ...node, depends_on: bridged(node.depends_on, gone) }));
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
  } else if (typeof value === "string" && value.length > LONGEST_WHOLE_TEXT) {
    for (const words of shorter(value.split(" "))) yield words.join(" ");
  }
}
