import { type Arrow, type Box, type Drawing, drawGraphs } from "../../graphs/drawing/graph-svg.js";
import { shownId } from "../../text/wording.js";
import type { DrawnNode } from "../core/report.js";

// Layout takes far more than linear time, and a larger picture explains nothing.
const MOST_BOXES = 80;
const MOST_ARROWS = 200;

export type Side = "expected" | "actual";

/** A counterexample's graph with the expected states and with the actual ones, or nothing if it is too large. */
export function drawNodes(nodes: DrawnNode[], room: number): Record<Side, Drawing> | undefined {
  if (nodes.length > MOST_BOXES) return undefined;
  const ids = nodes.map(({ id }) => id);
  const boxIds = [...ids];
  // An id that names no node gets a box of its own.
  const boxOf = (id: string): number => (boxIds.includes(id) ? boxIds.indexOf(id) : boxIds.push(id) - 1);
  const arrows = nodes.flatMap(({ dependsOn, subtasks = [] }, to): Arrow[] => [
    ...subtasks.map((id): Arrow => ({ from: boxOf(id), to, style: "dashed" })),
    ...dependsOn.map((id): Arrow => ({ from: boxOf(id), to, style: "solid" })),
  ]);
  if (boxIds.length > MOST_BOXES || arrows.length > MOST_ARROWS) return undefined;

  const boxes = (side: Side): Box[] => [
    ...nodes.map((node) => ({
      label: shownId(node.id),
      captions: [
        node[side],
        node.marks?.join(", "),
        ids.indexOf(node.id) !== ids.lastIndexOf(node.id) && "duplicate id",
        new Set(node.dependsOn).size < node.dependsOn.length && "repeats a dependency",
      ].filter((caption): caption is string => !!caption),
      tone: tone(node[side]),
      marked: differs(node),
    })),
    ...boxIds
      .slice(nodes.length)
      .map((id): Box => ({ label: shownId(id), captions: ["unknown id"], tone: "absent" })),
  ];
  const [expected, actual] = drawGraphs([boxes("expected"), boxes("actual")], arrows, room);
  return { expected, actual };
}

/** A step is still running because the suite holds its reply. That is a fault only if it should not have started. */
export function differs({ expected, actual }: DrawnNode): boolean {
  if (actual === "running") return expected === "skipped" || expected === "not started";
  return expected !== undefined && actual !== undefined && expected !== actual;
}

function tone(state = ""): Box["tone"] {
  if (/^(failed|error)\b/i.test(state)) return "bad";
  if (/^(succeeded|ok|done)\b/i.test(state)) return "good";
  if (/^(in_progress|started|running|active)\b/i.test(state)) return "warn";
  return /^(blocked|skipped|held|cancelled)\b/i.test(state) ? "idle" : "plain";
}
