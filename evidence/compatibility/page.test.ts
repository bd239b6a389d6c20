import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { disagreements, findingsOf, probeChanges } from "./disagreements.js";
import { LIBRARIES } from "./libraries.js";
import { page } from "./page.js";
import { recorded } from "./record.js";
import { reproduce, sourceOf } from "./reproduce.js";
import { ROOT } from "./root.js";
import { SUBJECTS } from "./subjects.js";

const RECORDED = await recorded(SUBJECTS);

test("docs/compatibility.md is what the recorded reports and the findings give", () => {
  expect(readFileSync(join(ROOT, "docs/compatibility.md"), "utf8")).toBe(page(RECORDED));
});

test("every recorded failure has a finding, and every finding a failure", () => {
  expect(disagreements(RECORDED)).toEqual([]);
});

test("every system has a verdict", () => {
  expect(RECORDED.filter(({ report }) => report.verdict !== "inconclusive")).toHaveLength(SUBJECTS.length);
});

test("the probe differs from an adapter only in the ways that the page explains", () => {
  for (const one of RECORDED)
    for (const change of probeChanges(one) ?? []) {
      if (change.startsWith("+avoid")) expect(one.findings).not.toEqual([]);
      if (change.startsWith("-"))
        expect([change, one.command]).toEqual(["-avoid odd-ids", expect.arrayContaining(["bridge"])]);
    }
});

test.each(RECORDED)("the report of $id names no folder of a machine", ({ report }) => {
  expect(JSON.stringify(report)).not.toMatch(/(?<![\w.~])\/[\w.-]+\/[\w.-]+\//);
});

test("no reproduction uses dagcheck", () => {
  for (const finding of findingsOf(SUBJECTS)) expect(sourceOf(finding)).not.toMatch(/dagcheck|from "\./);
});

test("a failure that no finding explains is a disagreement, and so is a finding with no failure", () => {
  const [toposort, graphology] = ["toposort", "graphology-dag"].map((id) =>
    RECORDED.find((one) => one.id === id),
  );
  expect(disagreements([{ ...toposort, findings: graphology.findings }])).toEqual([
    "toposort fails order.scale, which no finding explains",
    `no failure shows that ${graphology.findings[0].title}`,
  ]);
});

const libraryFindings = new Map(
  LIBRARIES.flatMap((library) => library.findings.map((finding) => [finding, library])),
);

test.each([...libraryFindings])("$title, on the library alone", (finding, library) => {
  expect(reproduce(finding, library)).toEqual(finding.prints);
});
