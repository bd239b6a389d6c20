import { idsIn } from "../../generators/shapes.js";
import { avoids, type LimitName, type Limits } from "../../protocol/limits.js";
import type { Node } from "../../protocol/messages.js";

/** The only ids that are sent under `avoid: "odd-ids"`. */
const LETTER_AND_NUMBER = /^[a-z][0-9]+$/;

/** The limit that forbids sending this graph, of those that no feature stands for. */
export function brokenNodeLimit(nodes: readonly Node[], limits: Limits): LimitName | undefined {
  if (nodes.length > mostNodes(limits)) return "nodes";
  return avoids(limits, "odd-ids") && !idsIn(nodes).every((id) => LETTER_AND_NUMBER.test(id))
    ? "odd-ids"
    : undefined;
}

export function mostNodes(limits: Limits): number {
  return limits.nodes ?? Number.POSITIVE_INFINITY;
}

function numbered(id: string, number: number): string {
  return LETTER_AND_NUMBER.test(id) ? id : `${/^[a-z]/.exec(id)?.[0] ?? "x"}${number}`;
}

/** The case with every id, known or not, renamed to one that the limits allow. Distinct ids stay distinct. */
export function withFittingIds<Case extends { nodes: Node[] }>(
  data: Case,
  limits: Limits,
  rename: (data: Case, name: (id: string) => string) => Case,
): Case {
  if (!avoids(limits, "odd-ids")) return data;
  const ids = idsIn(data.nodes);
  const taken = new Set(ids);
  const names = new Map<string, string>();
  for (const id of ids.filter((id) => !LETTER_AND_NUMBER.test(id))) {
    let number = 1;
    while (taken.has(numbered(id, number))) number++;
    taken.add(numbered(id, number));
    names.set(id, numbered(id, number));
  }
  return names.size === 0 ? data : rename(data, (id) => names.get(id) ?? id);
}
