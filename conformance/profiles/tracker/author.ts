import type { Dice } from "../../graphs/dice.js";
import { plainName } from "../../graphs/shapes.js";
import type { Claims } from "../../protocol/hello.js";
import { STATUSES, type Status } from "../../protocol/messages.js";
import { sideEffects } from "./aspects.js";
import type { CallStep, Ref } from "./history.js";
import { Ledger, settlesForcing } from "./ledger.js";
import { type Item, isTerminal, prerequisites } from "./list.js";

/** How often each kind of move is made. */
export const USUAL_MOVES = {
  add: 0.5,
  start: 1.2,
  succeed: 2,
  fail: 2,
  force: 1,
  anyChange: 0.8,
  retry: 2,
  link: 2,
  claim: 0.8,
  next: 0.5,
  causes: 0.5,
  get: 0.3,
  render: 0.2,
  unknownId: 0.15,
  unknownDependency: 0,
};
export type Moves = typeof USUAL_MOVES;

const NEEDS = {
  retry: "retry",
  link: "edges",
  claim: "queue",
  next: "queue",
  causes: "causes",
  render: "render",
} as const;
const UNKNOWN_IDS = [1, 1, 1, 2, 99, 0, 0, -1];
const PRIORITIES = [
  -1,
  0,
  0,
  1,
  1,
  2,
  9,
  10,
  -2,
  -10,
  100,
  2 ** 31,
  -(2 ** 32),
  2 ** 32 + 1,
  2 ** 53 - 1,
  2 ** 53 - 2,
];

const is =
  (...statuses: Status[]) =>
  (item: Item): boolean =>
    statuses.includes(item.status);
const isOpen = (item: Item): boolean => !isTerminal(item);

/** Writes a history with an eye on the oracle, so that most calls do something and the rest just miss. */
export class Author {
  readonly steps: CallStep[] = [];
  readonly #ledger: Ledger;
  readonly #names = new Map<number, string>();
  #added = 0;

  /** `uses` is the part of the claims that this history draws on. */
  constructor(
    private readonly dice: Dice,
    private readonly uses: Claims,
  ) {
    this.#ledger = new Ledger(uses);
  }

  get tasks(): readonly Item[] {
    return this.#ledger.list;
  }

  nameOf(item: Item): string {
    return this.#names.get(item.id) as string;
  }

  write(step: CallStep): void {
    const moment = this.#ledger.play(step);
    if (!moment) return;
    this.steps.push(step);
    if (step.op !== "add") return;
    this.#added++;
    if (moment.target !== undefined) this.#names.set(moment.target, step.name);
  }

  priority(): number | undefined {
    const { dice } = this;
    if (!this.uses.has("queue") || dice.chance(0.35)) return undefined;
    return dice.chance(0.7) ? dice.int(-2, 3) : dice.pick(PRIORITIES);
  }

