import { duplicateId, isCycle, type Reason, unknownId } from "../../../src/model/order.js";
import { quote } from "../../../text/excerpt.js";
import { brokeDown, type Mismatch } from "../../core/case-kind.js";
import { isAcyclic, reasonsOf } from "../../generators/validity.js";
import type { Node } from "../../protocol/messages.js";
import { isPlainId, type NodeTrace } from "./node-profile.js";

/** The least that `limits.nodes` can be. */
const FEWEST_NODES = 4;

const FAULT_IN_WORDS: Record<Reason, (nodes: Node[]) => string> = {
  cycle: () => "a cycle",
  duplicate: (nodes) => `the duplicate ${quote(duplicateId(nodes))}`,
  unknown: (nodes) => `the unknown ${quote(unknownId(nodes))}`,
};

/** What is wrong with refusing this graph, with not refusing it, or with the refusal. */
export function wrongRefusal(trace: NodeTrace): Mismatch | undefined {
  const { nodes, refusal } = trace;
  const reasons = reasonsOf(nodes);
  const [reason] = reasons;
  if (!reason)
    return (
      refusal && {
        aspect: "refused",
        subject: "a valid graph",
        expected: "a result",
        actual: quote(refusal),
        hint: sizeHint(nodes),
      }
    );
  const missed = notRefused(trace, reason);
  if (missed || !refusal) return missed;
  if (refusal.reason && !reasons.includes(refusal.reason)) {
    const expected = reasons.map((each) => quote(each)).join(" or ");
    return { aspect: "reason", subject: "reason", expected, actual: quote(refusal.reason) };
  }
  if (!refusal.cycle || isCycle<string | number>(nodes, refusal.cycle)) return undefined;
  const real = "distinct ids, each depending on the next and the last on the first";
  return {
    aspect: "named cycle",
    subject: "cycle",
    expected: isAcyclic(nodes) ? "none" : real,
    actual: quote(refusal.cycle),
  };
}

function notRefused(
  { nodes, accepted, firstStarted, breakdown }: NodeTrace,
  reason: Reason,
): Mismatch | undefined {
  const due = {
    aspect: `unrefused ${reason}`,
    subject: FAULT_IN_WORDS[reason](nodes),
    expected: "a refusal",
  };
  if (firstStarted !== undefined) return { ...due, actual: `a start of ${quote(firstStarted)}` };
  if (accepted) return { ...due, actual: quote(accepted) };
  return breakdown && { ...brokeDown(due.subject, breakdown), ...due };
}

/** If shrinking has left many nodes and no edge, it is their number that was refused. */
function sizeHint(nodes: Node[]): string | undefined {
  const plain = nodes.every(({ id, depends_on }) => isPlainId(id) && depends_on.length === 0);
  return plain && nodes.length > FEWEST_NODES
    ? `If it takes only ${nodes.length - 1} nodes by design, give that as limits.nodes, or check with --nodes ${nodes.length - 1}.`
    : undefined;
}
