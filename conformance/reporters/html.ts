import { type Markup, markup, textLines } from "../../text/markup.js";
import type { Report, RequirementResult } from "../core/report.js";
import { type Failure, type Fault, faultsOf } from "./faults.js";
import { counterexampleHtml } from "./html-counterexample.js";
import { page } from "./html-page.js";
import { difference, HARM_WORDS, remarks, STATUS_MARKS, specPage, standing } from "./row-text.js";
import {
  claimedPart,
  limitsText,
  runFacts,
  summaryOf,
  VERDICT_MARKS,
  verdictWords,
  whatIsMissing,
} from "./summary.js";

type AnchorOf = (failure: RequirementResult) => string;

/** The verdict, an index, each fault, then every requirement. */
export function html(report: Report): string {
  const { implementation, requirements } = report;
  const failures: RequirementResult[] = faultsOf(report).flatMap(({ lead, folded }) => [lead, ...folded]);
  const anchorOf: AnchorOf = (failure) => `failure-${failures.indexOf(failure) + 1}`;
  const claimed = claimedPart(report).requirements;
  const unclaimed = requirements.filter((row) => !claimed.includes(row));
  return page(
    `${implementation.name} ${verdictWords(report)}`,
    markup`<header>
<h1>${verdictBadge(report)} <bdi>${implementation.name}</bdi> <bdi class="faint">${implementation.version}</bdi></h1>
${summaryHtml(report)}
</header>
<main>
${indexHtml(faultsOf(report), anchorOf)}${findingsHtml(report, anchorOf)}<section id="requirements">
<h2>Requirements</h2>
${claimed.length > 0 && table(claimed, anchorOf)}
${unclaimed.length > 0 && markup`<details><summary>Profiles that are not claimed</summary>${table(unclaimed, anchorOf)}</details>`}
</section>
</main>`,
  );
}

function indexHtml(faults: Fault[], anchorOf: AnchorOf): Markup | false {
  const entries = faults.map(
    ({ lead, folded }) =>
      markup`<li><a href="#${anchorOf(lead)}"><code>${lead.id}</code></a>${standing(lead)}${folded.length > 0 && ` and ${folded.length} more`}<div class="faint">${sentenceHtml(lead.sentence)}</div></li>\n`,
  );
  return (
    faults.length > 0 &&
    markup`<nav aria-label="Index"><h2>The worst first</h2><ol>\n${entries}</ol><p><a href="#requirements">Every requirement</a></p></nav>\n`
  );
}

export function verdictBadge(report: Report): Markup {
  const { verdict } = report;
  return markup`<span class="badge ${verdict}">${VERDICT_MARKS[verdict]} ${verdictWords(report)}</span>`;
}

export function summaryHtml(report: Report): Markup {
  const claims = Object.entries(report.implementation.profiles).map(([profile, capabilities]) =>
    capabilities.length > 0 ? `${profile} (${capabilities.join(", ")})` : profile,
  );
  const [limits, missing] = [limitsText(report), whatIsMissing(report)];
  return markup`<p><strong>${summaryOf(report)}</strong></p>
<p class="faint">${runFacts(report).join(" · ")}<br>Claims: ${claims.join("; ")}${limits && markup`<br>Limits: ${limits}`}</p>
${missing.length > 0 && markup`<p class="hint">${missing.map((sentence) => markup`${sentence}<br>`)}</p>`}`;
}

/** A card for the problems, and one for each fault. */
export function findingsHtml(report: Report, anchorOf: AnchorOf): Markup {
  const problems = report.problems.map((problem) => markup`<li>${textLines(problem.split("\n"))}</li>`);
  return markup`${
    problems.length > 0 &&
    markup`<section class="card problems"><h2>Problems with the run</h2><ul>${problems}</ul></section>\n`
  }${faultsOf(report).map((fault) => card(fault, anchorOf))}`;
}

/** The suite's sentences mark code with backticks. */
export function sentenceHtml(text: string): Markup {
  return markup`${text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? markup`<code>${part}</code>` : part))}`;
}

function badge(status: RequirementResult["status"]): Markup {
  return markup`<span class="badge ${status}">${STATUS_MARKS[status]} ${status}</span>`;
}

function card({ lead, folded }: Fault, anchorOf: AnchorOf): Markup {
  // The anchor is inside `details`, so that a link to it opens them.
  const others = folded.map(
    (
      failure,
    ) => markup`<details><summary><code>${failure.id}</code> <span class="faint">${difference(failure.counterexample)}</span></summary>
<div class="folded" id="${anchorOf(failure)}">${failureHtml(failure)}</div></details>\n`,
  );
  return markup`<section class="card ${lead.status}" id="${anchorOf(lead)}">
<h2>${badge(lead.status)} <code>${lead.id}</code> <small class="faint">${lead.status === "unjudged" ? lead.note : lead.harm && HARM_WORDS[lead.harm]}</small></h2>
${failureHtml(lead)}${others.length > 0 && markup`<h3>Probably the same fault</h3>\n${others}`}</section>\n`;
}

function failureHtml(failure: Failure): Markup {
  return markup`<p>${sentenceHtml(failure.sentence)} <span class="faint">${specPage(failure)}</span></p>
${counterexampleHtml(failure.counterexample)}`;
}

function table(requirements: RequirementResult[], anchorOf: AnchorOf): Markup {
  return markup`<table class="requirements">
<thead><tr><th scope="col">Result</th><th scope="col">Requirement</th><th scope="col" class="cases">Cases</th></tr></thead>
<tbody>
${requirements.map((requirement) => row(requirement, anchorOf))}</tbody>
</table>`;
}

function row(requirement: RequirementResult, anchorOf: AnchorOf): Markup {
  const { id, sentence, status, cases, counterexample } = requirement;
  const name = markup`<code>${id}</code>`;
  return markup`<tr class="${status}"><td>${badge(status)}</td><td>${counterexample ? markup`<a href="#${anchorOf(requirement)}">${name}</a>` : name}
<div>${sentenceHtml(sentence)}</div>${remarks(requirement).map((text) => markup`<div class="faint">${text}</div>`)}</td>
<td class="cases">${status !== "skipped" && cases.toLocaleString("en")}</td></tr>\n`;
}
