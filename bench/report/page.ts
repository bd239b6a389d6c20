import { page } from "../../conformance/reporters/html-page.js";
import { type Markup, markup } from "../../text/markup.js";
import type { Results, WorkloadResult } from "../results/results.js";
import { answerOf, MARKS } from "./answer.js";
import { chart, linesOf } from "./chart.js";
import { detailsOf, methodOf, sideBySide, type Table } from "./table.js";

const STYLE = markup`
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 22rem), 1fr)); gap: 0 1.5rem; }
.columns > svg { height: auto; max-width: 32rem; margin: 0 0 1.25rem; }
.finding { margin: 0.5rem 0; padding: 0.5rem 0.8rem; border-radius: 6px; background: var(--bad-fill); }
.finding.meets { background: var(--good-fill); } .finding.unclear { background: var(--warn-fill); }
.finding small { display: block; color: var(--faint); }
.times { overflow-x: auto; font-size: 0.9em; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
.times:not(.details) td + td { min-width: 9em; }
.times.details { white-space: nowrap; }
.times tr > :first-child { position: sticky; left: 0; background: var(--page); }
.times.details tr > :nth-child(n + 3) { text-align: right; }
.times .good { color: var(--good); } .times .bad { color: var(--bad); } .times .warn { color: var(--warn); }`;

const TONES: Record<string, string> = {
  [MARKS.meets]: "good",
  [MARKS.exceeds]: "bad",
  [MARKS.unclear]: "warn",
};

/** One run with its baselines, or the subjects of several runs side by side. */
export function resultsPage(all: Results[]): string {
  const title = `benchmark of ${all.map(({ subjects }) => subjects[0].name).join(", ")}`;
  const only = all.length === 1 ? all[0] : undefined;
  const answers = all.map(
    (results) =>
      markup`<section>${!only && markup`<h2>${results.subjects[0].name}</h2>`}${answerOf(results).map(
        ({ verdict, sentence, where }) =>
          markup`<p class="finding ${verdict}">${MARKS[verdict]} ${sentence}<small>on ${where}</small></p>\n`,
      )}</section>`,
  );
  const eachRun = all.map(
    (results) =>
      markup`<details><summary>${results.subjects[0].name}, with its baselines</summary>${table(detailsOf(results), "details")}</details>`,
  );
  return page(
    title,
    markup`<style>${STYLE}</style>
<h1>Cascade ${title}</h1>
<div class="columns">${answers}</div>
<h2>Times</h2>
${only ? table(detailsOf(only), "details") : [table(sideBySide(all)), eachRun]}
${methodOf(all).map((line) => markup`<p class="faint legend">${line}</p>\n`)}
<h2>Growth</h2>
<p class="faint legend">Both axes are logarithmic, so a steeper line is a worse growth. A pale dot is a single trial, and a hollow one is near the cost of a tiny case. A cross is a crash, a time-out or a wrong answer.</p>
<div class="columns">${charts(all)}</div>`,
  );
}

function charts(all: Results[]): Markup[] {
  const measured = all.flatMap(({ workloads }) =>
    workloads.filter(({ series: [tested] }) => tested?.points.length || tested?.stopped?.detail),
  );
  const linesFor = ({ name }: WorkloadResult): ReturnType<typeof linesOf> =>
    all.flatMap((results, place) => {
      const workload = results.workloads.find((one) => one.name === name);
      const lines = workload ? linesOf(workload, results) : [];
      return all.length === 1 ? lines : lines.slice(0, 1).map((line) => ({ ...line, place }));
    });
  return measured
    .filter((workload) => workload === measured.find(({ name }) => name === workload.name))
    .map((workload) => chart(workload, linesFor(workload)));
}

function table([head = [], ...rows]: Table, kind = ""): Markup {
  const cell = (text: string): Markup => markup`<td class="${TONES[text.charAt(0)]}">${text}</td>`;
  return markup`<div class="times ${kind}"><table>
<tr>${head.map((text) => markup`<th>${text}</th>`)}</tr>
${rows.map((row) => markup`<tr>${row.map(cell)}</tr>\n`)}</table></div>`;
}
