import { makeBadge } from "badge-maker";
import type { Report } from "../core/report.js";
import { countOf, limitsText, seenFailing } from "./summary.js";

/** An SVG for a README. Only a pass with no known or unchosen failure is green. */
export function badge(report: Report): string {
  const { verdict, settings, shard, incomplete } = report;
  const [failed, known, seen] = [
    countOf(report, "failed"),
    countOf(report, "known"),
    seenFailing(report).length,
  ];
  const parts = [
    verdict === "passed" ? `${countOf(report, "passed")} passed` : failed > 0 ? `${failed} failed` : verdict,
    known > 0 && `${known} known to fail`,
    seen > 0 && `${seen} seen to fail`,
    incomplete && verdict === "passed" && "within a budget",
    (shard || settings.only.length > 0 || settings.skip?.length) && "part of the suite",
    limitsText(report) && "with limits",
  ];
  const colours = {
    passed: known + seen > 0 ? "yellow" : "brightgreen",
    failed: "red",
    inconclusive: "lightgrey",
  };
  return `${makeBadge({ label: "dagcheck", message: parts.filter(Boolean).join(", "), color: colours[verdict] })}\n`;
}
