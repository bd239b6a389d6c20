import type { TestCase } from "../core/case-kind.js";
import { sameJson } from "../core/compare.js";
import { profileOf } from "../core/requirement.js";
import { PROFILES } from "../profiles/index.js";
import type { Json } from "../protocol/messages.js";
import { type Finding, type SavedCase, symptomOf } from "../runner/finding.js";
import type { Acceptance } from "../runner/findings.js";
import type { SuiteResult } from "../runner/run-suite.js";
import type { Baseline, KnownFailure } from "./baseline.js";
import type { Comparing } from "./comparing.js";
import { digestOf, packed, unpacked } from "./passed-cases.js";

/** Makes a baseline of a run: every failure is accepted, and every case that passes is remembered. */
export class Recording implements Acceptance {
  readonly known: SavedCase[];
  /** How many cases fail now, and passed under the baseline that is being replaced. */
  regressions = 0;
  /** For each profile, whether each case passed, by its digest. */
  readonly #results = new Map(PROFILES.map(({ name }) => [name, new Map<string, boolean>()]));

  constructor(private readonly replaced?: Comparing) {
    this.known = replaced?.known ?? [];
  }

  acceptsAll = (): boolean => true;
  passedBefore = (): boolean => false;

  onResult(profile: string, testCase: TestCase, passed: boolean): void {
    if (!passed && this.replaced?.passedBefore(testCase)) this.regressions++;
    const [results, digest] = [this.#results.get(profile), digestOf(testCase)];
    results?.set(digest, passed && results.get(digest) !== false);
  }

  /** `current` is what the file holds by now. What it says of the cases that were not run is kept. */
  baseline(result: SuiteResult, current?: Baseline): Baseline {
    const { seed, implementation, limits, requirements, settings, incomplete } = result.report;
    const hasRow = ({ requirement }: Finding): boolean =>
      requirements.some(({ id }) => id === requirement.id);
    const found = result.findings.filter((finding) => finding.confirmed && hasRow(finding)).map(entryOf);
    const known = [...found, ...(current?.known ?? []).filter((entry) => this.#wasNotTested(entry, result))];

    const whole = !incomplete && settings.only.length === 0 && !settings.skip;
    const passedCases: Record<string, string> = {};
    // Only a known failure can hide a new one, and only in its own profile.
    for (const profile of new Set(known.map(profileOf).sort())) {
      const results = this.#results.get(profile) ?? new Map<string, boolean>();
      const earlier = whole ? [] : unpacked(current?.passedCases?.[profile]);
      passedCases[profile] = packed(
        [...earlier, ...results.keys()].filter((digest) => results.get(digest) !== false),
      );
    }
    known.sort((a, b) => a.id.localeCompare(b.id, "en"));
    return { baseline: 3, seed, claims: implementation.profiles, limits, known, passedCases };
  }

  #wasNotTested(entry: KnownFailure, { report, outcomes, unsent }: SuiteResult): boolean {
    const row = report.requirements.find(({ id }) => id === entry.id);
    const [, saved] = [...(this.replaced?.cases ?? [])].find(([other]) => sameJson(other, entry)) ?? [];
    if (!row || !saved) return !row || row.status === "unjudged";
    // One that comes by chance may have passed by chance, unless the whole search has missed it too.
    const mayRemain = entry.flaky === true && report.incomplete !== undefined && row.status !== "known";
    return !unsent.has(saved) && (!outcomes.has(saved) || mayRemain);
  }
}

function entryOf(finding: Finding): KnownFailure {
  const { requirement, trial, rate } = finding;
  const { kind, data } = trial.testCase;
  const flaky = rate !== undefined || kind.dependsOnTiming?.(data) || undefined;
  return {
    id: requirement.id,
    like: symptomOf(finding),
    flaky,
    rate,
    case: { kind: kind.name, data: data as Json },
  };
}
