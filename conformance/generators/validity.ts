import { duplicateId, type Reason, reasonsToRefuse, stableOrder, unknownId } from "../../src/model/order.js";
import type { Node } from "../protocol/messages.js";

const known = new WeakMap<readonly Node[], Reason[]>();

/** The model's reasons to refuse a graph. Every judge asks for them, and no case is edited, so they are kept. */
export function reasonsOf(nodes: readonly Node[]): Reason[] {
  const reasons = known.get(nodes) ?? workOutReasons(nodes);
  known.set(nodes, reasons);
  return reasons;
}

/** Where the ids are sound, only a cycle keeps a node out of the order, and that is the quickest way to find one. */
function workOutReasons(nodes: readonly Node[]): Reason[] {
  if (duplicateId(nodes) !== undefined || unknownId(nodes) !== undefined) return reasonsToRefuse(nodes);
  return stableOrder(nodes).length < nodes.length ? ["cycle"] : [];
}

/** For a graph that is valid by the way it was built, and so large that asking the model would take long. */
export function markValid(nodes: readonly Node[]): void {
  known.set(nodes, []);
}

export function isValid(nodes: readonly Node[]): boolean {
  return reasonsOf(nodes).length === 0;
}

export function isAcyclic(nodes: readonly Node[]): boolean {
  return !reasonsOf(nodes).includes("cycle");
}
