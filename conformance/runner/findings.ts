import { featuresOf, type TestCase } from "../core/case-kind.js";
import type { Requirement } from "../core/requirement.js";
import type { AdapterPool } from "../protocol/adapter-pool.js";
import { blame } from "./blame.js";
import type { Budget } from "./budget.js";
import { type CaseRunner, type Failure, failed, timedOut } from "./case-runner.js";
import { type Finding, type Rate, type SavedCase, shows, symptomOf } from "./finding.js";
import { measureRate, refine } from "./refine.js";
import type { Selection } from "./select.js";

/** A case that fails this many times in a row is not taken for a known failure that comes by chance. */
const STEADY = 5;
/** How many standard errors apart two rates must be. Chance does that less than once in 4,000 times. */
const SIGNIFICANT = 3.5;

/** What a baseline tells the runner, and learns from it. */
export interface Acceptance {
  /** The cases of the failures that it accepts. */
  known: readonly SavedCase[];
  /** Whether any failure of this requirement is accepted, as it is while a baseline is being written. */
  acceptsAll(id: string): boolean;
  /** Whether the case passed when the baseline was written, so that its failure is a new one. */
  passedBefore(testCase: TestCase): boolean;
  onResult?(profile: string, testCase: TestCase, passed: boolean): void;
}

interface Context {
  runner: CaseRunner;
  /** The requirements that the adapter's claims bring in. Those that are chosen come first. */
  claimed: readonly Requirement[];
  selection: Selection;
  budget: Budget;
  /** The cases of the known failures. */
  known: readonly SavedCase[];
  baseline?: Acceptance;
  /** Some cases are on the user's own graph. */
  keepsIds: boolean;
}

/** The faults that have been found in one profile. Decides whether a failure is one of them, a known one or new. */
export class Findings {
  readonly all: Finding[] = [];

  constructor(private readonly context: Context) {}

  /** The finding that a failure belongs to. A new one is recorded at once, and then shrunk and blamed. */
  async explain(pool: AdapterPool, trial: Failure, bearsOn: readonly Requirement[]): Promise<Finding> {
    const { baseline, known } = this.context;
    const alike = this.all.filter((each) => each.confirmed && shows(trial, symptomOf(each)));
    const entry = known.find(({ known }) => known?.symptom && shows(trial, known.symptom));
    const excuse = alike.find((each) => each.known);
    const regressed = await this.#hasRegressed(pool, trial, (excuse ?? entry?.known)?.rate);
    const earlier = alike.find((each) => !each.known) ?? (regressed ? undefined : excuse);
    if (earlier) {
      earlier.recurrences++;
      return earlier;
    }
    if (entry && !regressed) return this.addSaved(pool, trial, entry);

    const finding = this.record(trial);
    try {
      // Any smaller case could show the known failure in place of the new one.
      if (excuse && !excuse.rate && finding.confirmed)
        finding.worse =
          "This case passed when the baseline was written, so it shows more than the known failure.";
      else await this.#refine(pool, finding);
    } finally {
      this.#blame(finding, bearsOn);
      const byChance = finding.rate && (excuse ?? entry?.known)?.rate;
      finding.known =
        byChance !== undefined || (!regressed && baseline?.acceptsAll(finding.requirement.id) === true);
    }
    return finding;
  }

  /** A replayed case is accepted like any other, but it is not shrunk. */
  async addReplayed(pool: AdapterPool, trial: Failure, saved: SavedCase): Promise<Finding> {
    const { baseline, known } = this.context;
    const entry = known.find(({ known }) => known?.symptom && shows(trial, known.symptom));
    const accepted =
      (entry || baseline?.acceptsAll(saved.requirement)) && !baseline?.passedBefore(trial.testCase);
    return this.addSaved(pool, trial, { ...saved, known: accepted ? {} : undefined });
  }

  /** Records the failure of a saved case as it is. Such a case has been shrunk, so it needs all that it has. */
  async addSaved(pool: AdapterPool, trial: Failure, saved: SavedCase): Promise<Finding> {
    const { claimed, runner } = this.context;
    const finding = this.record(trial, saved.known?.symptom?.needs ?? featuresOf(trial.testCase));
    const named = claimed.find(({ id }) => id === saved.requirement);
    const causes = [trial.trace.mismatch.aspect, ...finding.needs];
    if (named && (saved.known || causes.some((cause) => named.owns.includes(cause))))
      finding.requirement = finding.foundBy = named;
    const known = saved.known !== undefined;
    Object.assign(finding, { saved, known, shrunk: true, rate: saved.known?.rate });
    finding.confirmed ||= known || failed(await runner.run(pool, trial.testCase));
    if (trial.testCase === saved.testCase) await this.#remeasure(pool, finding);
    return finding;
  }

