import type { TestCase } from "../core/case-kind.js";
import type { Requirement, Terms } from "../core/requirement.js";
import type { LimitName } from "../protocol/limits.js";
import type { Node } from "../protocol/messages.js";
import { type CaseSettings, type CaseSources, casesOf, casesOnGraph } from "./cases.js";
import { mostTellingFirst } from "./most-telling-first.js";

/** How many listed and generated cases are put in order. Any more follow as they come, so memory stays bounded. */
const ORDERED = { listed: 1000, generated: 200 };

export interface SavedCase {
  requirement: string;
  testCase: TestCase;
  /** The command that runs it again. */
  again: string;
  /** How many times it must pass to count as passed: 1 by default. */
  attempts?: number;
  /** A baseline accepts its failure as it is, so no part of a budget goes to shrinking it again. */
  accepted?: boolean;
}

export interface QueueSettings extends CaseSettings {
  saved: SavedCase[];
  graph?: Node[];
  /** The run has a budget. */
  frugal?: boolean;
  /** Run the saved cases and no others. */
  replay?: boolean;
  /** Leave out the cases that are the same on every seed, to see what the generators find by themselves. */
  generatedOnly?: boolean;
}

export interface QueuedCase {
  testCase: TestCase;
  saved?: SavedCase;
  /** One of the first cases of its requirement. Those of all requirements run before any others. */
  opening: boolean;
  /** As in `Coverage`, or infinite where the kind does not say. */
  cost: number;
  /** Each as a number, the same for every case that shows it. */
  situations: number[];
}

/** One requirement's cases, in the order in which they run. */
export interface Queue {
  next(): QueuedCase | undefined;
  /** One more generated case, once `next` has run out. */
  nextSpare(): QueuedCase | undefined;
  /** A limit that kept a case from being sent. */
  readonly limitedBy: LimitName | undefined;
  /** The set of small cases that the whole queue covers. */
  readonly exhausts: string | undefined;
  /** About what the whole queue costs, without its large cases. */
  estimatedCost(): number;
}

export type QueueMaker = (requirement: Requirement, terms: Terms, settings: QueueSettings) => Queue;

export class CaseQueue implements Queue {
  limitedBy: LimitName | undefined;

  readonly #sources: CaseSources;
  readonly #opening: QueuedCase[];
  readonly #cases: Iterator<QueuedCase, undefined>;
  readonly #spares: Iterator<QueuedCase, undefined>;
  #rest: { listed: Iterator<TestCase>; generated: Iterator<TestCase>; ordered: QueuedCase[] } | undefined;

  constructor(
    private readonly requirement: Requirement,
    private readonly terms: Terms,
    private readonly settings: QueueSettings,
  ) {
    const fixed =
      settings.generatedOnly && requirement.generate ? { plainest: [], listed: [], tail: [] } : {};
    this.#sources = { ...casesOf(requirement, terms, settings), ...fixed };
    // The user's graph goes first, so that a counterexample has the user's names, unless it might eat the budget.
    const first = [...(settings.frugal ? [] : this.#onGraph()), ...this.#sources.plainest];
    this.#opening = [...this.#saved(), ...this.#queued(settings.replay ? [] : first, true)];
    this.#cases = this.#all();
    this.#spares = this.#queued(settings.replay ? [] : this.#sources.spare);
  }

  next(): QueuedCase | undefined {
    return this.#cases.next().value;
  }

  nextSpare(): QueuedCase | undefined {
    return this.#spares.next().value;
  }

  get exhausts(): string | undefined {
    const { replay, generatedOnly } = this.settings;
    return replay || generatedOnly || this.limitedBy ? undefined : this.#sources.exhausts;
  }

  estimatedCost(): number {
    const costs = [...this.#opening, ...this.#afterOpening().ordered]
      .map(({ cost }) => cost)
      .filter(Number.isFinite);
    const unordered = Math.max(0, this.#sources.generatedCount - ORDERED.generated);
    return costs.reduce((sum, cost) => sum + cost, 0) + unordered * (costs.at(-1) ?? 0);
  }

  *#all(): Generator<QueuedCase, undefined> {
    yield* this.#opening;
    if (this.settings.replay) return;
    const { listed, generated, ordered } = this.#afterOpening();
    const onGraph = [...this.#queued(this.settings.frugal ? this.#onGraph() : [])];
    yield* mostTellingFirst(
      [...onGraph, ...ordered],
      this.#opening.flatMap(({ situations }) => situations),
    );
    for (const cases of [take(listed), take(generated), this.#sources.tail, this.#sources.large])
      yield* this.#queued(cases);
  }

  /** Made on first use, since a requirement that its opening breaks never needs them. */
  #afterOpening(): { listed: Iterator<TestCase>; generated: Iterator<TestCase>; ordered: QueuedCase[] } {
    if (this.#rest) return this.#rest;
    const listed = this.#sources.listed[Symbol.iterator]();
    const generated = this.#sources.generated[Symbol.iterator]();
    const first = [...take(listed, ORDERED.listed), ...take(generated, ORDERED.generated)];
    this.#rest = { listed, generated, ordered: [...this.#queued(first)] };
    return this.#rest;
  }

  #onGraph(): Iterable<TestCase> {
    const { requirement, terms, settings } = this;
    return settings.graph ? casesOnGraph(requirement, terms, settings, settings.graph) : [];
  }

  *#saved(): Generator<QueuedCase> {
    for (const saved of this.settings.saved) {
      const { kind, data } = saved.testCase;
      if (saved.requirement !== this.requirement.id || !kind.sendable(data, this.terms.claims)) continue;
      for (const queued of this.#queued([saved.testCase], true)) yield { ...queued, saved };
    }
  }

  *#queued(cases: Iterable<TestCase>, opening = false): Generator<QueuedCase, undefined> {
    for (const testCase of cases) {
      const { kind, data } = testCase;
      const limit = kind.brokenLimit?.(data, this.terms.limits);
      this.limitedBy ??= limit;
      if (limit) continue;
      const { situations = [], cost = Infinity } = kind.coverage?.(data, this.terms.claims) ?? {};
      yield {
        testCase,
        opening,
        cost: Math.max(cost, 1),
        situations: [...new Set(Array.from(situations, numberOf))],
      };
    }
  }
}

const situationNumbers = new Map<string, number>();

/** Ordering cases compares their situations millions of times, which is much quicker with numbers. */
function numberOf(situation: string): number {
  const number = situationNumbers.get(situation) ?? situationNumbers.size;
  if (number === situationNumbers.size) situationNumbers.set(situation, number);
  return number;
}

/** Unlike a loop that breaks, this leaves the iterator open. */
function* take<T>(items: Iterator<T>, count = Infinity): Generator<T> {
  for (let taken = 0; taken < count; taken++) {
    const { done, value } = items.next();
    if (done) return;
    yield value;
  }
}
