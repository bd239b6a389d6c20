import type { AdapterPool } from "../protocol/adapter-pool.js";
import { type Budget, Stopped } from "./budget.js";
import type { QueuedCase } from "./case-queue.js";
import type { Examination } from "./examination.js";
import type { Finding } from "./finding.js";
import { type Lane, lanesSharing } from "./lanes.js";
import type { ProfileCheck } from "./profile-check.js";
import { Turns } from "./turns.js";

/** Without a budget, requirements take turns until each is charged this much. Then they finish in the order of the spec. */
const BREADTH = 200;

/** Each stage goes before the next. */
const STAGES = { firstCases: 0, refining: 1, openings: 2, rest: 3 };

interface Turn {
  stage: number;
  /** The lowest goes first, and of equals the earliest in the spec. */
  rank: number;
}

interface Job extends Turn {
  /** No two jobs on one subject run at once. */
  subject: Examination | Finding;
  run(pool: AdapterPool): Promise<void>;
}

/** Decides what is run next: breadth first, so that a run which is cut short has left out only the long tail. */
export class Scheduler {
  readonly #busy = new Set<Job["subject"]>();
  readonly #turns = new Turns();

  constructor(
    private readonly checks: ReadonlyMap<string, ProfileCheck>,
    private readonly lanes: readonly Lane[],
    private readonly budget: Budget,
    private readonly onCase: (examination: Examination) => void,
  ) {}

  /** Runs cases and refines failures until all are done or the search is stopped. There is a pool for each lane. */
  async search(pools: readonly AdapterPool[]): Promise<void> {
    const { signal } = this.budget.search;
    // Some failures are due only once their whole profile is searched, and their lane may have ended by then.
    while (!signal.aborted && this.lanes.some((lane) => this.#next(lane)))
      await this.#inEachLane(pools, async (lane, pool) => {
        for (let job = this.#next(lane); job && !signal.aborted; job = this.#next(lane)) {
          this.#busy.add(job.subject);
          await job.run(pool);
          this.#busy.delete(job.subject);
        }
      });
  }

  /** Shares the time that is left among the failures which are not refined yet. */
  finishRefining(pools: readonly AdapterPool[]): Promise<void> {
    const due = new Set(
      [...this.checks.values()].flatMap((check) =>
        check.toRefine(true).map((finding) => ({ check, finding })),
      ),
    );
    const { end, signal } = this.budget.shrinking;
    return this.#inEachLane(pools, async (lane, pool) => {
      while (!signal.aborted) {
        const own = [...due].filter(({ finding }) => lane.has(finding.foundBy));
        const [next] = own;
        if (!next) return;
        due.delete(next);
        const sharers = lanesSharing(this.lanes, next.finding.foundBy);
        await next.check.refine(pool, next.finding, shareOfTimeUntil(end, Math.ceil(own.length / sharers)));
      }
    });
  }

  async #inEachLane(
    pools: readonly AdapterPool[],
    work: (lane: Lane, pool: AdapterPool) => Promise<void>,
  ): Promise<void> {
    await Promise.all(
      this.lanes.map((lane, place) => work(lane, pools[place] as AdapterPool).catch(unlessStopped)),
    );
  }

  #next(lane: Lane): Job | undefined {
    let best: Job | undefined;
    for (const check of this.checks.values()) {
      if (check.givenUp) continue;
      for (const job of [this.#caseJob(check, lane), this.#refiningJob(check, lane)])
        if (job && isBefore(job, best)) best = job;
    }
    return best;
  }

  #caseJob(check: ProfileCheck, lane: Lane): Job | undefined {
    const ceiling = Number.isFinite(this.budget.ms) ? Infinity : BREADTH;
    let best: (Turn & { examination: Examination; queued: QueuedCase }) | undefined;
    for (const examination of check.examinations.values()) {
      const { requirement, counts, ended } = examination;
      const queued = !ended && lane.has(requirement) && !this.#busy.has(examination) && examination.peek();
      if (!queued) continue;
      const stage = !queued.opening ? STAGES.rest : counts.cases === 0 ? STAGES.firstCases : STAGES.openings;
      const rank = this.#turns.chargedAfter(requirement, queued, ceiling);
      const turn = { stage, rank, examination, queued };
      if (isBefore(turn, best)) best = turn;
    }
    if (!best) return undefined;
    const { stage, rank, examination, queued } = best;
    const run = async (pool: AdapterPool): Promise<void> => {
      this.#turns.take(examination.requirement, queued);
      await check.examine(pool, examination, queued);
      this.onCase(examination);
    };
    return { subject: examination, stage, rank, run };
  }

  #refiningJob(check: ProfileCheck, lane: Lane): Job | undefined {
    const [finding, ...others] = check
      .toRefine()
      .filter((each) => lane.has(each.foundBy) && !this.#busy.has(each));
    if (!finding) return undefined;
    const { started, ms, search } = this.budget;
    const halfSpent = performance.now() > started + ms / 2;
    return {
      subject: finding,
      stage: halfSpent ? -1 : STAGES.refining,
      rank: 0,
      run: (pool) => check.refine(pool, finding, shareOfTimeUntil(search.end, others.length + 3)),
    };
  }
}

function isBefore(turn: Turn, other: Turn | undefined): boolean {
  return !other || turn.stage < other.stage || (turn.stage === other.stage && turn.rank < other.rank);
}

function shareOfTimeUntil(end: number, shares: number): number {
  const now = performance.now();
  return now + (end - now) / shares;
}

function unlessStopped(error: unknown): void {
  if (!(error instanceof Stopped)) throw error;
}
