// The rules of spec/graph.md, "References" and "Templates".
import type { Json, JsonObject } from "./json.js";

export interface Reference {
  /** `input`, or a step's id. */
  source: string;
  path: string[];
}

export function referenceIn(value: Json | undefined): Reference | undefined {
  if (typeof value !== "string" || !value.startsWith("$")) return undefined;
  const [source = "", ...path] = value.slice(1).split(".");
  return { source, path };
}

/** The value at the end of a path, or nothing if the path is missing. */
export function follow(value: Json | undefined, path: readonly string[]): Json | undefined {
  return path.reduce((at, part) => {
    if (Array.isArray(at)) return /^(0|[1-9][0-9]*)$/.test(part) ? at[Number(part)] : undefined;
    return typeof at === "object" && at !== null && Object.hasOwn(at, part) ? at[part] : undefined;
  }, value);
}

/** An `input_map` with its references resolved, or else the first reference whose path is missing. */
export function resolve(
  inputMap: JsonObject,
  sourceOf: (name: string) => Json | undefined,
): { inputs: JsonObject } | { missing: string } {
  const inputs: [string, Json][] = [];
  for (const [name, written] of Object.entries(inputMap)) {
    const reference = referenceIn(written);
    const value = reference ? follow(sourceOf(reference.source), reference.path) : written;
    if (value === undefined) return { missing: written as string };
    inputs.push([name, value]);
  }
  return { inputs: Object.fromEntries(inputs) };
}

export type Templates = Readonly<Record<string, readonly (string | { readonly output: string })[]>>;

/** Each template as one text, with the outputs in it as they were given. */
export function fill(templates: Templates, outputOf: (id: string) => Json | undefined): JsonObject {
  const texts = Object.entries(templates).map(([name, parts]) => [
    name,
    parts.map((part) => (typeof part === "string" ? part : outputOf(part.output))).join(""),
  ]);
  return Object.fromEntries(texts);
}