  /** Measures a known failure that comes by chance again. If it comes far more often now, it is no longer accepted. */
  async #remeasure(pool: AdapterPool, finding: Finding): Promise<void> {
    const before = finding.rate;
    const { kind, data } = finding.trial.testCase;
    if (!before || kind.dependsOnTiming?.(data)) return;
    const now = await measureRate({ runner: this.context.runner, pool }, finding);
    if (!isHigher(now, before)) return;
    finding.rate = now.failed < now.of ? now : undefined;
    if (this.context.baseline?.acceptsAll(finding.requirement.id)) return;
    finding.known = false;
    finding.worse = `This known failure came in ${before.failed} of ${before.of} tries when the baseline was written, and now comes in ${now.failed} of ${now.of}.`;
  }

  /** Records a failure as it stands, blamed by its aspect and these features. */
  record(trial: Failure, needs: string[] = []): Finding {
    const requirement = this.#blamed({ trial, needs, shrunk: needs.length > 0 });
    const confirmed = !timedOut(trial);
    const finding = {
      trial,
      needs,
      requirement,
      foundBy: requirement,
      shrunk: false,
      confirmed,
      known: false,
      recurrences: 0,
    };
    this.all.push(finding);
    return finding;
  }

  async #refine(pool: AdapterPool, finding: Finding): Promise<void> {
    const { runner, budget, keepsIds } = this.context;
    const others = this.all.filter((each) => each !== finding);
    const deadline = budget.shrinkingEnd(1.5 * finding.trial.ms);
    await refine(
      { runner, pool, deadline, keepsIds, earlier: others.filter(({ confirmed }) => confirmed) },
      finding,
    );
    // A hang that comes by chance recurs in another case.
    const lone = others.find(({ confirmed }) => !confirmed);
    if (finding.confirmed || !lone) return;
    this.all.splice(this.all.indexOf(lone), 1);
    Object.assign(finding, { confirmed: true, rate: { failed: 0, of: 1 } });
  }

  #blamed({
    trial,
    needs,
    shrunk,
    sameFaultAs,
  }: Pick<Finding, "trial" | "needs" | "shrunk" | "sameFaultAs">): Requirement {
    const { claimed, selection } = this.context;
    const { aspect, suspects = [] } = trial.trace.mismatch;
    if (sameFaultAs?.trial.trace.mismatch.aspect === aspect) return sameFaultAs.requirement;
    // If it would fail without its features too, though in another way, only those that both ways need are at fault.
    if (sameFaultAs)
      return blame(claimed, { aspect, needs: needs.filter((each) => sameFaultAs.needs.includes(each)) });
    if (shrunk) return blame(claimed, { aspect, needs });

    const features = featuresOf(trial.testCase);
    const likely = features.filter((each) => needs.includes(each) || suspects.includes(each));
    const guess = blame(claimed, { aspect, needs: likely });
    if (selection.chosen.has(guess) || selection.skipped.has(guess)) return guess;
    // A wrong answer that may be a chosen requirement's fails the run, though there was no time to make sure.
    const owners = features.map((feature) => blame(claimed, { aspect, needs: [feature] }));
    return owners.find((owner) => selection.chosen.has(owner)) ?? guess;
  }

  #blame(finding: Finding, bearsOn: readonly Requirement[]): void {
    finding.requirement = this.#blamed(finding);
    finding.foundBy = bearsOn.includes(finding.requirement)
      ? finding.requirement
      : (bearsOn[0] ?? finding.requirement);
  }

  /** `rate` is that of the known failure which this one looks like, if that comes by chance. */
  async #hasRegressed(pool: AdapterPool, { testCase }: Failure, rate: Rate | undefined): Promise<boolean> {
    const { baseline, runner } = this.context;
    if (!baseline?.passedBefore(testCase) || testCase.kind.dependsOnTiming?.(testCase.data)) return false;
    for (let failures = 1; rate && failures < STEADY; failures++)
      if (!failed(await runner.run(pool, testCase))) return false;
    return true;
  }
}

function isHigher(now: Rate, before: Rate): boolean {
  const pooled = (now.failed + before.failed) / (now.of + before.of);
  const error = Math.sqrt(pooled * (1 - pooled) * (1 / now.of + 1 / before.of));
  return now.failed / now.of - before.failed / before.of > SIGNIFICANT * error;
}
