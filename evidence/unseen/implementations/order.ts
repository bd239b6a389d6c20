import type { ORDER } from "../faults/order.js";
import { depthsOf, type Node, refusalOf, sorted } from "./nodes.js";
import type { Context, Service } from "./service.js";

export function order({ has }: Context<Record<string, unknown> & typeof ORDER>): Service {
  function sort(nodes: Node[]): Node[] {
    if (has("ready-nodes-wait-in-a-queue")) {
      let queue: Node[] = [];
      return sorted(nodes, (ready) => {
        queue = [...new Set([...queue, ...ready])];
        return queue.shift();
      });
    }
    if (has("positions-are-compared-as-text")) {
      return sorted(
        nodes,
        (ready) => nodes[ready.map((node) => nodes.indexOf(node)).sort()[0] ?? nodes.length],
      );
    }
    if (has("nodes-are-sorted-by-shortest-depth")) {
      const depths = depthsOf(nodes, Math.min);
      return nodes.toSorted((a, b) => (depths.get(a.id) ?? 0) - (depths.get(b.id) ?? 0));
    }
    if (has("nodes-without-edges-are-lost")) {
      const needed = new Set(nodes.flatMap(({ depends_on }) => depends_on));
      return sorted(nodes.filter(({ id, depends_on }) => needed.has(id) || depends_on.length > 0));
    }
    return sorted(nodes);
  }
  return {
    "order.sort": ({ nodes }: { nodes: Node[] }) =>
      refusalOf(nodes, has) ?? { order: sort(nodes).map(({ id }) => id) },
  };
}
