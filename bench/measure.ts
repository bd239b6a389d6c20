import { judgeGrowth } from "./growth.js";
import type { Series } from "./results.js";
import { Crash, type Subject, type Trial } from "./subjects/subject.js";
import { summarise } from "./summarise.js";
import type { Case } from "./workloads/case.js";
import { WrongAnswer } from "./workloads/outcome.js";
import type { Workload } from "./workloads/workloads.js";

const REPEATS = 5;
/** When the budget runs out, or for the smallest size, which is measured whatever the budget. */
const LEAST_REPEATS = 3;
const WARM_UP_SIZE = 1000;

export interface Entrant {
  subject: Subject;
  /** The milliseconds that it may spend on this workload, building and checking included. It counts down. */
  budget: number;
}

export interface MeasureOptions {
  sizes: number[];
  seed: number;
  /** No trial is given up on sooner than this many milliseconds. */
  patience: number;
  /** The most trials at one size. */
  repeats?: number;
  progress(text: string): void;
}

class Timeout extends Error {}

/** One subject's way up the sizes of one workload. */
class Climb {
  readonly points: Series["points"] = [];
  stopped: Series["stopped"] = null;
  readonly trials: Trial[] = [];
  /** The shortest trial at each size, in milliseconds from start to end. */
  readonly #costs = new Map<number, number>();

  constructor(
    readonly entrant: Entrant,
    private readonly patience: number,
  ) {}

  /** The milliseconds that a size needs at least, by how the cost of a trial has grown so far. */
  #price(size: number): number {
    const [last, before] = [...this.#costs].reverse();
    if (!last) return 0;
    const growth = before ? Math.log(last[1] / before[1]) / Math.log(last[0] / before[0]) : 1;
    return LEAST_REPEATS * last[1] * (size / last[0]) ** Math.min(2, Math.max(1, growth));
  }

  consider(size: number): void {
    if (this.#price(size) > Math.max(0, this.entrant.budget)) this.stopped ??= { size, why: "budget" };
  }

  async warmUp(small: Case): Promise<void> {
    await this.#attempt(small.size, () => this.entrant.subject.warmUp(small));
  }

  async repeat(built: Case, nextSize = Number.POSITIVE_INFINITY): Promise<void> {
    const cost = this.#costs.get(built.size) ?? Number.POSITIVE_INFINITY;
    // A further size tells more than a further repeat.
    const { budget } = this.entrant;
    const spare = this.#price(nextSize) <= budget ? budget - this.#price(nextSize) : budget;
    if (this.stopped || (this.trials.length >= LEAST_REPEATS && cost > spare)) return;
    const start = performance.now();
    const trial = await this.#attempt(built.size, () => this.entrant.subject.trial(built));
    if (trial) this.trials.push(trial);
    this.#costs.set(built.size, Math.min(cost, performance.now() - start));
  }

  async #attempt<T>(size: number, call: () => Promise<T>): Promise<T | undefined> {
    const start = performance.now();
    const limit = Math.min(2 ** 31 - 1, Math.max(this.patience, this.entrant.budget));
    let timer: NodeJS.Timeout | undefined;
    const timeout = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new Timeout(`no answer in ${Math.round(limit / 1000)} s`)), limit);
    });
    try {
      return await Promise.race([call(), timeout]);
    } catch (error) {
      if (!(error instanceof WrongAnswer || error instanceof Crash || error instanceof Timeout)) throw error;
      const why = error instanceof WrongAnswer ? "wrong" : error instanceof Crash ? "crash" : "timeout";
      this.stopped = { size, why, detail: error.message };
      await this.entrant.subject.stop();
      return undefined;
    } finally {
      clearTimeout(timer);
      this.entrant.budget -= performance.now() - start;
    }
  }
}

/** Measures each entrant that can run the workload, at as many sizes as its budget allows. */
export async function measure(
  workload: Workload,
  entrants: Entrant[],
  options: MeasureOptions,
): Promise<Series[]> {
  const { seed, patience, progress, repeats = REPEATS } = options;
  const small = workload.make(workload.sizes?.([WARM_UP_SIZE]).at(-1) ?? WARM_UP_SIZE, seed);
  const climbs = entrants
    .filter(({ subject }) => subject.supports(small.action.kind))
    .map((entrant) => new Climb(entrant, patience));
  for (const climb of climbs) await climb.warmUp(small);

  const sizes = workload.sizes?.(options.sizes) ?? options.sizes;
  for (const [index, size] of sizes.entries()) {
    for (const climb of climbs) climb.consider(size);
    if (climbs.every((climb) => climb.stopped)) break;
    progress(`${workload.name}, ${size.toLocaleString("en")} tasks`);
    const built = workload.make(size, seed);
    // The subjects take turns, so that a slow spell of the machine falls on all of them.
    for (let repeat = 0; repeat < repeats; repeat++) {
      for (const climb of climbs) await climb.repeat(built, sizes[index + 1]);
    }
    for (const climb of climbs) {
      const trials = climb.trials.splice(0);
      if (!climb.stopped) climb.points.push(summarise(size, built.units, trials));
    }
  }

  return climbs.map(({ entrant: { subject }, points, stopped }) => {
    // A baseline that crashes, as when memory runs out, says nothing about the subject under test.
    const isWrong =
      stopped?.why === "wrong" || (stopped?.why === "crash" && subject === entrants[0]?.subject);
    const growth = judgeGrowth(points, workload.stated);
    return { subject: subject.id, points, stopped, ...growth, ...(isWrong && { verdict: "wrong" }) };
  });
}
