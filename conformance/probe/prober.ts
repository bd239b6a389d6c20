import { excerpt } from "../../text/excerpt.js";
import type { Mismatch, TestCase } from "../core/case-kind.js";
import type { AdapterPool } from "../protocol/adapter-pool.js";
import type { ClaimRules } from "../protocol/claims.js";
import type { Limits } from "../protocol/limits.js";
import { CaseRunner, type Trial } from "../runner/case-runner.js";
import { maySend } from "../runner/fitting.js";

export const MOST_RUNS = 30;
/** Of what an adapter said, a line holds this many characters. */
const QUOTED_LENGTH = 120;

export interface Finding {
  /** What follows from it, such as `graph: eager` or `avoid cycles`. */
  conclusion: string;
  saw: string;
  /** Set if what was seen may be a fault. */
  warning?: string;
}

export const WARNINGS = {
  input: "This is a fault, unless the system's docs rule such input out.",
  claim: "It claims this now, so this is a fault if the system's docs promise it.",
  fault: "This is a fault that no claim or limit explains. dagcheck check will show it.",
  hang: "If it is only slow, raise --timeout. Otherwise this is a fault that no claim or limit explains.",
};

export class OutOfRuns extends Error {}

export function inWords(given: string, { subject, expected, actual }: Mismatch): string {
  return `given ${given}: ${subject}: expected ${expected}, got ${excerpt(actual, QUOTED_LENGTH)}`;
}

/** Runs single cases under trial claims, and keeps the claims and limits that have been found so far. */
export class Prober {
  runs = 0;

  constructor(
    private readonly pool: AdapterPool,
    readonly claims: Map<string, Set<string>>,
    readonly limits: Limits,
    readonly report: (finding: Finding) => void,
  ) {}

  /** Gives nothing for a case that the limits rule out. `runs` is how many runs the case can take. */
  async run(testCase: TestCase, claims: Iterable<string> = [], runs = 1): Promise<Trial | undefined> {
    const terms = { claims: new Set(claims), limits: this.limits };
    if (!maySend(testCase, terms)) return undefined;
    if (this.runs + runs > MOST_RUNS) throw new OutOfRuns();
    this.runs += runs;
    return new CaseRunner(terms).run(this.pool, testCase);
  }

  /** Reports a mismatch that the case was not looking for. */
  fault(profile: string, given: string, mismatch: Mismatch): void {
    this.report({
      conclusion: `${profile}: a fault`,
      saw: inWords(given, mismatch),
      warning: mismatch.aspect === "hang" ? WARNINGS.hang : WARNINGS.fault,
    });
  }

  /** Makes a claim or takes it back, together with the claims that cannot then stand. */
  decide(rules: ClaimRules, claim: string, holds: boolean, saw: string, warning?: string): void {
    const claims = this.claims.get(rules.name) as Set<string>;
    const retracted = !holds && claims.has(claim) ? WARNINGS.claim : undefined;
    this.report({
      conclusion: `${rules.name}: ${holds ? "" : "not "}${claim}`,
      saw,
      warning: warning ?? retracted,
    });
    claims[holds ? "add" : "delete"](claim);
    const lost = holds
      ? rules.excludes?.filter((pair) => pair.includes(claim)).map((pair) => pair[1 - pair.indexOf(claim)])
      : [...(rules.needs ?? []), ...(rules.implies ?? [])].map(
          ([first, second]) => second === claim && first,
        );
    for (const other of lost ?? [])
      if (other && claims.has(other))
        this.decide(rules, other, false, `it ${holds ? "excludes" : "needs"} ${claim}`);
  }
}
