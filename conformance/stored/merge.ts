import { quote } from "../../text/excerpt.js";
import { UsageError } from "../../text/usage-error.js";
import { sameJson } from "../core/compare.js";
import type { Report, RequirementResult, SavedReport } from "../core/report.js";
import { withVerdict } from "../core/verdict.js";
import { REQUIREMENTS } from "../profiles/index.js";

/** The report that one unsharded run would have given. */
export function merge(shards: SavedReport[]): Report {
  expectOneRun(shards[0] as SavedReport, shards);
  const reports = shards.map(({ report }) => report);
  const rows = reports.flatMap(({ requirements }) => requirements);
  const ids = [...new Set(rows.map(({ id }) => id))].sort((a, b) => position(a) - position(b));
  const total = (field: "cases" | "requests"): number | undefined =>
    reports.every((report) => report[field] !== undefined)
      ? sum(reports.map((report) => report[field] ?? 0))
      : undefined;
  const doubts = [...new Set(reports.flatMap(({ doubts = [] }) => doubts))];
  const merged = withVerdict({
    ...(reports[0] as Report),
    shard: undefined,
    cases: total("cases"),
    requests: total("requests"),
    incomplete: (["interrupted", "budget"] as const).find((why) =>
      reports.some(({ incomplete }) => incomplete === why),
    ),
    requirements: ids.map((id) => combined(rows.filter((row) => row.id === id))),
    problems: [...new Set(reports.flatMap(({ problems }) => problems))].sort(),
    doubts: doubts.length > 0 ? doubts : undefined,
    ms: sum(reports.map(({ ms }) => ms)),
  });
  const needed = Math.max(...reports.map(({ budgetNeeded = 0 }) => budgetNeeded));
  return { ...merged, budgetNeeded: (merged.verdict === "inconclusive" && needed) || undefined };
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

function position(id: string): number {
  const found = REQUIREMENTS.findIndex((requirement) => requirement.id === id);
  return found < 0 ? REQUIREMENTS.length : found;
}

/** A requirement that one shard has judged is judged, unless another has a failure or a lone time-out to show. */
const PRECEDENCE = ["failed", "lone time-out", "known", "passed", "unjudged", "skipped"];

function combined(rows: RequirementResult[]): RequirementResult {
  const rank = ({ status, counterexample }: RequirementResult): number =>
    PRECEDENCE.indexOf(status === "unjudged" && counterexample ? "lone time-out" : status);
  const size = ({ counterexample }: RequirementResult): number => counterexample?.size ?? 0;
  const [worst] = rows.toSorted((a, b) => rank(a) - rank(b) || size(a) - size(b)) as [RequirementResult];
  const seenFailing = [...new Set(rows.flatMap((row) => row.seenFailing ?? []))];
  return {
    ...worst,
    exhausted: rows.every(({ exhausted }) => exhausted) ? worst.exhausted : undefined,
    cases: sum(rows.map(({ cases }) => cases)),
    ms: sum(rows.map(({ ms }) => ms)),
    seenFailing: seenFailing.length > 0 ? seenFailing : undefined,
  };
}

function expectOneRun(first: SavedReport, shards: SavedReport[]): void {
  const seen = new Map<number, string>();
  for (const { path, report } of shards) {
    if (!report.shard) throw new UsageError(`${path} is not a shard: it was written without --shard`);
    const facts = ({
      dagcheck,
      seed,
      implementation,
      limits,
      settings,
      shard,
    }: Report): Record<string, unknown> => ({
      "dagcheck version": dagcheck,
      seed,
      implementation,
      limits,
      settings,
      "number of shards": shard?.count,
    });
    for (const [name, value] of Object.entries(facts(report))) {
      const other = facts(first.report)[name];
      if (sameJson(value, other)) continue;
      throw new UsageError(
        `${path} and ${first.path} differ in ${name}: ${quote(value)} against ${quote(other)}`,
      );
    }
    const { index, count } = report.shard;
    if (index < 1 || index > count) throw new UsageError(`${path} says that it is shard ${index}/${count}`);
    if (seen.has(index))
      throw new UsageError(`${path} and ${seen.get(index)} are both shard ${index}/${count}`);
    seen.set(index, path);
  }
  const count = first.report.shard?.count ?? 0;
  let missing = 1;
  while (seen.has(missing)) missing++;
  if (missing <= count)
    throw new UsageError(`shard ${missing}/${count} is missing: ${seen.size} of ${count} were given`);
}
