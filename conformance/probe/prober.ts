import type { Mismatch, TestCase } from "../core/case-kind.js";
import type { AdapterPool } from "../protocol/adapter-pool.js";
import type { ClaimRules } from "../protocol/claims.js";
import type { Limits } from "../protocol/limits.js";
import { CaseRunner, type Trial } from "../runner/case-runner.js";
import { maySend } from "../runner/fitting.js";

export const MOST_RUNS = 30;
/** Once a profile has answered, a silence is taken for a hang if it is unusual and this many times `--settle`. */
const SETTLES_IN_A_HANG = 10;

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
};

export class OutOfRuns extends Error {}

export function inWords(given: string, { subject, expected, actual }: Mismatch): string {
  return `given ${given}: ${subject}: expected ${expected}, got ${actual}`;
}

/** Runs single cases under trial claims, and keeps the claims and limits that have been found so far. */
export class Prober {
  runs = 0;
  readonly #runners = new Map<string, CaseRunner>();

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
    const earlier = this.#runners.get(testCase.kind.name);
    const runner = earlier ?? new CaseRunner(terms, SETTLES_IN_A_HANG * this.pool.settle);
    this.#runners.set(testCase.kind.name, runner);
    runner.terms = terms;
    return runner.run(this.pool, testCase, { brief: earlier !== undefined });
  }

  /** Reports a mismatch that the case was not looking for. */
  fault(profile: string, given: string, mismatch: Mismatch): void {
    this.report({
      conclusion: `${profile}: a fault`,
      saw: inWords(given, mismatch),
      warning: WARNINGS.fault,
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
