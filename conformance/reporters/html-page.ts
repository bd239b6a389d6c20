import { COLOUR_VARIABLES, DRAWING_STYLE } from "../../graphs/drawing/style.js";
import { type Markup, markup } from "../../text/markup.js";

/** One page that needs nothing else. It has no script, and its policy lets it load and run none. */
export function page(title: string, body: Markup): string {
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>dagcheck: ${title}</title>
<style>${STYLE}</style>
</head>
<body>
${body}
</body>
</html>
`.source;
}

const STYLE = markup`
${COLOUR_VARIABLES}
* { box-sizing: border-box; }
body {
  max-width: 64rem; margin: 0 auto; padding: 1.5rem 1rem 3rem; overflow-wrap: anywhere;
  background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif;
}
h1 { margin: 0; font-size: 1.5rem; }
h1 .faint { font-weight: normal; }
h2 { margin: 2rem 0 0.5rem; font-size: 1.15rem; }
h3 { margin: 1rem 0 0.4rem; font-size: 1rem; }
h4, figcaption { margin: 1rem 0 0.25rem; color: var(--faint); font-size: 0.8rem; font-weight: 600; }
p { margin: 0.4rem 0; }
a { color: var(--link); }
li { white-space: pre-wrap; }
code, pre { font-family: ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; font-size: 0.88em; }
pre { max-height: 30rem; margin: 0; padding: 0.6rem 0.8rem; overflow: auto; border-radius: 6px; background: var(--panel); }
pre.command { white-space: pre-wrap; user-select: all; }
.faint, tr.skipped { color: var(--faint); }
.legend { font-size: 0.8rem; }
.badge { padding: 0.1em 0.55em; border-radius: 1em; background: var(--panel); font-size: 0.8em; font-weight: 600; white-space: nowrap; }
.badge.passed { background: var(--good-fill); color: var(--good); }
.badge.failed { background: var(--bad-fill); color: var(--bad); }
.badge:is(.known, .unjudged, .inconclusive) { background: var(--warn-fill); color: var(--warn); }
.card { margin: 1.25rem 0; padding: 1rem; border: 1px solid var(--rule); border-left: 4px solid var(--bad); border-radius: 8px; }
.card:is(.known, .unjudged) { border-left-color: var(--warn); }
.card h2 { margin-top: 0; }
.card small { font-weight: normal; white-space: nowrap; }
nav ol { margin: 0; padding-left: 1.8rem; }
.pair { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 0 0.75rem; }
.value { max-height: 16rem; padding: 0.5rem 0.8rem; overflow: auto; border-radius: 6px; background: var(--good-fill); }
.value.actual { background: var(--bad-fill); }
.value h4 { margin: 0; }
.value code { white-space: pre-wrap; }
.hint { margin-top: 0.75rem; padding: 0.5rem 0.8rem; border-radius: 6px; background: var(--warn-fill); }
figure { margin: 0; }
.scroll { overflow-x: auto; border: 1px solid var(--rule); border-radius: 6px; }
svg { display: block; width: 100%; margin: 0 auto; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 0.45rem 0.5rem; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
.requirements :is(th, td:first-child, .cases) { white-space: nowrap; }
.requirements td:first-child { width: 1%; }
td > code, td > a, summary > code { font-weight: 600; }
summary { padding: 0.35rem 0; cursor: pointer; }
.folded { margin: 0 0 1rem 0.3rem; padding-left: 0.8rem; border-left: 2px solid var(--rule); scroll-margin-top: 4rem; }
.verdicts { margin: 1rem 0; }
.verdicts tbody th { min-width: 9rem; }
.verdicts :is(thead th, .cases) { white-space: nowrap; }
.verdicts .failures td { padding-top: 0; }
.verdicts .failures div { max-width: calc(100vw - 2rem); }
:is(h1, h2) .badge { display: inline-block; white-space: normal; }
.verdicts tr:has(+ .failures) > * { border: 0; }
.report { margin-top: 2.5rem; border-top: 2px solid var(--rule); }
.matrix { margin-bottom: 1.5rem; }
.matrix thead th { position: sticky; top: 0; background: var(--page); vertical-align: bottom; }
.matrix thead th + th { width: 9rem; text-align: center; }
.matrix.upright thead th + th { width: 2.1rem; padding: 0.45rem 0; }
.matrix.upright thead a { display: inline-block; width: 1.5em; font-size: 0.9em; white-space: nowrap; writing-mode: vertical-rl; rotate: 180deg; }
.matrix tbody th { min-width: 9rem; }
.matrix tbody th div { font-size: 0.85em; font-weight: normal; }
.matrix td { min-width: 1.8rem; height: 1px; padding: 0; color: var(--faint); text-align: center; vertical-align: middle; }
.matrix td a { display: grid; height: 100%; place-items: center; color: inherit; }
.matrix td.passed { color: var(--good); }
.matrix td.failed { background: var(--bad-fill); color: var(--bad); }
.matrix td.known { background: var(--warn-fill); color: var(--warn); }
.cases { text-align: right; font-variant-numeric: tabular-nums; }
@media (max-width: 56rem) {
  .matrix, .verdicts { overflow-x: auto; }
  .matrix tr > :first-child { position: sticky; left: 0; z-index: 1; background: var(--page); }
  .matrix tbody th div { display: none; }
}
@media (max-width: 40rem) {
  body { padding: 1rem 0.6rem; font-size: 14px; }
  .card { padding: 0.7rem; }
  .pair { grid-template-columns: minmax(0, 1fr); row-gap: 0.4rem; }
  th, td { padding: 0.4rem 0.25rem; }
}
${DRAWING_STYLE}
`;
