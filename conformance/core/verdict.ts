import type { Report } from "./report.js";

export const EXIT_CODES = { passed: 0, failed: 1, inconclusive: 2 } as const;

/** The report with the verdict that its rows and remarks add up to. Every format and entry point shows this one. */
export function withVerdict(report: Omit<Report, "report" | "verdict">): Report {
  const { requirements, problems, doubts = [], incomplete } = report;
  const has = (status: string): boolean => requirements.some((row) => row.status === status);
  const judgedAll = !has("unjudged") && (has("passed") || has("known"));
  const sure = judgedAll && doubts.length === 0 && incomplete !== "interrupted";
  const verdict = has("failed") || problems.length > 0 ? "failed" : sure ? "passed" : "inconclusive";
  // The version and the verdict lead the file, and replace any that the report had.
  return Object.assign({ report: 2 as const, verdict }, report, { report: 2, verdict } as const);
}
