import { type Markup, markup, textLines } from "../../text/markup.js";
import type { Report, RequirementResult } from "../core/report.js";
import { faultsOf } from "./faults.js";
import { counterexampleLines, difference, remarks, specPage } from "./row-text.js";
import { limitsText, nameOf, seenFailing, whatIsMissing } from "./summary.js";

interface TestCase {
  name: string;
  outcome: "passed" | "failed" | "error" | "skipped";
  ms: number;
  body: Markup;
}

interface Suite {
  name: string;
  report: Report;
  cases: TestCase[];
}

/**
 * JUnit XML, by Jenkins' schema: a suite for each profile and a test for each requirement. It passes exactly when the
 * run does. So a known failure is skipped, a problem with the run is a failed test, and an inconclusive run has one error.
 * With several reports, each suite's name begins with its label.
 */
export function junit(reports: Report[], labels = reports.map(nameOf)): string {
  const suites = reports.flatMap((report, index) =>
    suitesOf(report, reports.length > 1 ? `${labels[index]}: ` : ""),
  );
  const names = reports.map(({ implementation }) => implementation.name).join(", ");
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="dagcheck: ${names}" ${totals(suites.flatMap(({ cases }) => cases))} time="${seconds(reports)}">
${suites.map(suiteElement)}</testsuites>
`.source;
}

function suitesOf(report: Report, prefix: string): Suite[] {
  const { requirements, problems, verdict } = report;
  const leads = new Map(
    faultsOf(report).flatMap(({ lead, folded }) => folded.map(({ id }) => [id, lead.id])),
  );
  const suites = [...new Set(requirements.map(({ profile }) => profile))].map((name) => ({
    name,
    cases: requirements
      .filter(({ profile }) => profile === name)
      .map((row) => requirementCase(row, leads.get(row.id))),
  }));
  const ofTheRun = [
    ...problems.map(problemCase),
    ...(verdict === "inconclusive" ? [inconclusiveCase(report)] : []),
  ];
  if (ofTheRun.length > 0) suites.push({ name: "run", cases: ofTheRun });
  return suites.map(({ name, cases }) => ({ name: prefix + name, report, cases }));
}

function suiteElement({ name, report, cases }: Suite): Markup {
  const elements = cases.map(
    (test) =>
      markup`    <testcase classname="dagcheck.${name}" name="${test.name}" time="${seconds([test])}">${test.body}</testcase>\n`,
  );
  return markup`  <testsuite name="${name}" ${totals(cases)} skipped="${count(cases, "skipped")}" time="${seconds(cases)}">
    <properties>
${properties(report)}    </properties>
${elements}  </testsuite>\n`;
}

function properties(report: Report): Markup[] {
  const { verdict, implementation, seed, dagcheck, shard, requests, incomplete } = report;
  return Object.entries({
    verdict,
    implementation: implementation.name,
    version: implementation.version,
    seed: String(seed),
    dagcheck,
    shard: shard && `${shard.index}/${shard.count}`,
    limits: limitsText(report) || undefined,
    requests,
    incomplete,
    seenFailing: seenFailing(report).join(", ") || undefined,
  }).flatMap(([name, value]) =>
    value === undefined ? [] : markup`      <property name="${name}" value="${value}"/>\n`,
  );
}

function seconds(parts: { ms: number }[]): number {
  return parts.reduce((sum, { ms }) => sum + ms, 0) / 1000;
}

function count(cases: TestCase[], wanted: TestCase["outcome"]): number {
  return cases.filter(({ outcome }) => outcome === wanted).length;
}

function totals(cases: TestCase[]): Markup {
  return markup`tests="${cases.length}" failures="${count(cases, "failed")}" errors="${count(cases, "error")}"`;
}

/** `lead` is the requirement whose counterexample shows the same fault. */
function requirementCase(requirement: RequirementResult, lead: string | undefined): TestCase {
  const { id, sentence, status, cases, ms, counterexample } = requirement;
  const heading = `${sentence} (${specPage(requirement)})`;
  const summary = counterexample ? difference(counterexample) : remarks(requirement).join("; ") || status;
  const details = textLines([
    heading,
    ...(lead ? [`Probably the same fault as ${lead}.`] : []),
    ...(counterexample ? counterexampleLines(counterexample) : []),
  ]);
  const output = textLines([heading, `cases: ${cases}`, ...remarks(requirement)]);
  const body = {
    passed: markup`<system-out>${output}</system-out>`,
    failed: markup`<failure message="${summary}" type="${id}">${details}</failure><system-out>${output}</system-out>`,
    known: markup`<skipped message="known failure: ${summary}"/><system-out>${details}</system-out>`,
    unjudged: markup`<skipped message="unjudged: ${remarks(requirement).join("; ")}"/><system-out>${details}</system-out>`,
    skipped: markup`<skipped message="${summary}"/>`,
  }[status];
  return { name: id, outcome: status === "passed" || status === "failed" ? status : "skipped", ms, body };
}

function problemCase(problem: string, index: number): TestCase {
  const lines = problem.split("\n");
  const body = markup`<failure message="${lines[0]}" type="problem">${textLines(lines)}</failure>`;
  return { name: `problem ${index + 1}`, outcome: "failed", ms: 0, body };
}

function inconclusiveCase(report: Report): TestCase {
  const body = markup`<error message="${whatIsMissing(report).join(" ")}" type="inconclusive"/>`;
  return { name: "verdict", outcome: "error", ms: 0, body };
}
