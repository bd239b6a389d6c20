import type { TestCase } from "../core/case-kind.js";
import type { Profile } from "../core/profile.js";
import type { Report } from "../core/report.js";
import type { Harm, Requirement, Terms } from "../core/requirement.js";
import { partOf } from "../generators/part.js";
import { drawFor } from "../generators/random.js";
import { range } from "../generators/shapes.js";
import type { Node } from "../protocol/messages.js";
import { type Candidate, Candidates, type Wanted } from "./candidates.js";
import type { Evidence } from "./evidence.js";
import type { Finding } from "./finding.js";
import { avoiding, maySend } from "./fitting.js";

/** What a missing essential situation is worth, where any other new situation is worth 1. */
const WORTH: Record<Harm, number> = { work: 60, hang: 40, input: 20 };
/** An implementation may lawfully take another way than the model, so a situation gets this many spare cases. */
const SPARE_CASES = 4;
const OPENING = { batch: 100, mostBatches: 10 };
/** The best part of each batch runs at once, and the rest is put off, up to a number that bounds memory. */
const BODY = { batch: 250, best: 0.2, mostPutOff: 2000 };
const CASES_ON_GRAPH_PER_RUN = 0.06;

/** What chooses the cases. */
export interface StreamSettings {
  seed: number;
  runs: number;
  thorough: boolean;
  shard?: Report["shard"];
  /** The user's own graph. */
  graph?: Node[];
  hasBudget: boolean;
  /** Only the cases that bear on a requirement in force are kept. */
  filtered: boolean;
  /** Leaves out the small cases, for a run that differs from another only in its seed. */
  withoutSmall?: boolean;
  /** Lets many runs share the work of drawing their cases. */
  drawn?: Map<string, Candidate | undefined>;
}

/** The cases of one profile: the opening, which meets every essential situation, and then the body. */
export class CaseStream {
  inOpening = true;
  /** For a requirement's id, the set of small cases that has been handed out in full. */
  readonly exhausted = new Map<string, string>();
  /** The requirements that have failed, and so need no more evidence. */
  readonly failed = new Set<Requirement>();

  readonly #candidates = new Candidates();
  readonly #cases = this.#all();
  readonly #urgent: Candidate[] = [];
  readonly #avoided: Finding[] = [];

  constructor(
    private readonly profile: Profile,
    private readonly terms: Terms,
    private readonly evidence: Evidence,
    private readonly settings: StreamSettings,
    /** The features that no case is to have. */
    private readonly unwanted: readonly string[],
  ) {}

  next(): Candidate | undefined {
    return this.#urgent.shift() ?? this.#cases.next().value;
  }

