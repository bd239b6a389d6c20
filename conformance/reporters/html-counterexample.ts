import type { Drawing } from "../../graphs/drawing/graph-svg.js";
import { type Markup, markup, textLines } from "../../text/markup.js";
import { shownId } from "../../text/wording.js";
import type { Counterexample, DrawnNode, TimelineEvent } from "../core/report.js";
import { differs, drawNodes, type Side } from "./nodes-svg.js";
import { cautions, stderrLines } from "./row-text.js";
import { drawTimeline } from "./timeline-svg.js";

const MOST_EVENTS = 200;
/** The width of one of two figures side by side. */
const ROOM = 460;

export function counterexampleHtml(counterexample: Counterexample): Markup {
  const { subject, expected, actual, lines, nodes, timeline = [], hint, again } = counterexample;
  const stderr = stderrLines(counterexample);
  const notes = [...(hint ? [hint] : []), ...cautions(counterexample)];
  return markup`<h3>${subject || "What differed"}</h3>
<div class="pair"><div class="value expected"><h4>Expected</h4><code>${expected}</code></div>
<div class="value actual"><h4>Actual</h4><code>${actual}</code></div></div>
${notes.map((note) => markup`<p class="hint">${note}</p>\n`)}${graphHtml(nodes)}${timelineHtml(timeline)}${block("The case", lines)}${block("What the adapter logged (stderr)", stderr)}${block("Run it again", again ? [again] : [], "command")}`;
}

function block(title: string, lines: string[], kind = ""): Markup | false {
  // A parser drops one line break after `<pre>`, so the text's own first line is safe.
  return (
    lines.length > 0 &&
    markup`<h4>${title}</h4><pre class="${kind}" tabindex="0">\n${textLines(lines)}</pre>\n`
  );
}

function figure(caption: string, description: string, { width, height, body }: Drawing): Markup {
  // A drawing shrinks to fit only while its text can be read; after that it scrolls.
  return markup`<figure><figcaption>${caption}</figcaption><div class="scroll" tabindex="0"><svg role="img" aria-label="${description}" viewBox="0 0 ${width} ${height}" style="max-width:${width}px;min-width:${Math.round(width * 0.8)}px">
${body}</svg></div></figure>`;
}

function graphHtml(nodes: DrawnNode[]): Markup | false {
  if (nodes.length === 0) return false;
  const drawn = drawNodes(nodes, ROOM);
  if (!drawn) return markup`<p class="faint">The graph is too large to draw.</p>\n`;

  const side = (caption: string, name: Side): Markup =>
    figure(
      caption,
      nodes.map((node) => `${shownId(node.id)} ${node[name] ?? ""}`.trim()).join(", "),
      drawn[name],
    );
  const has = (name: Side): boolean => nodes.some((node) => node[name] !== undefined);
  const figures = (): Markup => {
    if (nodes.some(differs))
      return markup`<div class="pair">${side("Expected", "expected")}${side("Actual", "actual")}</div>`;
    return has("expected") && !has("actual") ? side("Expected", "expected") : side("The graph", "actual");
  };
  const legend = [
    nodes.some(({ dependsOn }) => dependsOn.length > 0) &&
      "An arrow leads from a dependency to what depends on it. ",
    nodes.some(({ subtasks }) => subtasks?.length) && "A dashed arrow leads from a subtask to its parent. ",
    nodes.some(differs) && "A heavy outline marks a difference.",
  ];
  return markup`${figures()}<p class="faint legend">${legend}</p>\n`;
}

function timelineHtml(events: TimelineEvent[]): Markup | false {
  if (events.length === 0) return false;
  const shown = events.slice(-MOST_EVENTS);
  const description = shown.map(
    ({ event, step }) => `${step === undefined ? "" : `${shownId(step)} `}${event}`,
  );
  const caption = shown.length < events.length ? `Timeline: the last ${shown.length} events` : "Timeline";
  return markup`${figure(caption, description.join(", "), drawTimeline(shown))}<p class="faint legend">Events run from left to right. A line is a step in flight, whose reply the suite holds back.${
    shown.some(({ event }) => event === "awaited") && " “Missed” is a start that was due and never came."
  }</p>\n`;
}
