import { quote } from "../../text/excerpt.js";
import { UsageError } from "../../text/usage-error.js";

/** The capabilities that an implementation claims for one profile. */
export type Claims<Capability extends string = string> = ReadonlySet<Capability>;

/** With `shared`, this many processes may hold one folder. */
export const MOST_PROCESSES = 4;

/** What may be claimed for a profile. */
export interface ClaimRules<Capability extends string = string> {
  name: string;
  capabilities: readonly Capability[];
  /** Claiming the first claims the second too. */
  implies?: readonly (readonly [Capability, Capability])[];
  /** The first may be claimed only with the second. */
  needs?: readonly (readonly [Capability, Capability])[];
  /** At most one of the two may be claimed. */
  excludes?: readonly (readonly [Capability, Capability])[];
}

/** The claims of a `hello`, by profile. Claims that make no sense are a usage error. */
export function claimsOf(
  claimed: Record<string, readonly string[] | null>,
  profiles: readonly ClaimRules[],
): Map<string, Claims> {
  const names = profiles.map(({ name }) => name).join(", ");
  const claims = new Map<string, Claims>();
  for (const [name, listed] of Object.entries(claimed)) {
    if (listed === null) continue;
    const profile = profiles.find((known) => known.name === name);
    if (!profile) throw badClaim(`the unknown profile ${quote(name)}; the profiles are ${names}`);
    const implied = profile.implies?.filter(([first]) => listed.includes(first)).map(([, second]) => second);
    const capabilities = new Set([...listed, ...(implied ?? [])]);
    const flaw = flawIn(capabilities, profile);
    if (flaw) throw badClaim(flaw);
    claims.set(name, capabilities);
  }
  if (claims.size === 0)
    throw badClaim(`no profile; give a list of capabilities, even [], for one of ${names}`);
  return claims;
}

/** Why these capabilities cannot be claimed together, if they cannot. */
export function flawIn(
  claims: Claims,
  { name, capabilities, needs, excludes }: ClaimRules,
): string | undefined {
  const unknown = [...claims].find((claim) => !capabilities.includes(claim));
  if (unknown !== undefined)
    return `the unknown capability ${quote(unknown)}; those of ${name} are ${capabilities.join(", ")}`;
  const clash = excludes?.find((pair) => pair.every((claim) => claims.has(claim)));
  if (clash) return `both ${clash[0]} and ${clash[1]}, which exclude each other`;
  const unmet = needs?.find(([claim, needed]) => claims.has(claim) && !claims.has(needed));
  return unmet && `${unmet[0]} without ${unmet[1]}, which it needs`;
}

export function badClaim(what: string): UsageError {
  return new UsageError(`the adapter's hello claims ${what}`);
}