  /** From now on, no case has all that this failure needs. */
  avoid(finding: Finding): void {
    if (this.#avoided.includes(finding)) return;
    this.#avoided.push(finding);
    this.#candidates.add(this.#steered(this.#candidates.drain()));
  }

  /** Has a case that met a failure run next without what that failure needs, in case it hides another. */
  retryWithout({ testCase }: Candidate, { needs }: Finding): void {
    this.#urgent.push(...this.#steered([this.#candidate(testCase, [needs])]));
  }

  /** About what the rest of the opening costs. */
  costOfOpening(): number {
    if (this.#candidates.size === 0) this.#candidates.add(this.#steered(this.#openingBatch(0)));
    return this.#candidates.costOf(this.#wanted());
  }

  *#all(): Generator<Candidate, undefined> {
    // The user's graph goes first, so that a counterexample has the user's names, unless it might eat the budget.
    if (!this.settings.hasBudget) yield* this.#onGraph();
    yield* this.#opening();
    this.inOpening = false;
    if (this.settings.hasBudget) yield* this.#onGraph();
    yield* this.#body();
  }

  *#opening(): Generator<Candidate> {
    const written = this.profile.written?.(this.terms) ?? [];
    this.#candidates.add(this.#steered(written.map((testCase) => this.#candidate(testCase))));
    for (let batch = 0; ; ) {
      const wanted = this.#wanted();
      while (batch < OPENING.mostBatches && !this.#candidates.offers(wanted))
        this.#candidates.add(this.#steered(this.#openingBatch(batch++)));
      const next = this.#candidates.take(wanted, true);
      if (!next) break;
      yield next;
    }
    this.#candidates.drain();
  }

  #openingBatch(batch: number): (Candidate | undefined)[] {
    return range(OPENING.batch).map((place) => this.#draw("opening", batch * OPENING.batch + place));
  }

  *#body(): Generator<Candidate> {
    const { seed, runs } = this.settings;
    const { casesPerRun } = this.profile;
    const total = Math.ceil(runs * (typeof casesPerRun === "number" ? casesPerRun : casesPerRun(this.terms)));
    const small = this.#small();
    let putOff: Candidate[] = [];
    for (let from = 0; from < total; from += BODY.batch) {
      const indexes = range(Math.min(BODY.batch, total - from)).map((place) => from + place);
      const own = indexes.filter((index) => this.#isInShard(index));
      this.#candidates.add(this.#steered(own.map((index) => this.#draw(seed, index))));
      for (let left = this.#candidates.size * BODY.best; left > 0; left--) {
        const next = this.#candidates.take(this.#wanted(), false);
        if (next) yield next;
      }
      putOff.push(...this.#candidates.drain());
      if (putOff.length < BODY.mostPutOff && from + BODY.batch < total) continue;
      for (const candidate of putOff) yield* this.#steered([candidate, small.next().value]);
      putOff = [];
    }
    for (const candidate of small) yield* this.#steered([candidate]);
  }

  *#small(): Generator<Candidate | undefined, undefined> {
    const inForce = [...this.evidence.accounts.keys()].map(({ id }): string => id);
    for (const { of, name, cases } of this.profile.small?.(this.terms, this.settings.thorough) ?? []) {
      if (!inForce.includes(of) || this.settings.withoutSmall) continue;
      let position = 0;
      for (const testCase of cases) if (this.#isInShard(position++)) yield this.#candidate(testCase);
      if (Object.keys(this.terms.limits).length === 0) this.exhausted.set(of, name);
    }
  }

  *#onGraph(): Generator<Candidate> {
    const { graph, seed, runs } = this.settings;
    for (let index = 0; graph && index < runs * CASES_ON_GRAPH_PER_RUN; index++) {
      const testCase = drawFor([seed, this.profile.name, "graph", index], (random) =>
        this.profile.onGraph?.(random, partOf(random, graph), this.terms),
      );
      // It is not fitted to the limits, since under other names it would no longer be the user's.
      if (testCase && maySend(testCase, this.terms) && this.#isInShard(index))
        yield* this.#steered([this.#candidate(testCase)], false);
    }
  }

  #isInShard(position: number): boolean {
    const { index = 1, count = 1 } = this.settings.shard ?? {};
    return position % count === index - 1;
  }

  /** The essential situations that are still worth a case. */
  #wanted(): Wanted {
    const wanted = new Map<string, number>();
    for (const requirement of this.evidence.accounts.keys()) {
      for (const [situation, times] of this.failed.has(requirement) ? [] : this.evidence.missing(requirement))
        if (this.#candidates.timesTaken(situation) < times + SPARE_CASES)
          wanted.set(situation, Math.max(WORTH[requirement.harm], wanted.get(situation) ?? 0));
    }
    return wanted;
  }

  /** A case depends on its seed, its number and the terms, and not on `--only`, `--runs` or `--shard`. */
  #draw(seed: number | "opening", index: number): Candidate | undefined {
    const { profile, terms, settings } = this;
    const opening = seed === "opening";
    const scope = { ...terms, index, opening, thorough: settings.thorough && !opening };
    const draw = (): Candidate | undefined =>
      this.#candidate(drawFor([seed, profile.name, index], (random) => profile.draw(random, scope)));
    if (!settings.drawn) return draw();
    const key = JSON.stringify([seed, profile.name, { ...scope, claims: [...terms.claims] }, this.unwanted]);
    if (!settings.drawn.has(key)) settings.drawn.set(key, draw());
    return settings.drawn.get(key);
  }

  #candidate(made: TestCase, avoided: string[][] = []): Candidate | undefined {
    const testCase = avoiding(made, [...this.unwanted.map((feature) => [feature]), ...avoided], this.terms);
    return testCase && { testCase, ...testCase.kind.coverage(testCase.data, this.terms) };
  }

  /** Each case without what the avoided failures need. If `filtered`, only those that bear on what was chosen. */
  #steered(candidates: (Candidate | undefined)[], filtered = this.settings.filtered): Candidate[] {
    return candidates.flatMap((given) => {
      const candidate = given && this.#avoided.length > 0 ? this.#pastFailures(given) : given;
      const bears = candidate && (!filtered || this.evidence.bearingOf(candidate.situations).length > 0);
      return bears ? candidate : [];
    });
  }

  #pastFailures(candidate: Candidate): Candidate | undefined {
    const { kind, data } = candidate.testCase;
    const features = kind.features(data);
    const obstacle = this.#avoided.find(({ needs }) => needs.every((feature) => features.includes(feature)));
    if (!obstacle) return candidate;
    const rest = this.#candidate(
      candidate.testCase,
      this.#avoided.map(({ needs }) => needs),
    );
    const left = new Set(rest?.situations);
    this.evidence.obstruct(
      candidate.situations.filter((situation) => !left.has(situation)),
      obstacle,
    );
    return rest;
  }
}
