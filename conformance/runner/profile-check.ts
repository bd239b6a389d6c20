import type { TestCase } from "../core/case-kind.js";
import type { Profile } from "../core/profile.js";
import { profileOf, type Terms, unclaimed } from "../core/requirement.js";
import type { AdapterPool } from "../protocol/adapter-pool.js";
import { breakdownOf } from "../protocol/breakdown.js";
import { PING } from "../protocol/messages.js";
import type { Budget } from "./budget.js";
import type { Candidate } from "./candidates.js";
import { CaseRunner, type Failure, failed, type Trial, timedOut } from "./case-runner.js";
import { CaseStream, type StreamSettings } from "./case-stream.js";
import { Evidence } from "./evidence.js";
import { type Finding, type SavedCase, shows, symptomOf } from "./finding.js";
import { type Acceptance, Findings } from "./findings.js";
import { maySend } from "./fitting.js";
import type { Selection } from "./select.js";

/** A saved case that fails every other time passes this often in a row about once in a million runs. */
const FLAKY_ATTEMPTS = 20;
/** How often a failure is met again before the search keeps away from it. Each crash costs a new process. */
const MOST_RECURRENCES = { crash: 3, wrongAnswer: 30 };
/** If there is no keeping away from a crash or a hang, the search ends when it has met it this often. */
const MOST_BREAKDOWNS = 30;
const MOST_HANGS = 10;
const MOST_ERRATIC_CRASHES = 3;
/** The search ends once this many cases have been left out for want of time. */
const MOST_LEFT_OUT = 10;

/** What the profiles of one run share. */
export interface Run {
  settings: Omit<StreamSettings, "filtered">;
  selection: Selection;
  budget: Budget;
  saved: readonly SavedCase[];
  /** Only the saved cases are run, each in a fresh process. */
  replay: boolean;
  baseline?: Acceptance;
  problems: string[];
  /** Set once the adapter is not worth asking anything more. */
  givenUp: boolean;
  /** What each saved case that has been run showed: nothing, if it passed. */
  outcomes: Map<SavedCase, Finding | undefined>;
  onFinding(finding: Finding): void;
}

/** The search of one profile: it runs the cases of the stream, and keeps what they show. */
export class ProfileCheck {
  readonly evidence: Evidence;
  readonly findings: Findings;
  readonly stream: CaseStream;
  readonly runner: CaseRunner;
  /** The cases that have been run, and the time and the predicted cost of those that passed. */
  readonly totals = { cases: 0, ms: 0, cost: 0 };
  /** How many cases were left out for want of time. */
  leftOut = 0;
  ended = false;
  /** The case that was begun last. */
  latest: Candidate | undefined;
  readonly #saved: SavedCase[];
  #hasTriedSimplest = false;

