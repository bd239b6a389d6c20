import type { BoardId, BoardState, BoardTask } from "../../../conformance/index.js";
import { type Avoidable, avoids, type Limits } from "../../../conformance/protocol/limits.js";
import { guardedBy, PlainBoard, type Refused } from "../../sound/plain-board.js";

/** Each move from state to state, with the capabilities of which it needs one. */
const MOVES: Record<string, string[]> = {
  "open done": [],
  "open active": ["start"],
  "active done": ["start"],
  "open held": ["hold"],
  "held open": ["hold"],
  "open cancelled": ["cancel-frees", "cancel-blocks"],
  "active cancelled": ["cancel-frees", "cancel-blocks"],
  "done open": ["reopen"],
  "cancelled open": ["reopen"],
};

function ensure(condition: unknown, what: string): void {
  if (!condition) throw new Error(`the suite sent ${what}`);
}

/** A board that crashes on every call which the spec says is never sent. */
export class WatchfulBoard extends PlainBoard {
  readonly #titles = new Set<string>();

  constructor(
    readonly claims: readonly string[],
    readonly limits: Limits = {},
  ) {
    super(claims.includes("cancel-frees"), guardedBy(claims));
  }

  avoid(name: Avoidable, isSent: boolean): void {
    ensure(!isSent || !avoids(this.limits, name), `${name}, which it avoids`);
  }

  /** A task that a call is about or depends on. */
  named(id: BoardId): BoardTask {
    ensure(!this.get(id).isParent, "a parent, and not as a parent");
    return this.get(id);
  }

  checkDependency(id: BoardId | undefined, on: BoardId, refusesUnknown: string): void {
    const isUnknown = on === this.unknownId();
    if (isUnknown) this.needs(refusesUnknown);
    else this.named(on);
    this.avoid("unknown", isUnknown);
    this.avoid("self-loops", id === on);
    this.avoid(
      "fan-out",
      this.dependents(on).some((task) => task.id !== id),
    );
  }

  needs(...capabilities: string[]): void {
    const claimed = capabilities.some((capability) => this.claims.includes(capability));
    ensure(claimed, `a call that needs ${capabilities.join(" or ")}`);
  }

  checkAdd(title: string, dependsOn: BoardId[], parent?: BoardId): void {
    const isUsed = this.#titles.has(title) || this.tasks.some((task) => task.title === title);
    ensure(/^t[0-9]+$/.test(title) && !isUsed, `the title ${title}`);
    this.#titles.add(title);
    ensure(this.tasks.length < Math.min(this.limits.nodes ?? 8, 8), "a task too many");
    this.avoid("repeats", new Set(dependsOn).size < dependsOn.length);
    for (const on of dependsOn) this.checkDependency(undefined, on, "refuses-unknown");
    if (parent === undefined) return;
    this.needs("subtasks");
    const above = this.get(parent);
    const edges = dependsOn.length + above.depends_on.length + this.dependents(parent).length;
    ensure(edges === 0 && above.parent === undefined, "a subtask with an edge, or under a task with one");
    const family = this.tasks.filter((task) => task === above || task.parent === parent);
    ensure(
      family.every(({ state }) => state === "open"),
      "a subtask beside or under a task that is not open",
    );
  }

  checkTakingOut(task: BoardTask): void {
    ensure(
      !this.isBlocked(task) || this.dependents(task.id).length === 0,
      "the end of a task within a chain",
    );
  }

  override set(id: BoardId, state: BoardState): Refused | undefined {
    const task = this.named(id);
    const capabilities = MOVES[`${task.state} ${state}`];
    ensure(capabilities, `a move from ${task.state} to ${state}`);
    if (capabilities?.length) this.needs(...capabilities);
    const isGuarded = task.state === "open" && this.guarded.includes(state);
    if (state === "done" || state === "active")
      ensure(isGuarded || !this.isBlocked(task), `a blocked task to ${state}`);
    if (state === "cancelled") this.checkTakingOut(task);
    return super.set(id, state);
  }

  override link(id: BoardId, on: BoardId): Refused | undefined {
    this.needs("link");
    ensure(this.named(id).state === "open", "a link of a task that is not open");
    ensure(this.get(id).parent === undefined, "a link of a subtask");
    this.checkDependency(id, on, "refuses-unknown-links");
    this.avoid("repeats", this.get(id).depends_on.includes(on));
    const reachesOpenly = (from: BoardTask): boolean =>
      from.state === "open" && (from.id === id || this.dependencies(from).some(reachesOpenly));
    if (this.has(on) && this.reaches(on, id)) {
      this.needs("refuses-cycles");
      this.avoid(
        "partial-cycles",
        this.tasks.some((task) => task.id !== id && task.depends_on.length === 0),
      );
      ensure(reachesOpenly(this.get(on)), "a cycle with a task that is not open");
    }
    return super.link(id, on);
  }

  override unlink(id: BoardId, on: BoardId): Refused | undefined {
    this.needs("unlink");
    const { state, depends_on } = this.named(id);
    ensure(state === "open" && depends_on.includes(on), "an unlink of no open task's dependency");
    return super.unlink(id, on);
  }
}