  /** One move, and at times a look at what `list` does not show. Tasks are added briskly up to `wanted`. */
  move(moves: Moves, wanted: number): void {
    const { dice, uses } = this;
    const weights = {
      ...moves,
      add: this.tasks.length < wanted ? moves.add + (this.tasks.length < 2 ? 30 : 10) : moves.add,
    };
    if (!settlesForcing(uses)) weights.force = 0;
    for (const [move, capability] of Object.entries(NEEDS))
      if (!uses.has(capability)) weights[move as keyof Moves] = 0;
    const move = dice.weighted(
      Object.entries(weights).map(([name, weight]) => [weight, name as keyof Moves] as const),
    );

    // Of two proposals the one that moves more tasks is the likelier to find a fault.
    const proposals = [
      this.#propose(move),
      ...(move !== "add" && dice.chance(0.5) ? [this.#propose(move)] : []),
    ];
    const [step] = proposals
      .filter((step) => step !== undefined)
      .sort((a, b) => this.#reach(b) - this.#reach(a));
    if (!step) return;
    const before = this.tasks;
    this.write(step);
    if (before === this.tasks) return;
    if (uses.has("queue") && dice.chance(0.15 * moves.next)) this.write({ op: "next" });
    if (uses.has("causes") && dice.chance(0.15 * moves.causes)) this.askCauses();
  }

  askCauses(): void {
    for (const item of this.dice.some(this.tasks.filter(is("FAILED")), 6))
      this.write({ op: "causes", task: this.nameOf(item) });
  }

  /** Works the list off in up to `calls` calls, which brings a drifted counter or a stale queue to light. */
  finish(calls: number): void {
    const { dice, uses } = this;
    if (uses.has("causes")) this.askCauses();
    for (const end = this.steps.length + calls; this.steps.length < end; ) {
      const retriable = (item: Item): boolean =>
        item.failedByHand && !prerequisites(this.tasks, item).some(is("FAILED"));
      const failed = uses.has("retry") ? this.#some(retriable) : undefined;
      const active = this.#some(
        (item) => is("READY_TO_EXECUTE", "IN_PROGRESS")(item) && item.subtasks.length === 0,
      );
      if (failed && (!active || dice.chance(0.7))) this.write({ op: "retry", task: failed });
      else if (!active) break;
      else if (uses.has("queue") && this.tasks.some(is("READY_TO_EXECUTE")) && dice.chance(0.4))
        this.write({ op: "claim" });
      else this.write({ op: "change", task: active, status: "SUCCEEDED" });
    }
    if (uses.has("queue")) this.write({ op: "next" });
  }

  #reach(step: CallStep): number {
    const call = this.#ledger.resolve(step);
    return call ? sideEffects(this.#ledger.foresee(call)).length : -1;
  }

  #some(test: (item: Item) => boolean): string | undefined {
    const fitting = this.tasks.filter(test);
    return fitting.length > 0 ? this.nameOf(this.dice.pick(fitting)) : undefined;
  }

  /** Mostly a task that passes `test`, and otherwise any. */
  #mostly(test: (item: Item) => boolean): string | undefined {
    return (this.dice.chance(0.8) ? this.#some(test) : undefined) ?? this.#some(() => true);
  }

  #propose(move: keyof Moves): CallStep | undefined {
    const { dice } = this;
    const change = (task: Ref | undefined, status: Status): CallStep | undefined =>
      task === undefined ? task : { op: "change", task, status };
    const about = (op: "get" | "retry" | "causes", task: Ref | undefined): CallStep | undefined =>
      task === undefined ? task : { op, task };
    const link = (task: Ref | undefined, on: Ref | undefined): CallStep | undefined =>
      task === undefined || on === undefined ? undefined : { op: "link", task, on };
    const unknown = (): number => dice.pick(UNKNOWN_IDS);
    switch (move) {
      case "add":
        return this.#addition();
      case "unknownDependency": {
        const step = this.#addition();
        return { ...step, on: step.on.toSpliced(dice.int(0, step.on.length), 0, unknown()) };
      }
      case "start":
        return change(this.#some(is("READY_TO_EXECUTE")), "IN_PROGRESS");
      case "succeed":
        return change(this.#some(is("READY_TO_EXECUTE", "IN_PROGRESS")), "SUCCEEDED");
      case "fail":
        return change(this.#some(isOpen), "FAILED");
      case "force":
        return change(this.#some(is("BLOCKED")), dice.pick(["READY_TO_EXECUTE", "IN_PROGRESS", "SUCCEEDED"]));
      case "anyChange":
        return change(
          this.#some(() => true),
          dice.pick(STATUSES),
        );
      case "retry":
        return about(
          "retry",
          dice.chance(0.7) ? this.#some(({ failedByHand }) => failedByHand) : this.#mostly(is("FAILED")),
        );
      case "link":
        return link(
          this.#mostly(is("BLOCKED", "READY_TO_EXECUTE")),
          this.#some(() => true),
        );
      case "causes":
      case "get":
        return about(move, this.#mostly(move === "get" ? () => true : is("FAILED")));
      case "unknownId": {
        const known = this.#some(() => true);
        return dice.pick([
          about("get", unknown()),
          change(unknown(), dice.pick(STATUSES)),
          ...(["retry", "causes"] as const)
            .filter((op) => this.uses.has(op))
            .map((op) => about(op, unknown())),
          ...(this.uses.has("edges") ? [link(unknown(), known), link(known, unknown()), link(1, 1)] : []),
          ...(this.uses.has("subtasks") ? [{ ...this.#addition(), parent: unknown() }] : []),
        ]);
      }
      default:
        return { op: move };
    }
  }

  #addition(): Extract<CallStep, { op: "add" }> {
    const { dice } = this;
    const parent =
      this.uses.has("subtasks") && dice.chance(0.45)
        ? this.#mostly(dice.chance(0.3) ? is("IN_PROGRESS") : isOpen)
        : undefined;
    const count = dice.weighted([
      [parent ? 6 : 2.5, 0],
      [4, 1],
      [2.5, 2],
      [1, 3],
    ]);
    const newest = this.tasks.at(-1);
    const picks = Array.from({ length: count }, () =>
      newest && dice.chance(0.3) ? this.nameOf(newest) : this.#mostly(isOpen),
    );
    const on = [...new Set(picks)].filter((name) => name !== undefined);
    return { op: "add", name: plainName(this.#added), on, parent, priority: this.priority() };
  }
}
