import { profileOf, type Requirement } from "../core/requirement.js";
import { awaitLongRun } from "./estimate.js";
import type { Examination } from "./examination.js";
import type { Lane } from "./lanes.js";
import type { SuiteOptions } from "./options.js";
import type { ProfileCheck } from "./profile-check.js";
import { RowFeed, type RowSource } from "./row-feed.js";

const UPDATE_MS = 200;

/** Tells the caller how a run is going: its cases, its rows as they are decided, and whether it will be long. */
export class Progress {
  readonly #feed: RowFeed | undefined;
  #all: Examination[] | undefined;

  constructor(
    requirements: readonly Requirement[],
    private readonly checks: ReadonlyMap<string, ProfileCheck>,
    private readonly lanes: readonly Lane[],
    private readonly row: RowSource["row"],
    private readonly options: SuiteOptions,
  ) {
    this.#feed = options.onRows && new RowFeed(requirements, options.onRows);
  }

  /** Like `during`, and it also says whether the search will be long. */
  async duringSearch(search: Promise<void>): Promise<void> {
    const { onLongRun, budget, replay } = this.options;
    const over = new AbortController();
    if (onLongRun && !budget && !replay)
      awaitLongRun(this.#examinations(), this.lanes, over.signal).then(onLongRun, (error: unknown) => {
        if (!over.signal.aborted) throw error;
      });
    await this.during(search).finally(() => over.abort());
  }

  async during(work: Promise<void>): Promise<void> {
    const timer = setInterval(() => this.#update(), UPDATE_MS);
    await work.finally(() => clearInterval(timer));
  }

  onCase({ requirement, counts }: Examination): void {
    if (!this.options.onCase) return;
    const all = this.#examinations();
    const position = Math.min(all.filter(({ ended }) => ended).length + 1, all.length);
    this.options.onCase({ id: requirement.id, cases: counts.cases, position, total: all.length });
  }

  finish(): void {
    this.#feed?.update({ isDecided: () => true, row: this.row });
  }

  #update(): void {
    const isDecided = (requirement: Requirement): boolean =>
      this.checks.get(profileOf(requirement))?.isDecided(requirement) ?? true;
    this.#feed?.update({ isDecided, row: this.row });
  }

  #examinations(): Examination[] {
    this.#all ??= [...this.checks.values()].flatMap(({ examinations }) => [...examinations.values()]);
    return this.#all;
  }
}
