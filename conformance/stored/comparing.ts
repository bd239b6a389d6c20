import type { TestCase } from "../core/case-kind.js";
import type { SavedCase } from "../runner/finding.js";
import type { Acceptance } from "../runner/findings.js";
import type { SuiteResult } from "../runner/run-suite.js";
import type { Baseline, KnownFailure } from "./baseline.js";
import { revive } from "./corpus.js";
import { digestOf, unpacked } from "./passed-cases.js";

/** Holds a run to a baseline: a failure is accepted if it is like a known one, and its case did not pass before. */
export class Comparing implements Acceptance {
  readonly known: SavedCase[];
  readonly cases = new Map<KnownFailure, SavedCase>();
  readonly #passed: ReadonlySet<string>;

  /** `again` gives the command that runs a known failure again. */
  constructor(
    private readonly baseline: Baseline,
    path: string,
    again: (id: string) => string,
  ) {
    for (const entry of baseline.known) {
      const { id, like: symptom, rate } = entry;
      if (entry.case)
        this.cases.set(entry, { ...revive(id, entry.case, path, again(id)), known: { symptom, rate } });
    }
    this.known = [...this.cases.values()];
    this.#passed = new Set(Object.values(baseline.passedCases ?? {}).flatMap(unpacked));
  }

  /** An entry from before version 3 does not say what its failure is like. */
  acceptsAll(id: string): boolean {
    return this.baseline.known.some((entry) => entry.id === id && !entry.like);
  }

  passedBefore(testCase: TestCase): boolean {
    return this.#passed.size > 0 && this.#passed.has(digestOf(testCase));
  }

  /** The known failures that a run no longer shows. */
  gone({ report, outcomes }: SuiteResult): KnownFailure[] {
    return this.baseline.known.filter((entry) => {
      const saved = this.cases.get(entry);
      const passed = report.requirements.some(({ id, status }) => id === entry.id && status === "passed");
      return saved && entry.like && !entry.flaky ? outcomes.has(saved) && !outcomes.get(saved) : passed;
    });
  }
}
