import type { Claims } from "../protocol/claims.js";
import type { Limits } from "../protocol/limits.js";

/** What the adapter's `hello` said of one profile. */
export interface Terms {
  claims: Claims;
  limits: Limits;
}

/** What a breach does, worst first: it loses or corrupts work, it hangs, or it mishandles odd input. */
export const HARMS = ["work", "hang", "input"] as const;
export type Harm = (typeof HARMS)[number];

/** A situation, or one in the plural with how often it must be met, as in `["kills", 6]`. `false` stands for none. */
export type Essential = string | readonly [situation: string, times: number] | false;

export interface Requirement {
  /** The profile's name, a dot, and a name that never changes. */
  id: `${string}.${string}`;
  sentence: string;
  /** The capabilities that bring it into force. */
  needs?: readonly string[];
  harm: Harm;
  /**
   * The situations that between them try every clause of the sentence. It passes only once all have been met, so
   * every lawful implementation must be able to meet them. Where the limits leave none, it is skipped.
   */
  essential: readonly Essential[] | ((terms: Terms) => readonly Essential[]);
  /** For a rule about something that an implementation need never do. If that never happens, the rule is skipped. */
  onlyIf?: { situation: string; otherwise: string };
  /** The aspects of the mismatches that break it, and the features that it answers for. See `runner/blame.ts`. */
  owns: readonly string[];
  /** Features that do not take the blame from it when a mismatch is one that it owns. */
  despite?: readonly string[];
}

/** How often each of a requirement's essential situations must be met. */
export function essentialsOf({ essential }: Requirement, terms: Terms): Map<string, number> {
  const listed = typeof essential === "function" ? essential(terms) : essential;
  return new Map(
    listed.filter((each) => each !== false).map((each) => (typeof each === "string" ? [each, 1] : each)),
  );
}

export function unclaimed({ needs = [] }: Requirement, claims: Claims): string[] {
  return needs.filter((capability) => !claims.has(capability));
}

export function profileOf({ id }: { id: string }): string {
  return id.slice(0, id.indexOf("."));
}
