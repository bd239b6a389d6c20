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
  /** A route runs straight between its points 0 and 1, 2 and 3, and so on, and curves between those runs. */
  routes: Point[][];
}

interface Edge {
  from: number;
  to: number;
}

// The part of dagre that is used. Its own declarations do not resolve under `nodenext`.
interface DagreGraph {
  setGraph(options: object): void;
  setNode(key: string, size: Size): void;
  node(key: string): Point;
  setEdge(from: string, to: string, label: object): void;
  edge(from: string, to: string): { points: Point[] };
}
const dagre = untyped as unknown as { Graph: new () => DagreGraph; layout(graph: DagreGraph): void };

const MARGIN = 22;
/** Room for an arrowhead, which needs a straight end. */
const STEM = 8;

/** Places boxes in ranks along the edges. No edge may join a box to itself. A repeated one gets ends of its own. */
export function layOut(sizes: Size[], edges: Edge[], direction: "down" | "across"): Layout {
  if (sizes.length === 0) return { width: 0, height: 0, centres: [], routes: [] };
  if (direction === "down")
    return downwards(sizes, edges, { nodesep: 26, ranksep: edges.length > 24 ? 60 : 42 });
  const turned = sizes.map(({ width, height }) => ({ width: height, height: width }));
  const { width, height, centres, routes } = downwards(turned, edges, { nodesep: 12, ranksep: 72 });
  const turn = ({ x, y }: Point): Point => ({ x: y, y: x });
  return {
    width: height,
    height: width,
    centres: centres.map(turn),
    routes: routes.map((route) => route.map(turn)),
  };
}

/**
 * dagre's own routes cut behind neighbouring boxes, where they seem to end. So only its lanes are used: an
 * edge goes straight through each rank, and moves sideways only in the gaps between ranks.
 */
function downwards(sizes: Size[], edges: Edge[], spacing: object): Layout {
  const graph = new dagre.Graph();
  graph.setGraph({ ...spacing, edgesep: 10 });
  for (const [index, size] of sizes.entries()) graph.setNode(`n${index}`, { ...size });
  for (const { from, to } of edges) graph.setEdge(`n${from}`, `n${to}`, {});
  dagre.layout(graph);

  const boxes = sizes.map((size, index) => ({ ...graph.node(`n${index}`), ...size }));
  const box = (index: number): Point & Size => boxes[index] as Point & Size;
  const halfRank = (y: number): number =>
    Math.max(0, ...boxes.filter((other) => Math.abs(other.y - y) < 1).map(({ height }) => height / 2));
  // Between its ends, dagre gives a point in each gap and in each rank by turns.
  const lanes = edges.map(({ from, to }) => {
    const inner = graph.edge(`n${from}`, `n${to}`).points.slice(1, -1);
    return [box(from), ...inner.filter((_, index) => index % 2 === 1), box(to)];
  });

  const ends = lanes.flatMap((lane, edge) => [
    { edge, own: lane[0] as Point & Size, toward: lane[1] as Point },
    { edge, own: lane.at(-1) as Point & Size, toward: lane.at(-2) as Point },
  ]);
  // The ends on one side of a box are spread along it, in the order in which they leave.
  const ports = ends.map((end) => {
    const { own, toward } = end;
    const side = Math.sign(toward.y - own.y);
    const peers = ends
      .filter((other) => other.own === own && Math.sign(other.toward.y - own.y) === side)
      .sort((a, b) => a.toward.x - b.toward.x || a.edge - b.edge);
    const step = Math.min(14, (own.width - 10) / peers.length);
    const x = own.x + (peers.indexOf(end) - (peers.length - 1) / 2) * step;
    return [
      { x, y: own.y + (side * own.height) / 2 },
      { x, y: own.y + side * (halfRank(own.y) + STEM) },
    ];
  });
  const routes = lanes.map((lane, edge) => {
    const side = Math.sign((lane[1] as Point).y - (lane[0] as Point).y);
    const runs = lane
      .slice(1, -1)
      .flatMap(({ x, y }) => [-side, side].map((way) => ({ x, y: y + way * halfRank(y) })));
    return [...(ports[2 * edge] ?? []), ...runs, ...(ports[2 * edge + 1] ?? []).toReversed()];
  });

  const corners = boxes.flatMap(({ x, y, width, height }) =>
    [-0.5, 0.5].map((way) => ({ x: x + way * width, y: y + way * height })),
  );
  const all = [...corners, ...routes.flat()];
  const [xs, ys] = [all.map(({ x }) => x), all.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs) - MARGIN, Math.min(...ys) - MARGIN];
  const moved = ({ x, y }: Point): Point => ({ x: x - left, y: y - top });
  return {
    width: Math.max(...xs) + MARGIN - left,
    height: Math.max(...ys) + MARGIN - top,
    centres: boxes.map(moved),
    routes: routes.map((route) => route.map(moved)),
  };
}
