import { join } from "node:path";
import { describeFound } from "./formats/format.js";
import type { Node } from "./formats/node.js";
import { quote } from "./json/values.js";
import type { GraphFile } from "./read-graph.js";

/**
 * The graph as an implementation can be given it: each id once, and each dependency once and on a node
 * that exists. Cycles stay. The warnings say what was changed.
 */
export function toWorkload(file: Pick<GraphFile, "name" | "nodes" | "ownerless" | "warnings" | "found">): {
  nodes: Node[];
  warnings: string[];
} {
  const merged = new Map<string, Set<string>>();
  const duplicates = new Set<string>();
  for (const { id } of file.nodes) {
    if (merged.has(id)) duplicates.add(quote(id));
    else merged.set(id, new Set());
  }
  const dangling = new Map<string, string>();
  for (const { id, depends_on } of [
    ...file.nodes,
    ...file.ownerless.map(({ id, on }) => ({ id, depends_on: [on] })),
  ]) {
    for (const on of depends_on) {
      if (merged.has(id) && merged.has(on)) merged.get(id)?.add(on);
      else dangling.set(JSON.stringify([id, on]), `${quote(id)} on ${quote(on)}`);
    }
  }

  const warnings = file.warnings
    .slice(0, 3)
    .map(
      ({ file: part, line, message }) =>
        `${part ? join(file.name, part) : file.name}, line ${line}: ${message}`,
    );
  const found = describeFound(file.found);
  if (found.length > 0) warnings.unshift(`${file.name}: read with its ${found.join(", ")}`);
  const warn = (verb: string, one: string, many: string, items: string[]): void => {
    if (items.length === 0) return;
    const examples =
      items.slice(0, 3).join(", ") + (items.length > 3 ? ", …; dagcheck inspect lists them all" : "");
    warnings.push(`${file.name}: ${verb} ${items.length} ${items.length === 1 ? one : many} (${examples})`);
  };
  warn("left out", "dangling dependency", "dangling dependencies", [...dangling.values()]);
  warn("merged the tasks of", "duplicate id", "duplicate ids", [...duplicates]);
  return { nodes: [...merged].map(([id, on]) => ({ id, depends_on: [...on] })), warnings };
}
