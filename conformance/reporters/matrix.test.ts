import { marked } from "marked";
import { expect, it } from "vitest";
import { HOSTILE_SAMPLE, SAMPLE } from "./fixtures/sample-report.js";
import { matrixOf, OUTCOMES } from "./matrix.js";
import { matrixMarkdown } from "./matrix-markdown.js";

/** Each result is a status, or the reason for a skip. */
function saved(name, results) {
  const requirements = Object.entries(results).map(([id, result]) => ({
    id,
    profile: id.split(".")[0],
    ...(result in OUTCOMES ? { status: result } : { status: "skipped", note: result }),
  }));
  const profiles = Object.fromEntries(requirements.map(({ profile }) => [profile, []]));
  return {
    path: `${name}.json`,
    report: { ...SAMPLE, implementation: { name, version: "1", profiles }, requirements },
  };
}

const marks = (...reports) =>
  matrixOf(reports).sections.map(({ tables }) =>
    tables.flatMap(({ rows }) =>
      rows.map(({ id, cells }) => `${id} ${cells.map(({ outcome }) => OUTCOMES[outcome].mark).join("")}`),
    ),
  );

it("counts only a pass against a failure as a difference, and puts shared failures next", () => {
  const a = {
    "p.same": "passed",
    "p.claim": "passed",
    "p.cut": "passed",
    "p.both": "known",
    "q.new": "passed",
  };
  const b = {
    "p.same": "passed",
    "p.claim": "x not claimed",
    "p.cut": "unjudged",
    "p.both": "failed",
    "q.new": "failed",
  };
  expect(marks(saved("a", a), saved("b", b))).toEqual([
    ["q.new ✓✗"],
    ["p.both !✗", "p.same ✓✓", "p.claim ✓–", "p.cut ✓?"],
  ]);
});

it("compares only those that have a profile, and other versions of them", () => {
  const dropped = saved("a", { "q.one": "passed" });
  expect(marks(saved("a", { "p.one": "passed" }), saved("b", { "r.one": "passed" }), dropped)).toEqual([
    ["p.one ✓–", "r.one ✓", "q.one –✓"],
  ]);
});

it("leads with each implementation's verdict, totals and failures", () => {
  const [, first] = matrixMarkdown(matrixOf(["a", "b"].map((path) => ({ path, report: SAMPLE })))).split(
    "\n\n",
  );
  expect(first).toMatch(/\(a\)` \| ✗ failed \| 1 \| 2 \| 1 \| 0 \| 1 \| \[`tracker.cascades`\]/);
});

it("in Markdown, hostile text adds no element but code", () => {
  const tags = (report) =>
    marked
      .parse(matrixMarkdown(matrixOf(["a", "b"].map((path) => ({ path, report })))))
      .match(/<(?!\/?code)[^>]*>/g);
  expect(tags(HOSTILE_SAMPLE)).toEqual(tags(SAMPLE));
});
