import { judgeGrowth, SPAN } from "./results/growth.js";
import type { Point, Series } from "./results/results.js";
import { SMALLEST_CASE } from "./sizes.js";
import { Crash, type Subject, type Timing, type Trial } from "./subjects/subject.js";
import { type Case, WrongAnswer } from "./workloads/case.js";
import type { Phase, Workload } from "./workloads/workload.js";

/** A trial is stopped at the longest of these: so many milliseconds, so many times its estimate, and its allowance. */
const TIMEOUT = { ms: 10_000, estimates: 8 };
const LONGEST_TIMER = 2 ** 31 - 1;
/** How often each of the largest sizes is tried, and how often if its verdict stays unclear. */
const TRIALS = { usual: 3, most: 5 };
/** A subject that has got this far is warm. A baseline can begin here. */
const WARM_SIZE = 1000;
/** The finest step of any clock, in nanoseconds. */
const FINEST = 1000;

class Timeout extends Error {}

interface AtSize {
  size: number;
  units: number;
  trials: Trial[];
  /** The shortest trial in milliseconds, building and checking included. */
  cost: number;
}

/** The trials of one subject on one workload, at ascending sizes. */
export class Measurement {
  #failure: Series["stopped"] = null;
  readonly #measured: AtSize[] = [];
  readonly #smallest: Trial[] = [];

  constructor(
    readonly subject: Subject,
    readonly workload: Workload,
    private readonly sizes: number[],
    private readonly caseAt: (size: number) => Case,
    private readonly isUnderTest: boolean,
  ) {}

  get largestSize(): number {
    return this.#measured.at(-1)?.size ?? 0;
  }

  get nextSize(): number | undefined {
    return this.#failure ? undefined : this.sizes.find((size) => size > this.largestSize);
  }

  /** The sizes at which a trial would help to settle a verdict, the most useful first. */
  sizesToSettle(phases = this.workload.phases): number[] {
    const { stated } = this.workload;
    const needs = phases.flatMap(({ phase }) => judgeGrowth(this.series(phase), stated).needs ?? []);
    if (needs.length === 0) return [];
    const repeats = needs.includes("more trials") ? this.#triedFewerThan(TRIALS.usual) : [];
    return [...repeats, ...(this.nextSize ? [this.nextSize] : []), ...this.#triedFewerThan(TRIALS.most)];
  }

  /** The same for getting to `size`, and for repeating the largest sizes. */
  sizesToReach(size: number): number[] {
    const { nextSize = Infinity } = this;
    const least = Math.max(nextSize, Math.min(WARM_SIZE, size / SPAN));
    return [
      ...this.sizes.filter((one) => one >= least && one <= size).slice(0, 1),
      ...this.#triedFewerThan(TRIALS.usual),
    ];
  }

  /** The milliseconds that one trial will take, by how the cost of a trial has grown so far. */
  estimate(size: number): number {
    const [last, before] = this.#measured.toReversed();
    if (!last || size <= last.size) return this.#at(size)?.cost ?? 0;
    const growth = before ? Math.log(last.cost / before.cost) / Math.log(last.size / before.size) : 1;
    return last.cost * (size / last.size) ** Math.min(2, Math.max(1, growth));
  }

  async trial(size: number, allowedMs: number): Promise<void> {
    const { subject } = this;
    const small = this.caseAt(Math.min(SMALLEST_CASE, size));
    const limit = Math.max(TIMEOUT.ms, TIMEOUT.estimates * this.estimate(size), allowedMs);
    let reached = small.size;
    try {
      if (this.#smallest.length === 0) await within(limit, subject.warmUp(small));
      // The fixed cost falls as the subject warms up, so it is measured again and again.
      if (this.#smallest.length === 0 || size >= WARM_SIZE)
        this.#smallest.push(await within(limit, subject.trial(small)));
      reached = size;
      const built = this.caseAt(size);
      const start = performance.now();
      const trial = await within(limit, subject.trial(built));
      if (!this.#at(size)) this.#measured.push({ size, units: built.units, trials: [], cost: Infinity });
      const at = this.#at(size) as AtSize;
      at.trials.push(trial);
      at.cost = Math.min(at.cost, Math.max(1, performance.now() - start));
    } catch (error) {
      if (!(error instanceof WrongAnswer || error instanceof Crash || error instanceof Timeout)) throw error;
      const why = error instanceof WrongAnswer ? "wrong" : error instanceof Crash ? "crash" : "timeout";
      this.#failure = { size: reached, why, detail: error.message };
      await subject.stop();
    }
  }

  series(phase: Phase): Series {
    const timingsOf = (trials: Trial[]): Timing[] => trials.flatMap((trial) => trial[phase] ?? []);
    const largest = timingsOf(this.#measured.at(-1)?.trials ?? []);
    const isElapsed = largest.length > 0 && largest.every(({ processor }) => processor === undefined);
    // A trial that was held up has no processor time. Its elapsed time is an upper bound, which a faster trial replaces.
    const read = ({ processor, elapsed }: Timing): number =>
      Math.round(isElapsed ? elapsed : (processor ?? elapsed));
    const ticks = isElapsed ? [] : largest.map(({ tick = 0 }) => tick);
    const resolution = Math.max(FINEST, Math.min(...timingsOf(this.#smallest).map(read)), ...ticks);

    const points = this.#measured.map(({ size, units, trials }): Point => {
      const timings = timingsOf(trials);
      const { bytes, peakBytes } = timings[0] as Timing;
      const bytesPerTask = bytes ? Math.round((10 * bytes) / size) / 10 : null;
      return { size, units, samples: timings.map(read), resolution, bytesPerTask, peakBytes };
    });
    const { nextSize } = this;
    const stopped = this.#failure ?? (nextSize ? { size: nextSize, why: "budget" } : null);
    const { exponent, verdict } = judgeGrowth({ points, stopped }, this.workload.stated);
    const { id: subject, via } = this.subject;
    const clock = isElapsed ? "elapsed" : "processor";
    return { subject, via, clock, points, stopped, exponent, verdict: this.#isWrong() ? "wrong" : verdict };
  }

  /** A runner that crashes past some size has only shown its limit. A baseline's crash is nobody's fault. */
  #isWrong(): boolean {
    if (this.#failure?.why !== "crash") return this.#failure?.why === "wrong";
    return this.isUnderTest && (this.workload.profile === "tracker" || this.#measured.length === 0);
  }

  /** Those of the sizes that growth is judged on, the least tried first. A wrong answer leaves none open. */
  #triedFewerThan(trials: number): number[] {
    const { why, size: failedAt = Infinity } = this.#failure ?? {};
    const first = this.#measured.slice(0, -2).findLastIndex(({ size }) => size * SPAN <= this.largestSize);
    return this.#measured
      .slice(Math.max(0, first))
      .filter((at) => at.trials.length < trials && at.size < failedAt && why !== "wrong")
      .sort((a, b) => a.trials.length - b.trials.length)
      .map(({ size }) => size);
  }

  #at(size: number): AtSize | undefined {
    return this.#measured.find((at) => at.size === size);
  }
}

function within<T>(ms: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(new Timeout(`no answer in ${Math.round(ms / 1000)} s`));
    const timer = setTimeout(giveUp, Math.min(ms, LONGEST_TIMER));
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
