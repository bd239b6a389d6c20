import type { Has } from "../faults/fault.js";
import type { GRAPH } from "../faults/graph.js";

export type Inputs = Record<string, unknown>;

/** Resolves an `input_map` against the values that it may name. Gives nothing if a path is missing. */
export function resolved(
  map: Inputs,
  scope: Map<string, unknown>,
  has: Has<typeof GRAPH>,
): Inputs | undefined {
  let missing = false;

  function child(value: unknown, part: string): unknown {
    if (Array.isArray(value) || (typeof value === "string" && has("path-goes-into-strings"))) {
      const isIndex = /^(0|[1-9]\d*)$/.test(part) || has("array-index-is-read-as-any-number");
      return isIndex ? value[Number(part)] : undefined;
    }
    return value && typeof value === "object" && Object.hasOwn(value, part)
      ? (value as Inputs)[part]
      : undefined;
  }

  function resolve(value: unknown): unknown {
    if (value && typeof value === "object" && has("nested-strings-are-resolved")) {
      return Array.isArray(value) ? value.map(resolve) : resolveAll(value);
    }
    if (typeof value !== "string" || !value.startsWith("$")) return value;
    const [name = "", ...parts] = value.slice(1).split(".");
    if (!scope.has(name)) return value;
    const found = parts.reduce(child, scope.get(name));
    if (found === undefined || (found === null && has("null-at-a-path-is-missing"))) missing = true;
    return found;
  }

  function resolveAll(values: object): Inputs {
    return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, resolve(value)]));
  }

  const inputs = resolveAll(map);
  return missing ? undefined : inputs;
}
