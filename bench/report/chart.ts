import { shortened } from "../../graphs/drawing/label.js";
import { DRAWING_STYLE } from "../../graphs/drawing/style.js";
import { type Markup, markup } from "../../text/markup.js";
import { isClear, isTrusted } from "../results/growth.js";
import { type Results, type Series, timeOf, type WorkloadResult } from "../results/results.js";
import { verdictWords } from "./answer.js";
import { count, duration, nounOf } from "./numbers.js";

const WIDTH = 440;
const PLOT = { left: 62, right: 404, top: 54, bottom: 254 };
const LEGEND = { top: 310, line: 18 };

/** Okabe and Ito's colours, which stay apart for colour-blind readers. */
const COLOURS = ["#d55e00", "#1b8ad0", "#009e73", "#cc79a7", "#e69f00", "#8a8a8a", "#56b4e9"];

const STYLE = markup`${DRAWING_STYLE}
.chart text { font: 12px system-ui, "DejaVu Sans", sans-serif; white-space: normal; }
.chart .title { font-size: 14px; font-weight: bold; } .chart .caption { font-size: 11px; }
.chart .grid { stroke: #888888; stroke-opacity: 0.3; } .chart polyline, .chart path { fill: none; }`;

export interface Line {
  name: string;
  series: Series;
  /** Its place among the subjects, which gives it the same colour in every chart. */
  place: number;
}

interface Axis {
  ticks: number[];
  at(value: number): number;
}

export function linesOf({ series }: WorkloadResult, { subjects }: Results): Line[] {
  return series.map((one) => {
    const place = subjects.findIndex(({ id }) => id === one.subject);
    return { name: subjects[place]?.name ?? one.subject, series: one, place };
  });
}

/** Time against size on logarithmic axes, where the slope of a line is its growth. */
export function chart(workload: WorkloadResult, all: Line[]): Markup {
  const lines = all.filter(({ series }) => series.points.length > 0 || series.stopped?.detail);
  const points = lines.flatMap(({ series }) => series.points);
  const stops = lines.flatMap(({ series: { stopped } }) => (stopped?.detail ? stopped : []));
  const x = axis(
    [...points, ...stops].map(({ size }) => size),
    PLOT.left,
    PLOT.right,
  );
  const y = axis(points.map(timeOf), PLOT.bottom, PLOT.top);
  const height = LEGEND.top + LEGEND.line * lines.length;

  const drawn = lines.map(({ name, series, place }, row) => {
    const colour = COLOURS[place % COLOURS.length];
    const top = LEGEND.top + LEGEND.line * row;
    const growth = series.exponent === null ? "" : `, growth ${series.exponent.toFixed(2)}`;
    const details = `${verdictWords(series, workload)}${growth}${series.clock === "elapsed" ? ", elapsed" : ""}`;
    return markup`<g stroke="${colour}" fill="${colour}" stroke-width="${place === 0 ? 2.6 : 1.5}">${plotted(series, x, y)}<path d="M12 ${top - 4}h18"/></g>
<text x="38" y="${top}">${shortened(name, 26)} <tspan class="caption" dx="4">${details}</tspan></text>\n`;
  });
  return markup`<svg xmlns="http://www.w3.org/2000/svg" class="chart" role="img" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}">
<title>${workload.name}: ${workload.title}</title>
<style>${STYLE}</style>
<rect class="backdrop" width="${WIDTH}" height="${height}"/>
<text class="title" x="12" y="22">${shortened(workload.name, 44)}</text>
<text class="caption" x="12" y="39">${shortened(workload.title, 72)}</text>
${x.ticks.map((tick) => markup`<path class="grid" d="M${x.at(tick)} ${PLOT.top}V${PLOT.bottom}"/><text x="${x.at(tick)}" y="${PLOT.bottom + 17}" text-anchor="middle">${count(tick)}</text>\n`)}
${y.ticks.map((tick) => markup`<path class="grid" d="M${PLOT.left} ${y.at(tick)}H${PLOT.right}"/><text x="${PLOT.left - 8}" y="${y.at(tick) + 4}" text-anchor="end">${duration(tick)}</text>\n`)}
<text class="caption" x="${(PLOT.left + PLOT.right) / 2}" y="${PLOT.bottom + 34}" text-anchor="middle">${nounOf(workload)}</text>
${drawn}</svg>
`;
}

/** A logarithmic axis over whole powers of ten that covers `values`. A time of 0 sits on its lower end. */
function axis(values: number[], from: number, to: number): Axis {
  const powers = values.filter((value) => value > 0).map(Math.log10);
  const low = powers.length > 0 ? Math.floor(Math.min(...powers)) : 3;
  const high = Math.max(low + 1, Math.ceil(Math.max(...powers)));
  return {
    ticks: Array.from({ length: high - low + 1 }, (_, index) => 10 ** (low + index)),
    at: (value) => from + ((to - from) * (Math.log10(Math.max(value, 10 ** low)) - low)) / (high - low),
  };
}

/** A lone trial may have been cold, so the line leaves it out. A cross is level with the last time. */
function plotted({ points, stopped }: Series, x: Axis, y: Axis): Markup {
  const path = points.filter(isTrusted).map((point) => markup`${x.at(point.size)},${y.at(timeOf(point))} `);
  const dots = points.map(
    (point) =>
      markup`<circle ${!isTrusted(point) && markup`opacity="0.35" `}${!isClear(point) && markup`fill="none" `}cx="${x.at(point.size)}" cy="${y.at(timeOf(point))}" r="2.8" stroke-width="1.2"><title>${duration(timeOf(point))} at ${count(point.size)}</title></circle>`,
  );
  const line = markup`<polyline points="${path}"/>${dots}`;
  if (!stopped?.detail) return line;
  const last = points.at(-1);
  const [across, down] = [x.at(stopped.size), last ? y.at(timeOf(last)) : PLOT.top];
  return markup`${line}<path stroke-width="1" stroke-dasharray="3 3" d="M${x.at(last?.size ?? stopped.size)} ${down}H${across}"/><path d="M${across - 5} ${down - 5}l10 10m0 -10l-10 10"><title>at ${count(stopped.size)}: ${stopped.detail}</title></path>`;
}
