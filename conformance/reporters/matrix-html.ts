import { shortened } from "../../graphs/drawing/label.js";
import { type Markup, markup } from "../../text/markup.js";
import { faultsOf } from "./faults.js";
import { findingsHtml, sentenceHtml, summaryHtml, verdictBadge } from "./html.js";
import { page } from "./html-page.js";
import {
  anchorIn,
  type Cell,
  type Column,
  legend,
  type Matrix,
  OUTCOMES,
  type Table,
  TOTALLED,
  totalsOf,
} from "./matrix.js";
import { difference, remarks, standing } from "./row-text.js";

/** With more columns than this, their names stand upright. */
const MOST_LEVEL_NAMES = 3;
const MOST_UPRIGHT_CHARACTERS = 28;

/** The verdicts, the tables, and then each implementation's summary and counterexamples, which the cells link to. */
export function matrixHtml({ headline, sections, columns }: Matrix): string {
  return page(
    headline,
    markup`<header>
<h1>${headline}</h1>
<div class="verdicts" tabindex="0"><table>
<thead><tr><th scope="col">Implementation</th>${TOTALLED.map((status) => markup`<th scope="col" class="cases">${status}</th>`)}</tr></thead>
<tbody>
${columns.map(verdictRows)}</tbody>
</table></div>
<p class="faint">${legend()}<br>A requirement differs if one passes it and another fails it. The mark of a failure leads to its counterexample.</p>
</header>
<main>
${sections.map(({ title, tables }) => markup`<section><h2>${title}</h2>\n${tables.map(tableHtml)}</section>\n`)}${columns.map(columnHtml)}</main>`,
  );
}

function verdictRows(column: Column): Markup {
  const { number, label, report } = column;
  const failures = faultsOf(report).map(
    ({ lead, folded }, index) =>
      markup`${index > 0 && ", "}<a href="#${anchorIn(column, lead)}"><code>${lead.id}</code></a>${standing(lead)}${folded.length > 0 && ` and ${folded.length} more`}`,
  );
  return markup`<tr><th scope="row">${verdictBadge(report)} <a href="#report-${number}"><bdi>${label}</bdi></a></th>${totalsOf(column).map((total) => markup`<td class="cases">${total}</td>`)}</tr>
${failures.length > 0 && markup`<tr class="failures"><td colspan="${TOTALLED.length + 1}"><div>${failures}</div></td></tr>\n`}`;
}

function tableHtml({ profile, columns, rows }: Table): Markup {
  const upright = columns.length > MOST_LEVEL_NAMES;
  const heads = columns.map(
    ({ number, label }) =>
      markup`<th scope="col"><a href="#report-${number}" title="${label}"><bdi>${upright ? shortened(label, MOST_UPRIGHT_CHARACTERS) : label}</bdi></a></th>`,
  );
  const body = rows.map(
    ({ id, sentence, cells }) =>
      markup`<tr><th scope="row"><code>${id}</code><div class="faint">${sentenceHtml(sentence)}</div></th>${cells.map(cellHtml)}</tr>\n`,
  );
  return markup`<div class="matrix${upright && " upright"}" tabindex="0"><table>
<thead><tr><th scope="col">${profile}</th>${heads}</tr></thead>
<tbody>
${body}</tbody>
</table></div>\n`;
}

function cellHtml({ column, outcome, result }: Cell): Markup {
  const { mark, words } = OUTCOMES[outcome];
  const details = result?.counterexample
    ? [difference(result.counterexample)]
    : result
      ? remarks(result)
      : [];
  const title = `${column.label}: ${[words, ...details].join("; ")}`;
  const content = result?.counterexample ? markup`<a href="#${anchorIn(column, result)}">${mark}</a>` : mark;
  return markup`<td class="${outcome}" title="${title}">${content}</td>`;
}

function columnHtml(column: Column): Markup {
  const { number, label, report } = column;
  return markup`<section class="report" id="report-${number}">
<h2>${verdictBadge(report)} <bdi>${label}</bdi></h2>
${summaryHtml(report)}
${findingsHtml(report, (failure) => anchorIn(column, failure))}</section>\n`;
}
