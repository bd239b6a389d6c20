import { closest } from "fastest-levenshtein";
import { quote } from "../../text/excerpt.js";
import { UsageError } from "../../text/usage-error.js";
import { profileOf, type Requirement } from "../core/requirement.js";

export interface Filters {
  /** Requirement ids, profiles, `profile:capability`, or ids with `*`. Everything by default. */
  only?: readonly string[];
  /** What to leave out, written in the same way. */
  skip?: readonly string[];
}

export interface Selection {
  /** What the filters leave. */
  chosen: ReadonlySet<Requirement>;
  /** What `skip` names. These never fail the run. */
  skipped: ReadonlySet<Requirement>;
}

export function select(requirements: readonly Requirement[], { only = [], skip = [] }: Filters): Selection {
  const skipped = new Set(matching(requirements, skip, "--skip"));
  const wanted = only.length > 0 ? matching(requirements, only, "--only") : requirements;
  const chosen = wanted.filter((requirement) => !skipped.has(requirement));
  return { chosen: new Set(chosen), skipped };
}

function matching(
  requirements: readonly Requirement[],
  filters: readonly string[],
  flag: string,
): Requirement[] {
  for (const filter of filters) {
    if (requirements.some((requirement) => matches(filter, requirement))) continue;
    const likely = closest(
      filter,
      requirements.map(({ id }) => id),
    );
    throw new UsageError(`${flag} ${quote(filter)} matches no requirement; did you mean ${likely}?`);
  }
  return requirements.filter((requirement) => filters.some((filter) => matches(filter, requirement)));
}

function matches(filter: string, requirement: Requirement): boolean {
  const { id, needs = [] } = requirement;
  const profile = profileOf(requirement);
  if (filter === profile || needs.some((capability) => filter === `${profile}:${capability}`)) return true;
  return (
    /^[\w.*-]+$/.test(filter) &&
    new RegExp(`^${filter.replaceAll(".", "\\.").replace(/\*+/g, ".*")}$`).test(id)
  );
}
