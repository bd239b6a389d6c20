import type { RequirementResult } from "../core/report.js";
import { essentialsOf, profileOf, type Requirement, type Terms, unclaimed } from "../core/requirement.js";
import { type LimitName, limitInWords } from "../protocol/limits.js";
import { type Again, counterexampleOf } from "./counterexample.js";
import type { Finding } from "./finding.js";
import type { ProfileCheck } from "./profile-check.js";
import type { Selection } from "./select.js";

type Status = RequirementResult["status"];
const MOST_NAMED = 3;

export function plainRow(requirement: Requirement, status: Status, note?: string): RequirementResult {
  const { id, sentence, harm } = requirement;
  return { id, profile: profileOf(requirement), sentence, status, harm, cases: 0, ms: 0, note };
}

/** The row of a requirement that has a finding, if it has one. Of several, it shows the gravest and then the plainest. */
export function findingRow(
  check: ProfileCheck,
  requirement: Requirement,
  again: Again,
): RequirementResult | undefined {
  const rank = ({ confirmed, known, rate, sameFaultAs, shrunk }: Finding): number =>
    [confirmed && !known, !confirmed, !rate, !sameFaultAs, shrunk].reduce(
      (bits, bit) => 2 * bits + Number(bit),
      0,
    );
  const [finding] = check.findings.all
    .filter((each) => each.requirement === requirement)
    .sort((a, b) => rank(b) - rank(a));
  if (!finding) return undefined;
  const row = finding.confirmed
    ? plainRow(requirement, finding.known ? "known" : "failed")
    : plainRow(requirement, "unjudged", "a time-out that came only once");
  return { ...row, ...countsOf(check, requirement), counterexample: counterexampleOf(finding, again) };
}

/** The row of a chosen requirement. It passes only on the evidence of cases in which nothing went wrong. */
export function rowOf(
  check: ProfileCheck,
  requirement: Requirement,
  { chosen }: Selection,
  again: Again,
): RequirementResult {
  const { evidence, findings, stream, terms } = check;
  const shown = findingRow(check, requirement, again);
  if (shown) return shown;
  const account = evidence.accounts.get(requirement);
  if (!account) return plainRow(requirement, "skipped", whyNotInForce(requirement, terms));

  const unchosen = findings.all.filter((each) => each.confirmed && !chosen.has(each.requirement));
  const seenFailing = idsOf(unchosen.filter(({ foundBy }) => foundBy === requirement));
  const row = (status: Status, note?: string): RequirementResult => ({
    ...plainRow(requirement, status, note || undefined),
    ...countsOf(check, requirement),
    seenFailing: seenFailing.length > 0 ? seenFailing : undefined,
  });
  const counted = ([situation, times]: [string, number]): string =>
    times > 1 ? `${evidence.timesMet(situation)} of ${times} ${situation}` : situation;

  const missing = evidence.missing(requirement);
  if (missing.length > 0) {
    const obstacles = missing.flatMap(([situation]) => evidence.obstacles.get(situation) ?? []);
    const blocked = !stream.inOpening && obstacles.length === missing.length;
    const inItsWay = `failure of ${idsOf(obstacles).slice(0, MOST_NAMED).join(" or ")} is in its way`;
    if (blocked && obstacles.every(({ known }) => known)) return row("skipped", `the known ${inItsWay}`);
    if (blocked) return row("unjudged", `the ${inItsWay}`);
    const more = missing.length > MOST_NAMED ? `; and ${missing.length - MOST_NAMED} more` : "";
    return row("unjudged", `still needs ${missing.slice(0, MOST_NAMED).map(counted).join("; ")}${more}`);
  }

  const { onlyIf } = requirement;
  if (onlyIf && evidence.timesMet(onlyIf.situation) === 0) return row("skipped", onlyIf.otherwise);
  const tallies = [...account.essentials].flatMap(([situation, times]) =>
    times > 1 ? `${evidence.timesMet(situation).toLocaleString("en")} ${situation}` : [],
  );
  const whole = check.ended && check.leftOut === 0 && findings.all.length === 0;
  return {
    ...row("passed", tallies.join(", ")),
    exhausted: whole ? stream.exhausted.get(requirement.id) : undefined,
  };
}

function idsOf(findings: Finding[]): string[] {
  return [...new Set(findings.map(({ requirement }) => requirement.id))];
}

function countsOf(
  { evidence }: ProfileCheck,
  requirement: Requirement,
): Pick<RequirementResult, "cases" | "ms"> {
  const { cases = 0, ms = 0 } = evidence.accounts.get(requirement) ?? {};
  return { cases, ms: Math.round(ms) };
}

/** Names the missing claim, or else the limits that leave the requirement no essential situation. */
function whyNotInForce(requirement: Requirement, { claims, limits }: Terms): string {
  const missing = unclaimed(requirement, claims).join(" and ");
  if (missing) return `${missing} not claimed`;
  const { avoid = [], ...bounds } = limits;
  const names = [...avoid, ...Object.keys(bounds)] as LimitName[];
  const culprits = names.filter((name) => {
    const others = { ...limits, [name]: undefined, avoid: avoid.filter((other) => other !== name) };
    return essentialsOf(requirement, { claims, limits: others }).size > 0;
  });
  const reasons = (culprits.length > 0 ? culprits : names).map((name) => limitInWords(limits, name));
  return reasons.join(" and ") || "its cases need a capability that is not claimed";
}
