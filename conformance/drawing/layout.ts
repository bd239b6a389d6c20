import * as untyped from "@dagrejs/dagre";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Layout extends Size {
  centres: Point[];
  routes: Point[][];
}

// The part of dagre that is used. Its own declarations do not resolve under `nodenext`.
interface DagreGraph {
  setGraph(options: object): void;
  graph(): Size;
  setNode(key: string, size: Size): void;
  node(key: string): Point;
  setEdge(from: string, to: string, label: object): void;
  edge(from: string, to: string): { points: Point[] };
}
const dagre = untyped as unknown as { Graph: new () => DagreGraph; layout(graph: DagreGraph): void };

/** Places boxes in ranks along the edges. No edge may repeat or join a box to itself. */
export function layOut(sizes: Size[], edges: { from: number; to: number }[], direction: "TB" | "LR"): Layout {
  if (sizes.length === 0) return { width: 0, height: 0, centres: [], routes: [] };
  const graph = new dagre.Graph();
  const across = direction === "LR";
  graph.setGraph({
    rankdir: direction,
    nodesep: across ? 14 : 26,
    edgesep: 8,
    ranksep: across ? 56 : 38,
    marginx: 22,
    marginy: 8,
  });
  for (const [index, size] of sizes.entries()) graph.setNode(`n${index}`, { ...size });
  for (const { from, to } of edges) graph.setEdge(`n${from}`, `n${to}`, {});
  dagre.layout(graph);
  const routes = edges.map(({ from, to }) => graph.edge(`n${from}`, `n${to}`).points);
  // dagre's own size leaves out a route that swings wide of every box.
  const { width, height } = routes.flat().reduce(
    (size: Size, { x, y }) => ({
      width: Math.max(size.width, x + 8),
      height: Math.max(size.height, y + 8),
    }),
    graph.graph(),
  );
  return { width, height, centres: sizes.map((_, index) => graph.node(`n${index}`)), routes };
}