  constructor(
    readonly profile: Profile,
    readonly terms: Terms,
    private readonly run: Run,
  ) {
    const { selection, settings, budget, baseline, saved } = run;
    const claimed = profile.requirements.filter((each) => unclaimed(each, terms.claims).length === 0);
    const chosen = claimed.filter((each) => selection.chosen.has(each));
    const unwanted = claimed.filter((each) => selection.skipped.has(each)).flatMap(({ owns }) => owns);
    const known =
      baseline?.known.filter(({ requirement }) => profileOf({ id: requirement }) === profile.name) ?? [];
    this.#saved = saved.filter(
      ({ requirement, testCase }) => chosen.some(({ id }) => id === requirement) && maySend(testCase, terms),
    );
    this.runner = new CaseRunner(terms);
    this.evidence = new Evidence(chosen, terms);
    this.findings = new Findings({
      runner: this.runner,
      claimed: [...new Set([...chosen, ...claimed])],
      selection,
      budget,
      known,
      baseline,
      keepsIds: settings.graph !== undefined,
    });
    const filtered = chosen.length < claimed.length;
    this.stream = new CaseStream(profile, terms, this.evidence, { ...settings, filtered }, unwanted);
  }

  /** How long cases of this cost would take, in ms. */
  msFor(cost: number): number {
    return (cost * this.totals.ms) / Math.max(1, this.totals.cost);
  }

  /** Runs the next case, and looks into its failure. */
  async step(pool: AdapterPool): Promise<void> {
    const saved = this.#saved.shift();
    if (saved) return this.#runSaved(pool, saved);
    const undecided = [...this.evidence.accounts.keys()].some((each) => !this.stream.failed.has(each));
    const candidate = undecided && !this.run.replay ? this.stream.next() : undefined;
    if (!candidate) this.ended = true;
    else if (
      this.stream.inOpening ||
      performance.now() + this.msFor(candidate.cost) < this.run.budget.searchEnd
    ) {
      this.latest = candidate;
      await this.#examine(pool, candidate, await this.#try(pool, candidate.testCase));
    } else this.ended = ++this.leftOut >= MOST_LEFT_OUT;
  }

  async #runSaved(pool: AdapterPool, saved: SavedCase): Promise<void> {
    const { testCase, known, flaky } = saved;
    if (this.run.replay && this.totals.cases > 0) await pool.restart();
    let trial = await this.runner.run(pool, testCase);
    for (let attempt = 1; (known || flaky) && !failed(trial) && attempt < FLAKY_ATTEMPTS; attempt++)
      trial = await this.runner.run(pool, testCase);

    const asKnown = known && failed(trial) && (!known.symptom || shows(trial, known.symptom));
    let finding: Finding | undefined;
    if (failed(trial) && (asKnown || this.run.replay)) {
      this.totals.cases++;
      finding = await (asKnown
        ? this.findings.addSaved(pool, trial, saved)
        : this.findings.addReplayed(pool, trial, saved));
      this.#goOnAfter(finding);
    } else {
      finding = await this.#examine(
        pool,
        { testCase, ...testCase.kind.coverage(testCase.data, this.terms) },
        trial,
      );
      if (finding?.recurrences === 0) finding.saved ??= saved;
    }
    this.run.outcomes.set(saved, finding);
  }

  /** Once a hang has been found that there is no keeping away from, meeting it again costs only a brief wait. */
  async #try(pool: AdapterPool, testCase: TestCase): Promise<Trial> {
    const hangs = this.findings.all.filter(
      (each) => each.confirmed && timedOut(each.trial) && !isAvoidable(each),
    );
    if (hangs.length > 0 && !this.run.baseline?.passedBefore(testCase)) {
      const trial = await this.runner.run(pool, testCase, { brief: true });
      if (!failed(trial) || !timedOut(trial) || hangs.some((hang) => shows(trial, symptomOf(hang))))
        return trial;
    }
    return this.runner.run(pool, testCase);
  }

  async #examine(pool: AdapterPool, candidate: Candidate, trial: Trial): Promise<Finding | undefined> {
    const { testCase, situations, cost } = candidate;
    this.totals.cases++;
    this.run.baseline?.onResult?.(this.profile.name, testCase, !failed(trial));
    if (!failed(trial)) {
      this.totals.ms += trial.ms;
      this.totals.cost += cost;
      this.evidence.add(
        testCase.kind.met?.(trial.trace, this.runner.terms, situations) ?? situations,
        trial.ms,
      );
      return undefined;
    }

    const mayBeHopeless = trial.trace.breakdown && !this.#hasTriedSimplest;
    if (mayBeHopeless && (await this.#breaksDownOnSimplest(pool, trial))) return this.findings.all.at(-1);
    const finding = await this.findings.explain(pool, trial, this.evidence.bearingOf(situations));
    if (finding.confirmed) this.evidence.obstruct(situations, finding);
    if (finding.needs.length > 0) this.stream.retryWithout(candidate, finding);
    this.#goOnAfter(finding);
    return finding;
  }

  /** Steers the search past a failure, so that it hides no other and does not use up the time. */
  #goOnAfter(finding: Finding): void {
    const { trial, needs, requirement, recurrences, confirmed, known, rate } = finding;
    if (recurrences === 0) this.run.onFinding(finding);
    if (!confirmed) return;
    const { breakdown, mismatch } = trial.trace;
    const fails = !known && this.run.selection.chosen.has(requirement);
    if (fails) this.stream.failed.add(requirement);

    if (needs.length > 0) {
      // Any further failure that needs a feature of this requirement would only be put down to it again.
      const settled = fails && needs.some((feature) => requirement.owns.includes(feature));
      const most = breakdown ? MOST_RECURRENCES.crash : known ? Infinity : MOST_RECURRENCES.wrongAnswer;
      if (settled || timedOut(trial) || recurrences >= most) this.stream.avoid(finding);
    } else if (mismatch.disproves && !rate) {
      const claims = [...this.runner.terms.claims].filter((claim) => !mismatch.disproves?.includes(claim));
      this.runner.terms = { ...this.terms, claims: new Set(claims) };
    } else if (breakdown && rate && !known && recurrences + 1 >= MOST_ERRATIC_CRASHES) {
      this.#giveUp("the adapter keeps breaking down, on cases that it passes in a fresh process", finding);
    } else if ((breakdown || timedOut(trial)) && recurrences >= MOST_BREAKDOWNS) this.ended = true;

    if (this.findings.all.filter((each) => timedOut(each.trial) && !each.saved).length >= MOST_HANGS)
      this.#giveUp("the adapter keeps running into the time-out", finding);
  }

  /** If even the simplest case breaks down, that is the only failure worth showing, and the search is over. */
  async #breaksDownOnSimplest(pool: AdapterPool, first: Failure): Promise<boolean> {
    this.#hasTriedSimplest = true;
    if (this.totals.cost > 0) return false;
    const standIn = this.findings.record(first);
    const trial = await this.runner.run(pool, this.profile.simplest);
    this.findings.all.splice(this.findings.all.indexOf(standIn), 1);
    if (!failed(trial) || !trial.trace.breakdown) return false;

    const finding = Object.assign(this.findings.record(trial), { shrunk: true, confirmed: true });
    this.run.onFinding(finding);
    this.#giveUp(`the adapter breaks down on the simplest ${this.profile.name} case`, finding);
    this.run.givenUp =
      (await breakdownOf(async () => (await pool.session()).request(PING, {}))) !== undefined;
    if (this.run.givenUp)
      this.run.problems.push("Gave up: the adapter gives no valid answer after hello, not even to ping.");
    await pool.sweep();
    return true;
  }

  /** A failure of a requirement that is not chosen gets no row, so the problem itself says what happened. */
  #giveUp(why: string, { requirement, trial }: Finding): void {
    const log = trial.log.match(/.+/g)?.map((line) => `  | ${line}`) ?? [];
    const cause = this.run.selection.chosen.has(requirement)
      ? []
      : [`  got ${trial.trace.mismatch.actual}`, ...log];
    if (!this.ended)
      this.run.problems.push([`Gave up on ${this.profile.name}: ${why}.`, ...cause].join("\n"));
    this.ended = true;
  }
}

function isAvoidable({ needs, trial, rate }: Finding): boolean {
  return needs.length > 0 || (trial.trace.mismatch.disproves !== undefined && !rate);
}
