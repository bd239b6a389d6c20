import { describe, expect, it } from "vitest";
import { withVerdict } from "../core/verdict.js";
import { badge } from "./badge.js";
import { SAMPLE } from "./fixtures/sample-report.js";
import { html } from "./html.js";
import { junit } from "./junit.js";
import { markdown } from "./markdown.js";
import { Terminal } from "./terminal.js";

const [passed, skipped, , failed] = SAMPLE.requirements;
const clean = (change) =>
  withVerdict({ ...SAMPLE, shard: undefined, problems: [], requirements: [passed], ...change });
const failedWith = (more) => ({
  requirements: [{ ...failed, counterexample: { ...failed.counterexample, ...more } }],
});

function terminal(report) {
  let text = "";
  new Terminal({ write: (part) => (text += part) }).verdict(report);
  return text;
}

const unjudged = { ...skipped, status: "unjudged", note: "still needs a chain" };
const SEEN_FAILING = { requirements: [{ ...passed, seenFailing: ["order.other"] }] };
const INCONCLUSIVE = [
  ["No requirement was judged", { requirements: [skipped] }],
  ["interrupted", { incomplete: "interrupted" }],
  ["still needs a chain", { requirements: [passed, unjudged] }],
  ["--budget 90", { requirements: [unjudged], budgetNeeded: 90 }],
  ["looks like a hang", { doubts: ["It looks like a hang."] }],
];

describe.each(Object.entries({ terminal, markdown, html, junit: (report) => junit([report]) }))(
  "%s",
  (_, format) => {
    it.each([
      ...INCONCLUSIVE,
      ["budget", { incomplete: "budget" }],
      ["order.other", SEEN_FAILING],
      ["my own log", failedWith({ stderr: "my own log" })],
      ["workers 8, nodes 50, avoid cycles", { limits: { workers: 8, nodes: 50, avoid: ["cycles"] } }],
      ["987", { requests: 987 }],
      ["flaky", failedWith({ flaky: true })],
      ["not fully shrunk", failedWith({ shrinkingCutShort: true })],
    ])("says %s exactly when the report does", (words, change) => {
      expect(format(clean(change))).toContain(words);
      expect(format(clean())).not.toContain(words);
    });
  },
);

it.each(INCONCLUSIVE)("every format calls the run inconclusive: %s", (_, change) => {
  const report = clean(change);
  for (const text of [terminal(report), markdown(report), html(report), badge(report)])
    expect(text).toMatch(/(\? |` |: )inconclusive/);
  expect(junit([report])).toContain('failures="0" errors="1"');
});

it("the badge is green only for a pass in which nothing was seen to fail", () => {
  const colour = (change) => /<rect x="[\d.]+"[^>]*fill="([^"]+)"/.exec(badge(clean(change)))[1];
  const changes = [{}, SEEN_FAILING, failedWith({}), { incomplete: "interrupted" }];
  expect(new Set(changes.map(colour)).size).toBe(4);
});

it("the summary counts only the profiles that are claimed", () => {
  const unclaimed = { ...skipped, id: "plan.refs", profile: "plan" };
  expect(terminal(clean({ requirements: [passed, skipped, unclaimed] }))).toContain(
    "1 passed, 0 failed, 1 skipped",
  );
});
