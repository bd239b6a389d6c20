import { closeSync, openSync, readSync } from "node:fs";

const REPORT = /^\{\s*"report":\s*\d+,.*"dagcheck":/s;
const SVG = '^<svg xmlns="http://www.w3.org/2000/svg" ';

/** What each kind of output is called, and how it begins. A pattern must go on matching what every release wrote. */
export const OUTPUT_KINDS = {
  report: ["a JSON report", REPORT],
  merged: ["a merged report", new RegExp(`(?=${REPORT.source})(?!.*"shard":\\s*\\{)`, "s")],
  matrix: ["a comparison of reports", /^\{\s*"matrix":\s*\d+,\s*"reports":/],
  probe: ["a probe's proposal", /^\{\s*"probe":\s*\d+,\s*"profiles":/],
  junit: ["a JUnit report", /^<\?xml [^>]*>\s*<testsuites name="dagcheck: /],
  markdown: ["a Markdown report", /^## (\S+ dagcheck: `|dagcheck: \d+ of \d+ requirements)/],
  html: ["an HTML page", /^<!doctype html>.*content="default-src 'none';.*<title>dagcheck: /s],
  badge: ["a badge", new RegExp(`${SVG}[^>]*aria-label="dagcheck: `)],
  bench: ["a benchmark's results", /^\{\s*"bench":\s*\d+,.*"dagcheck":/s],
  chart: ["a chart", new RegExp(`${SVG}(class="chart"|role="img".*>Median time and quartiles)`, "s")],
  inspection: ["an inspection", /^\{\s*"inspect":\s*\d+,.*"valid":/s],
  drawing: ["a drawing", new RegExp(`${SVG}role="img".*</style>\\s*<rect class="backdrop"`, "s")],
} satisfies Record<string, [string, RegExp]>;
export type OutputKind = keyof typeof OUTPUT_KINDS;

const START_BYTES = 65_536;

export function holds(path: string, kind: OutputKind): boolean {
  const start = Buffer.alloc(START_BYTES);
  const file = openSync(path, "r");
  try {
    return OUTPUT_KINDS[kind][1].test(new TextDecoder().decode(start.subarray(0, readSync(file, start))));
  } finally {
    closeSync(file);
  }
}
