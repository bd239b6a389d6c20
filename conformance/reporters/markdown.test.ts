import { marked } from "marked";
import { expect, it } from "vitest";
import { withVerdict } from "../core/verdict.js";
import { HOSTILE_SAMPLE, SAMPLE } from "./fixtures/sample-report.js";
import { markdown } from "./markdown.js";

const rendered = (report) => marked.parse(markdown(report), { gfm: true });

it("it gives the verdict, the problems, each failure and then every requirement", () => {
  const page = rendered(SAMPLE);
  expect(page.match(/(?<=<h[23]>).*(?=<\/h)/g)).toEqual([
    "✗ dagcheck: <code>sample 1.2</code> failed",
    "✗ Problems with the run",
    "✗ <code>tracker.cascades</code>",
    "✗ <code>graph.eager</code>",
    "! <code>order.refuses</code> (known)",
  ]);
  expect(page.match(/<tr>/g)).toHaveLength(6);
  for (const text of [
    "1 passed, 2 failed, 1 known, 1 skipped",
    "seed 7",
    "shard 1/2",
    "A rule about <code>depends_on</code>. (spec/tracker.md)",
    "task 3: expected FAILED, got BLOCKED",
    "12 shapes; exhausted: all graphs of up to 3 nodes",
    "stable is not claimed",
    "hint: The adapter ended",
    "| KeyError",
  ]) {
    expect(page).toContain(text);
  }
});

it("a problem alone fails the run, and a known failure does not", () => {
  const requirements = SAMPLE.requirements.filter(({ status }) => status !== "failed");
  expect(markdown(withVerdict({ ...SAMPLE, requirements }))).toMatch(/^## ✗ .* failed\n/);
  expect(markdown(withVerdict({ ...SAMPLE, requirements, problems: [] }))).toMatch(
    /^## ✓ .* passed with known failures\n/,
  );
});

it("hostile text in every field adds no element but code, and no control character", () => {
  const tags = (report) => rendered(report).match(/<(?!\/?code)[^>]*>/g);
  expect(tags(HOSTILE_SAMPLE)).toEqual(tags(SAMPLE));
  expect(markdown(HOSTILE_SAMPLE).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cs}\u202e]/u);
});
