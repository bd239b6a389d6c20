import { excerpt } from "../../text/excerpt.js";
import { counted } from "../../text/wording.js";
import type { Report, RequirementResult } from "../core/report.js";

const MOST_NAMED = 3;

export const VERDICT_MARKS = { passed: "✓", failed: "✗", inconclusive: "?" } as const;

/** The verdict, and for a pass what it leaves out. */
export function verdictWords(report: Report): string {
  if (report.verdict !== "passed") return report.verdict;
  if (seenFailing(report).length > 0) return "passed what was chosen";
  if (countOf(report, "known") > 0) return "passed with known failures";
  return report.incomplete ? "passed within its budget" : "passed";
}

export function countOf({ requirements }: Report, status: RequirementResult["status"]): number {
  return requirements.filter((row) => row.status === status).length;
}

/** The requirements that were seen to fail, and have no failed row to say so. */
export function seenFailing({ requirements }: Report): string[] {
  const seen = new Set(requirements.flatMap((row) => row.seenFailing ?? []));
  for (const { id, counterexample } of requirements) if (counterexample) seen.delete(id);
  return [...seen];
}

/** The counts for the claimed profiles, and whatever keeps them from being the whole story. */
export function summaryOf(report: Report): string {
  const { problems, incomplete } = report;
  const counts = (["passed", "failed", "known", "unjudged", "skipped"] as const).flatMap((status) => {
    const count = countOf(claimedPart(report), status);
    return count > 0 || status === "passed" || status === "failed" ? `${count} ${status}` : [];
  });
  const seen = seenFailing(report);
  return [
    counts.join(", "),
    problems.length > 0 && `${counted(problems.length, "problem")} with the run`,
    seen.length > 0 && `not chosen, but seen to fail: ${seen.join(", ")}`,
    incomplete === "budget" && "the budget left cases out",
    incomplete === "interrupted" && "the run was interrupted",
  ]
    .filter(Boolean)
    .join("; ");
}

/** Why a run is inconclusive, and what would settle it. */
export function whatIsMissing(report: Report): string[] {
  const { verdict, requirements, doubts = [], incomplete, budgetNeeded } = report;
  if (verdict !== "inconclusive") return [];
  const unjudged = requirements.filter(({ status }) => status === "unjudged");
  const more = unjudged.length - MOST_NAMED;
  const reasons = excerpt([...new Set(requirements.flatMap(({ note }) => note ?? []))].join("; "));
  return [
    incomplete === "interrupted" && "The run was interrupted.",
    ...unjudged.slice(0, MOST_NAMED).map(({ id, note }) => `Not judged: ${id} (${note}).`),
    more > 0 && `Not judged: ${counted(more, "more requirement")}.`,
    requirements.every(({ status }) => status === "skipped") &&
      `No requirement was judged: ${reasons || "none was chosen"}.`,
    ...doubts,
    requirements.some(({ status, counterexample }) => status === "unjudged" && counterexample) &&
      "A time-out that comes only once may be a busy machine. Run again, or raise --timeout.",
    budgetNeeded !== undefined && `A verdict needs about --budget ${budgetNeeded}.`,
  ].filter((sentence) => sentence !== false);
}

/** What it takes to weigh the run, or to repeat it. */
export function runFacts(report: Report): string[] {
  const { requirements, requests, seed, settings, shard, ms, dagcheck } = report;
  const { cases = requirements.reduce((sum, row) => sum + row.cases, 0) } = report;
  return [
    counted(cases, "case"),
    requests !== undefined && counted(requests, "request"),
    `${(ms / 1000).toFixed(1)} s`,
    `seed ${seed}`,
    settings.thorough && "thorough",
    settings.budget !== undefined && `budget ${settings.budget} s`,
    settings.only.length > 0 && `only ${excerpt(settings.only.join(" "), 120)}`,
    !!settings.skip?.length && `skip ${settings.skip.join(" ")}`,
    settings.graph !== undefined && "with a graph file",
    shard !== undefined && `shard ${shard.index}/${shard.count}`,
    `dagcheck ${dagcheck}`,
  ].filter((fact) => fact !== false);
}

/** The declared limits, as in `workers 8, avoid cycles`. Empty if there are none. */
export function limitsText({ limits: { workers, nodes, avoid = [] } = {} }: Report): string {
  return [workers && `workers ${workers}`, nodes && `nodes ${nodes}`, ...avoid.map((name) => `avoid ${name}`)]
    .filter(Boolean)
    .join(", ");
}

export function nameOf({ implementation: { name, version } }: Report): string {
  return `${name} ${version}`.trim();
}

/** The report without the rows that are skipped because their whole profile is not claimed. */
export function claimedPart(report: Report): Report {
  const { requirements, implementation } = report;
  const claimed = ({ profile, status }: RequirementResult): boolean =>
    status !== "skipped" || Object.hasOwn(implementation.profiles, profile);
  return { ...report, requirements: requirements.filter(claimed) };
}
