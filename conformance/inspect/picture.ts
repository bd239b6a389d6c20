import { type Arrow, type Box, drawGraphs } from "../drawing/graph-svg.js";
import { svgDocument } from "../drawing/svg-document.js";
import { counted, shownId } from "../drawing/wording.js";
import type { IndexedGraph } from "./indexed-graph.js";
import type { Inspection } from "./inspect.js";
import { cascade } from "./reach.js";

// Past these, a drawing is a thicket.
const MOST_TASKS = 60;
const MOST_ARROWS = 120;
const MOST_IN_A_RING = 8;
const MOST_IN_A_PART = 40;
const MOST_MISSING = 20;

/**
 * Draws a small graph whole. Of a large one it draws the affected part: what the failure takes down, or
 * else the problems, or else what the widest failure takes down.
 */
export function inspectionSvg(inspection: Inspection, graph: IndexedGraph): string {
  const { summary, valid } = inspection;
  const index = (id: string): number => graph.indexOf.get(id) as number;
  const small = graph.size <= MOST_TASKS && summary.edges <= MOST_ARROWS;
  const widest = small || !valid ? [] : (inspection.widest_failures ?? []).slice(0, 1).map(({ id }) => id);
  const failed = (inspection.failure?.failed ?? widest).map(index);
  const rings = cascade(graph, failed);
  const down = new Set(rings.flat());

  let part: number[];
  if (failed.length > 0 && !small) part = nearest(graph, failed, rings);
  else if (!valid && !small) part = troubled(inspection).map(index);
  else part = [...graph.ids.slice(0, MOST_TASKS).keys()];
  const place = new Map(part.map((task, at) => [task, at]));

  const copies = new Map(inspection.duplicate_ids.map(({ id, lines }) => [id, lines.length]));
  const cycleOf = new Map(
    inspection.cycles.flatMap(({ members }, at) => members.map((id) => [index(id), at])),
  );
  const boxes = part.map((task): Box => {
    const id = graph.id(task);
    const hidden = graph.dependents(task).filter((next) => !place.has(next)).length;
    const state = failed.includes(task) ? "fails" : down.has(task) ? "taken down" : "";
    const captions = [
      state,
      cycleOf.has(task) && "in a cycle",
      copies.has(id) && `defined ${copies.get(id)} times`,
      hidden > 0 && `+${counted(hidden, "dependent")}`,
    ].filter((caption) => typeof caption === "string" && caption !== "") as string[];
    const troubled = cycleOf.has(task) || copies.has(id);
    const tone = state === "fails" ? "bad" : state ? "warn" : "plain";
    return { label: shownId(id), captions, tone, marked: troubled || state === "fails" };
  });

  const all = part.flatMap((task, from) =>
    [...graph.dependents(task)].flatMap((next): Arrow[] => {
      const to = place.get(next);
      const cyclic = cycleOf.has(task) && cycleOf.get(task) === cycleOf.get(next);
      return to === undefined ? [] : [{ from, to, style: cyclic ? "alarm" : "solid" }];
    }),
  );
  const arrows = thinned(all);
  const notes = [
    part.length < graph.size &&
      `Showing ${part.length} of ${counted(graph.size, "task")}; +n counts dependents not shown.`,
    arrows.length < all.length &&
      `Showing ${arrows.length} of the ${all.length} dependencies between these tasks.`,
  ];

  const missing = new Map<string, number>();
  const boxOf = (id: string): number => {
    if (graph.indexOf.has(id)) return place.get(index(id)) as number;
    if (!missing.has(id)) {
      missing.set(id, boxes.push({ label: shownId(id), captions: ["not in the file"], tone: "absent" }) - 1);
    }
    return missing.get(id) as number;
  };
  const dangling = inspection.dangling
    .filter((pair) =>
      [pair.task, pair.depends_on].every((id) => !graph.indexOf.has(id) || place.has(index(id))),
    )
    .slice(0, MOST_MISSING);
  for (const { task, depends_on } of dangling)
    arrows.push({ from: boxOf(depends_on), to: boxOf(task), style: "dashed" });
  if (dangling.length < summary.dangling && failed.length === 0) {
    notes.push(`Showing ${dangling.length} of ${summary.dangling} dangling dependencies.`);
  }

  const cause = failed.length === 1 ? shownId(graph.id(failed[0] as number)) : counted(failed.length, "task");
  const title =
    failed.length > 0
      ? `A failure of ${cause} takes down ${counted(down.size, "task")}`
      : `${counted(graph.size, "task")}, ${counted(summary.duplicate_ids + summary.dangling + summary.cycles, "problem")}`;
  const [drawing] = drawGraphs([boxes], arrows, 1100);
  return svgDocument(drawing, title, [
    `${inspection.file}: an arrow leads from a task to one that depends on it.`,
    ...notes.filter((note) => note !== false),
  ]);
}

/** The failed tasks and what they take down: all of it, or the nearest few at each distance. */
function nearest(graph: IndexedGraph, failed: number[], rings: number[][]): number[] {
  const whole = [...failed, ...rings.flat()];
  if (whole.length <= MOST_TASKS) return whole;
  const part = new Set(failed.slice(0, MOST_IN_A_PART));
  // A set yields what is added during the loop, so this is breadth first.
  const distance = new Map(failed.map((task) => [task, 0]));
  const inRing: number[] = [];
  for (const task of part) {
    const ring = (distance.get(task) as number) + 1;
    for (const next of graph.dependents(task)) {
      if (part.size >= MOST_IN_A_PART || inRing[ring] === MOST_IN_A_RING) break;
      if (part.has(next)) continue;
      part.add(next);
      distance.set(next, ring);
      inRing[ring] = (inRing[ring] ?? 0) + 1;
    }
  }
  return [...part];
}

function troubled({ cycles, duplicate_ids, dangling }: Inspection): string[] {
  const ids = [
    ...cycles.flatMap(({ path }) => path),
    ...duplicate_ids.map(({ id }) => id),
    ...dangling.slice(0, MOST_MISSING).flatMap((pair) => (pair.missing === pair.task ? [] : [pair.task])),
  ];
  return [...new Set(ids)].slice(0, MOST_IN_A_PART);
}

/** Keeps one arrow into each box before any second one, so that nothing seems cut off. */
function thinned(arrows: Arrow[]): Arrow[] {
  if (arrows.length <= MOST_ARROWS) return [...arrows];
  const into: number[] = [];
  return arrows
    .map((arrow) => {
      into[arrow.to] = (into[arrow.to] ?? 0) + 1;
      return { arrow, rank: into[arrow.to] as number };
    })
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MOST_ARROWS)
    .map(({ arrow }) => arrow);
}
