import type { BoardId, BoardState, BoardTask, Implementation } from "../../../conformance/index.js";
import type { Capability } from "../../../conformance/profiles/registry.js";
import type { Limits } from "../../../conformance/protocol/limits.js";
import { STATES } from "../../../src/model/board.js";
import { BoardStore } from "../../sound/board-store.js";
import { type PlainTask, REFUSED, type Refused } from "../../sound/plain-board.js";
import { WatchfulBoard } from "./watchful-board.js";

/** A number from 0 to `count` - 1 that depends on the facts alone. */
type Choose = (count: number, ...facts: unknown[]) => number;

/** Ids to give, the first that is free first. So all but the last list give a removed task's id again at once. */
const ID_LISTS: ((board: ContraryBoard) => BoardId[])[] = [
  () => [0, 1, 2, 3, 4, 5, 6, 7],
  () => [1, "1", 0, "0", -1, "", "01", Number.MAX_SAFE_INTEGER],
  () => ["t2", "t1", "__proto__", "constructor", "null", "a,b", "A", "a"],
  ({ given }) => [`é\n${given.length}`],
];

/** A board that takes every liberty that the spec gives it. */
class ContraryBoard extends WatchfulBoard {
  constructor(
    claims: readonly string[],
    limits: Limits,
    private readonly choose: Choose,
  ) {
    super(claims, limits);
  }

  /** Never, always or at times, by the seed. */
  takes(liberty: string, ...facts: unknown[]): boolean {
    const habit = this.choose(3, liberty);
    return habit === 2 ? this.choose(2, liberty, this.tasks, facts) === 0 : habit === 1;
  }

  shuffled<T>(items: T[]): T[] {
    return items.toSorted((a, b) => this.choose(100, a, items) - this.choose(100, b, items));
  }

  override newId(): BoardId {
    return ID_LISTS[this.choose(ID_LISTS.length, "ids")]?.(this).find((id) => !this.has(id)) as BoardId;
  }

  override add(title: string, dependsOn: BoardId[], parent?: BoardId): BoardId | Refused {
    this.checkAdd(title, dependsOn, parent);
    const repeats = new Set(dependsOn).size < dependsOn.length;
    return repeats && this.takes("refusing repeats") ? REFUSED : super.add(title, dependsOn, parent);
  }

  override link(id: BoardId, on: BoardId): Refused | undefined {
    const had = this.get(id).depends_on.includes(on);
    return super.link(id, on) ?? (had && this.takes("refusing a second link") ? REFUSED : undefined);
  }

  override remove(id: BoardId): Refused | undefined {
    this.needs("remove");
    const task = this.named(id);
    this.checkTakingOut(task);
    const hasEnded = task.state === "done" || task.state === "cancelled";
    if (hasEnded && this.takes("keeping what has ended")) return REFUSED;
    return this.dependents(id).length > 0 && this.takes("keeping dependencies") ? REFUSED : super.remove(id);
  }

  active(): BoardId[] {
    return this.tasks
      .filter(({ state, id }) => state === "active" && this.takes("active", id))
      .map(({ id }) => id);
  }

  override ready(): BoardId[] {
    const isShown = ({ id, isParent, parent }: PlainTask): boolean =>
      (!isParent && parent === undefined) || this.takes(isParent ? "ready parents" : "ready subtasks", id);
    const shown = super.ready().filter((id) => isShown(this.get(id)));
    return this.shuffled([...shown, ...this.active(), ...this.active()]);
  }

  override next(): BoardId | undefined {
    this.needs("next");
    return this.ready()[0];
  }

  override list(): BoardTask[] {
    this.needs("list");
    const removed = this.takes("removed ids") ? this.given.filter((id) => !this.has(id)) : [];
    const listed = this.tasks.map((task) => {
      const shown = this.dependencies(task)
        .filter((other) => !this.satisfies(other) || this.takes("satisfied dependencies", other))
        .map(({ id }) => id);
      return {
        ...task,
        state: task.isParent ? (STATES[this.choose(STATES.length, this.tasks)] as BoardState) : task.state,
        depends_on: this.shuffled([...shown, ...(this.takes("repeats") ? shown : []), ...removed]),
      };
    });
    return this.shuffled(listed);
  }
}

function limitsBy(choose: Choose): Limits {
  const avoid = (["self-loops", "partial-cycles", "repeats", "unknown", "fan-out"] as const).filter(
    (name) => choose(4, name) === 0,
  );
  return { nodes: [undefined, undefined, 4, 6, 50][choose(5, "limit")], avoid };
}

/** A lawful board that differs from the reference wherever it may, and crashes on what is never sent. */
export function contraryBoard(
  capabilities: Capability<"board">[],
  choose: Choose,
  limits = limitsBy(choose),
): Implementation {
  const create = () => new ContraryBoard(capabilities, limits, choose);
  return {
    name: "contrary board",
    version: "0",
    limits,
    board: { capabilities, create, open: (folder) => new BoardStore(folder, create).asBoard() },
  };
}
