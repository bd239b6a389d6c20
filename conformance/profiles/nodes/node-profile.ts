import type { Trace } from "../../core/case-kind.js";
import { reasonsOf } from "../../generators/validity.js";
import type { Claims } from "../../protocol/claims.js";
import type { Node } from "../../protocol/messages.js";
import type { Refusal } from "../../protocol/method.js";

export interface NodeCase {
  nodes: Node[];
}

export interface NodeTrace extends Trace {
  nodes: Node[];
  refusal?: Refusal;
  /** The result, if there was one and it was not a refusal. */
  accepted?: object;
  /** The first step that the implementation set about running. */
  firstStarted?: string;
}

/** What `order`, `plan` and `graph` tell the code that they have in common. */
export interface NodeProfile<Case extends NodeCase> {
  name: "order" | "plan" | "graph";
  /** The claims under which duplicate and unknown ids are refused. */
  validates: string[];
  /** The depth and the width of the largest drawn cases, and the length of the chain under `scale`. */
  sizes: { depth: number; width: number; scale: number };
  /** The plainest case on these nodes, which need not be valid. */
  bare(nodes: Node[], failing?: string[]): Case;
  /** The same case under other ids. */
  rename(data: Case, name: (id: string) => string): Case;
  /** The case without what has lost its meaning since its nodes or edges were changed, such as a reference. */
  tidy(data: Case): Case;
  allowsId(id: string): boolean;
}

/** The simplest graph. No limit forbids it. */
export const ONE_NODE: Node[] = [{ id: "a1", depends_on: [] }];

export function renamed<N extends Node>(node: N, name: (id: string) => string): N {
  return { ...node, id: name(node.id), depends_on: node.depends_on.map((id) => name(id)) };
}

/** Duplicate and unknown ids are sent only to an implementation that claims to refuse them. */
export function isSendable(nodes: Node[], claims: Claims): boolean {
  return claims.has("validates") || reasonsOf(nodes).every((reason) => reason === "cycle");
}

export function isPlainId(id: string): boolean {
  return /^[a-z][0-9]*$/.test(id);
}
