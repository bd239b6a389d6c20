import { quote } from "../../../text/excerpt.js";
import type { Difference, Mismatch } from "../../core/case-kind.js";
import { differs, notEachOnce, sameJson } from "../../core/compare.js";
import type { Node } from "../../protocol/messages.js";

export type OrderAspect = "once" | "dependencies" | "stable";

/** The first rule that the order of a valid graph breaks. `stable` is the model's order, if that was claimed. */
export function wrongOrder(
  nodes: Node[],
  order: string[],
  stable: string[] | undefined,
): Mismatch<OrderAspect> | undefined {
  if (sameJson(stable, order)) return undefined;
  const ids = nodes.map(({ id }) => id);
  const incomplete = notEachOnce(ids, order);
  if (incomplete) return { aspect: "once", ...incomplete };
  const early = tooEarly(nodes, order);
  if (early) return { aspect: "dependencies", ...early };
  return (
    stable && {
      aspect: "stable",
      ...differs("order", stable, order),
      hint: 'If it breaks ties in another way by design, do not claim "stable".',
    }
  );
}

function tooEarly(nodes: Node[], order: string[]): Difference | undefined {
  const places = new Map(order.map((id, place) => [id, place]));
  for (const { id, depends_on } of nodes) {
    const later = depends_on.find((dependency) => (places.get(dependency) ?? 0) > (places.get(id) ?? 0));
    if (later !== undefined)
      return { subject: "order", expected: `${quote(later)} before ${quote(id)}`, actual: quote(order) };
  }
  return undefined;
}
