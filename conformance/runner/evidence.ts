import { essentialsOf, type Requirement, type Terms } from "../core/requirement.js";
import type { Finding } from "./finding.js";

interface Account {
  /** How often each of its essential situations must be met. */
  essentials: Map<string, number>;
  cases: number;
  ms: number;
}

/** What the cases in which nothing went wrong have shown of one profile's requirements. */
export class Evidence {
  readonly accounts = new Map<Requirement, Account>();
  /** For a situation, a failure that has kept a case from meeting it. */
  readonly obstacles = new Map<string, Finding>();
  readonly #met = new Map<string, number>();

  constructor(chosen: readonly Requirement[], terms: Terms) {
    for (const requirement of chosen) {
      const essentials = essentialsOf(requirement, terms);
      if (essentials.size > 0) this.accounts.set(requirement, { essentials, cases: 0, ms: 0 });
    }
  }

  timesMet(situation: string): number {
    return this.#met.get(situation) ?? 0;
  }

  add(situations: readonly string[], ms: number): void {
    for (const situation of situations) this.#met.set(situation, this.timesMet(situation) + 1);
    for (const requirement of this.bearingOf(situations)) {
      const account = this.accounts.get(requirement) as Account;
      account.cases++;
      account.ms += ms;
    }
  }

  obstruct(situations: readonly string[], failure: Finding): void {
    for (const situation of situations)
      if (!this.obstacles.has(situation)) this.obstacles.set(situation, failure);
  }

  /** The requirements in force that a case with these situations bears on. */
  bearingOf(situations: readonly string[]): Requirement[] {
    const present = new Set(situations);
    return [...this.accounts].flatMap(([requirement, { essentials }]) =>
      [...essentials.keys()].some((situation) => present.has(situation)) ? [requirement] : [],
    );
  }

  /** The essential situations of a requirement that have not been met often enough, with how often that is. */
  missing(requirement: Requirement): [situation: string, times: number][] {
    const essentials = this.accounts.get(requirement)?.essentials ?? [];
    return [...essentials].filter(([situation, times]) => this.timesMet(situation) < times);
  }
}
