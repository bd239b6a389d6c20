import { entries, field, idText, itemsOf, keysOf, type ObjectValue, quote } from "../json/values.js";
import { dependencyIds, isDependencyKey, isInverseKey, isSynonym } from "./dependency-keys.js";
import type { Warning, WrittenEdge, WrittenNode } from "./format.js";

/**
 * Reads lists such as `blocks`, which name a task's dependents. It gives the edges that the dependency lists
 * lack, and warns where the two disagree. `tasks[i]` is the object that was read as `nodes[i]`.
 */
export function readInverseLists(
  nodes: WrittenNode[],
  tasks: ObjectValue[],
): { edges: WrittenEdge[]; warnings: Warning[] } {
  const keys = [...keysOf(tasks)];
  const [edges, warnings]: [WrittenEdge[], Warning[]] = [[], []];
  if (!keys.some(isInverseKey)) return { edges, warnings };
  const known = new Set(nodes.map(({ id }) => id));
  const forward = keys.find(isDependencyKey) ?? keys.find(isSynonym);
  const written = new Set(
    nodes.flatMap(({ id, depends_on }) => depends_on.map((on) => JSON.stringify([id, on]))),
  );

  /** A task whose id has gained its group's number, as `3` becomes `2.3`, names its siblings without it. */
  const resolve = (name: string, index: number): string => {
    const id = nodes[index]?.id ?? "";
    const sibling = id.slice(0, id.lastIndexOf(".") + 1) + name;
    return known.has(sibling) && !tasks[index]?.items.some((item) => idText(item) === id) ? sibling : name;
  };
  // `blocks` may also hold prose or a page's layout.
  const inUse = new Set<string>(/^blocked.?by$/i.test(forward ?? "") ? ["blocks"] : []);
  for (const [index, task] of tasks.entries()) {
    for (const [key, value] of entries(task)) {
      const names = isInverseKey(key) ? itemsOf(value).map((item) => idText(field(item, "id") ?? item)) : [];
      if (names.some((name) => name && known.has(resolve(name, index)))) inUse.add(key);
    }
  }
  for (const key of inUse) {
    for (const [index, { id: on, at }] of nodes.entries()) {
      for (const name of dependencyIds(tasks[index] as ObjectValue, (other) => other === key)) {
        const id = resolve(name, index);
        if (written.has(JSON.stringify([id, on]))) continue;
        edges.push({ id, on, at });
        if (!forward || !known.has(id)) continue;
        const message = `${quote(key)} and ${quote(forward)} disagree: only ${quote(key)} says that ${quote(id)} depends on ${quote(on)}; it counts`;
        warnings.push({ at, message });
      }
    }
  }
  return { edges, warnings };
}
