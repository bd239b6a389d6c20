import { type Markup, markup } from "../../text/markup.js";
import { shortened, textWidth, wrapped } from "./label.js";
import { type Layout, layOut, type Point, type Size } from "./layout.js";

export interface Box {
  label: string;
  captions: string[];
  tone: "plain" | "good" | "bad" | "warn" | "idle" | "absent";
  /** Drawn with a heavy outline, which does not rely on colour. */
  marked?: boolean;
}

/** From one box to another, by index. */
export interface Arrow {
  from: number;
  to: number;
  style: "solid" | "dashed" | "alarm";
}

/** The inside of an `svg` element, to be styled by DRAWING_STYLE. */
export interface Drawing extends Size {
  body: Markup;
}

const LABEL = { size: 13, height: 16 };
const CAPTION = { size: 11, height: 14, most: 28 };

/**
 * Draws one graph several times, with other captions and tones each time but in one layout, so that the
 * drawings can be compared. It runs downwards unless that is wider than `room` and across is narrower.
 */
export function drawGraphs<Views extends [Box[], ...Box[][]]>(
  views: Views,
  allArrows: Arrow[],
  room: number,
): { [View in keyof Views]: Drawing } {
  const sizes = views[0].map((_, index) => largest(views.map((boxes) => measure(boxes[index] as Box))));
  const arrows = allArrows.filter(({ from, to }) => from !== to);
  const loops = allArrows.filter(({ from, to }) => from === to);
  let layout: Layout = layOut(sizes, arrows, "down");
  if (layout.width > room) {
    const across = layOut(sizes, arrows, "across");
    if (across.width < layout.width) layout = across;
  }
  const { width, height, centres, routes } = layout;
  const lines = [
    ...arrows.map(({ style }, index) => drawRoute(routes[index] as Point[], style)),
    ...loops.map(({ from, style }) => drawLoop(centres[from] as Point, sizes[from] as Size, style)),
  ];
  return views.map((boxes) => ({
    width: Math.ceil(width),
    height: Math.ceil(height),
    body: markup`${lines}${boxes.map((box, index) => drawBox(box, centres[index] as Point, sizes[index] as Size))}`,
  })) as { [View in keyof Views]: Drawing };
}

function rows({ label, captions }: Box): { text: string; kind: string; size: number; height: number }[] {
  return [
    ...wrapped(label).map((text) => ({ text, kind: "label", ...LABEL })),
    ...captions.map((text) => ({ text: shortened(text, CAPTION.most), kind: "caption", ...CAPTION })),
  ];
}

function measure(box: Box): Size {
  const all = rows(box);
  return {
    width: Math.ceil(Math.max(24, ...all.map(({ text, size }) => textWidth(text, size)))) + 20,
    height: all.reduce((sum, { height }) => sum + height, 14),
  };
}

function largest(sizes: Size[]): Size {
  return {
    width: Math.max(...sizes.map(({ width }) => width)),
    height: Math.max(...sizes.map(({ height }) => height)),
  };
}

function drawBox(box: Box, { x, y }: Point, { width, height }: Size): Markup {
  let top = y - measure(box).height / 2 + 7;
  const texts = rows(box).map(({ text, kind, height }) => {
    top += height;
    return markup`<text class="${kind}" x="${x}" y="${top - 4}">${text}</text>`;
  });
  return markup`<g class="box ${box.tone}${box.marked && " marked"}"><title>${[box.label, ...box.captions].join(": ")}</title><rect x="${x - width / 2}" y="${y - height / 2}" width="${width}" height="${height}" rx="6"/>${texts}</g>\n`;
}

function drawLoop({ x, y }: Point, { width }: Size, style: Arrow["style"]): Markup {
  const tip = { x: x + width / 2, y: y + 7 };
  return arrow(markup`M${tip.x} ${y - 7} h9 a7 7 0 0 1 0 14 h-9`, tip, 180, style);
}

function drawRoute(route: Point[], style: Arrow["style"]): Markup {
  const [before, tip] = route.slice(-2) as [Point, Point];
  const upright = before.x === tip.x;
  const path = route.map(({ x, y }, index) => {
    const last = route[index - 1];
    if (!last || index % 2 === 1) return markup`${last ? " L" : "M"}${x} ${y}`;
    const middle = { x: (last.x + x) / 2, y: (last.y + y) / 2 };
    return upright
      ? markup` C${last.x} ${middle.y} ${x} ${middle.y} ${x} ${y}`
      : markup` C${middle.x} ${last.y} ${middle.x} ${y} ${x} ${y}`;
  });
  return arrow(markup`${path}`, tip, (Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI, style);
}

/** The head is a shape of its own, since a marker needs an id and a page holds many drawings. */
function arrow(path: Markup, tip: Point, angle: number, style: Arrow["style"]): Markup {
  return markup`<g class="arrow ${style}"><path d="${path}"/><polygon points="0,0 -8,-3.5 -8,3.5" transform="translate(${tip.x} ${tip.y}) rotate(${angle})"/></g>\n`;
}
