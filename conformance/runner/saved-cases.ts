// What the saved cases add to a report.
import type { RequirementResult } from "../core/report.js";
import { profileOf, type Requirement, unclaimed } from "../core/requirement.js";
import { limitInWords } from "../protocol/limits.js";
import type { SavedCase } from "./finding.js";
import { limitAgainst } from "./fitting.js";
import type { ProfileCheck, Run } from "./profile-check.js";
import { plainRow } from "./rows.js";

/** Why a saved case may not be sent to the adapter. `check` is that of its profile, if the profile is claimed. */
export function whyNotSent(
  { requirement, testCase }: SavedCase,
  check: ProfileCheck | undefined,
): string | undefined {
  if (!check) return `${profileOf({ id: requirement })} not claimed`;
  const { claims, limits } = check.terms;
  const missing = check.profile.requirements.flatMap((each) =>
    each.id === requirement ? unclaimed(each, claims) : [],
  );
  if (missing.length > 0) return `${missing.join(" and ")} not claimed`;
  if (!testCase.kind.sendable(testCase.data, claims)) return "it needs a capability that is not claimed";
  const limit = limitAgainst(testCase, limits);
  return limit && limitInWords(limits, limit);
}

/** In a replay, a requirement that no case broke is judged by its own saved cases alone. */
export function replayRow(requirement: Requirement, { saved, outcomes }: Run): RequirementResult | undefined {
  const own = saved.filter((each) => each.requirement === requirement.id);
  if (own.length === 0) return undefined;
  const cases = own.filter((each) => outcomes.has(each) && !outcomes.get(each)).length;
  const obstacles = own.flatMap((each) => outcomes.get(each) ?? []);
  const [obstacle] = obstacles;
  if (cases === own.length) return { ...plainRow(requirement, "passed"), cases };
  if (!obstacle) return { ...plainRow(requirement, "unjudged", "a saved case was not run"), cases };
  const status = obstacles.every(({ known }) => known) ? "skipped" : "unjudged";
  return {
    ...plainRow(requirement, status, `the failure of ${obstacle.requirement.id} is in its way`),
    cases,
  };
}
