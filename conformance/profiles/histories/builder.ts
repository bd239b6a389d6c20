import type { Terms } from "../../core/requirement.js";
import type { Random } from "../../generators/random.js";
import { attempt, type Call, changes, type Made, type Rules, type State } from "./rules.js";

/** One way to make up a call. It gives nothing if no task suits, and need not look at the claims. */
export type Command<S extends State, C extends Call> = (builder: Builder<S, C>) => C | undefined;
type Weighted<S extends State, C extends Call> = [weight: number, command: Command<S, C>][];

/** What a history's adds are like besides their edges, the same from its start to its end. */
export interface Values<C extends Call> {
  name(position: number): string;
  fill?(call: C): C;
}

/** Makes up a history call by call, and keeps the model's state so that each call can suit it. */
export class Builder<S extends State, C extends Call> {
  past: Made<S, C>[] = [];
  /** Of this many calls that are drawn, the one that meets the most new situations is made. */
  draws = 1;
  /** What follows a change, each at its odds. Reads find hidden state that one kind of call leaves stale. */
  probes: Weighted<S, C> = [];
  readonly #met = new Set<string>();
  #names = 0;

  constructor(
    readonly rules: Rules<S, C>,
    readonly random: Random,
    readonly terms: Terms,
    private readonly values: Values<C>,
  ) {}

  get state(): S {
    return this.past.at(-1)?.after ?? this.rules.init;
  }

  get calls(): C[] {
    return this.past.map(({ call }) => call);
  }

  newName(): string {
    return this.values.name(this.#names);
  }

  useUpName(): void {
    this.#names++;
  }

  /** A task that passes the test. One that the last change touched is likelier, and so is the first or last of many. */
  task(test: (task: S["tasks"][number]) => boolean = () => true): S["tasks"][number] | undefined {
    const { random } = this;
    const fitting = this.state.tasks.filter(test);
    if (fitting.length > 12 && random.chance(0.5)) return fitting.at(random.pick([0, -1, -1]));
    const earlier = this.past.findLast(changes)?.before.tasks ?? [];
    const touched =
      fitting.length <= 12 && random.chance(0.3) ? fitting.filter((each) => !earlier.includes(each)) : [];
    return random.pick(touched.length > 0 ? touched : fitting);
  }

  /** The call on the model, if it may be made now. It is not kept. */
  try(call: C | undefined): Made<S, C> | undefined {
    return call && attempt(this.rules, this.state, this.values.fill?.(call) ?? call, this.terms);
  }

  keep(made: Made<S, C> | undefined): void {
    if (!made) return;
    if (this.draws > 1)
      for (const situation of this.rules.situations(made, this.past)) this.#met.add(situation);
    this.past.push(made);
    if (made.call.op === "add") this.useUpName();
  }

  /** Makes those of the calls that may be made. */
  make(...calls: (C | undefined)[]): void {
    for (const call of calls) this.keep(this.try(call));
  }

  /** How many situations the call would be the first to meet. */
  #gain(made: Made<S, C>): number {
    return new Set(this.rules.situations(made, this.past).filter((situation) => !this.#met.has(situation)))
      .size;
  }

  /** The best of several draws that may be made. */
  best(
    draw: () => C | undefined,
    draws: number,
    score: (made: Made<S, C>) => number,
  ): Made<S, C> | undefined {
    const choices = Array.from({ length: draws }, () => this.try(draw()) ?? []).flat();
    const scores = choices.length > 1 ? choices.map(score) : [0];
    return choices[scores.indexOf(Math.max(...scores))];
  }

  /** Makes `count` calls, each by a command that is picked by weight. There are fewer if few can be made. */
  extend(count: number, commands: Weighted<S, C>): void {
    for (let [left, tries] = [count, 4 * count]; left > 0 && tries > 0; tries--) {
      const command = this.random.weighted(commands);
      const made = this.best(
        () => command(this),
        this.draws,
        (each) => this.#gain(each),
      );
      this.keep(made);
      if (made) left--;
      if (!made || !changes(made)) continue;
      for (const [odds, probe] of this.probes) if (this.random.chance(odds)) this.make(probe(this));
    }
  }

  /** A random subset of the commands, with random weights. Leaving some out makes the others meet more often. */
  some(commands: Command<S, C>[], odds: number): Weighted<S, C> {
    const { random } = this;
    const chosen = [random.pick(commands), ...commands.filter(() => random.chance(odds))];
    return chosen.map((command) => [random.pick([1, 2, 4]), command]);
  }
}
