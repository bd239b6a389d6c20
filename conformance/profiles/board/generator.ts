import { dependents, type Task, type State as TaskState, UNKNOWN } from "../../../src/model/board.js";
import { ancestorsIn } from "../../../src/model/order.js";
import type { Terms } from "../../core/requirement.js";
import type { Random } from "../../generators/random.js";
import { anyShape, chain, fanIn, range, type Shape } from "../../generators/shapes.js";
import type * as kit from "../histories/builder.js";
import { isUnwatched, type Order, type Source } from "../histories/draw.js";
import { type Call, MOST_TASKS, type State, standing, VIEWS } from "./calls.js";
import { rules } from "./rules.js";

type Builder = kit.Builder<State, Call>;
type Command = kit.Command<State, Call>;

/** Titles are drawn from this many, so that they are out of order and some are the start of others. */
const TITLES = 40;

/** A task with one of these standings, if any are given. A call says little if its task has no edge, so most have one. */
function some(builder: Builder, ...standings: string[]): Task | undefined {
  const {
    state: { tasks },
    terms,
    random,
  } = builder;
  const fits = (task: Task): boolean =>
    !task.subtasks && (standings.length === 0 || standings.includes(standing(tasks, task, terms.claims)));
  const hasEdge = (task: Task): boolean =>
    task.depends_on.length > 0 || dependents(tasks, task.id).length > 0;
  return (
    (random.chance(0.7) ? builder.task((task) => fits(task) && hasEdge(task)) : undefined) ??
    builder.task(fits)
  );
}

function set(state: TaskState, ...from: string[]): Command {
  return (builder) => {
    const task = some(builder, ...from);
    return task && { op: "set", id: task.id, state };
  };
}

function add(more: (on: string[]) => string[] = () => []): Command {
  return (builder) => {
    const { random } = builder;
    const on = [...new Set(range(random.pick([0, 1, 1, 2, 2, 3])).flatMap(() => some(builder)?.id ?? []))];
    return { op: "add", id: builder.newName(), on: random.shuffle([...on, ...more(on)]) };
  };
}

function edge(op: "link" | "unlink", other: (builder: Builder, task: Task) => string | undefined): Command {
  return (builder) => {
    const task = some(builder, "ready", "blocked");
    const on = task && other(builder, task);
    return task && on ? { op, id: task.id, on } : undefined;
  };
}

const anyDependency = ({ random }: Builder, task: Task): string | undefined => random.pick(task.depends_on);

/** The task itself, or one that waits for it, most often from afar. */
function anyWaiter({ random, state: { tasks } }: Builder, { id }: Task): string {
  const ancestors = ancestorsIn(tasks);
  const waiters = tasks.flatMap((other) => (ancestors(other.id).includes(id) ? other.id : []));
  return (random.chance(0.4) ? waiters.at(-1) : undefined) ?? random.pick([id, ...waiters, ...waiters]);
}

/** A tracker may end a parent along with its subtasks, so a parent gets no more once one of them has been set. */
const subtask: Command = (builder) => {
  const wasSet = (id: string): boolean => builder.calls.some((call) => call.op === "set" && call.id === id);
  const { tasks } = builder.state;
  const parent =
    builder.task(({ subtasks }) => subtasks?.length === 1 && !subtasks.some(wasSet)) ??
    builder.task(
      ({ id, depends_on, subtasks = [] }) =>
        depends_on.length + dependents(tasks, id).length === 0 && !subtasks.some(wasSet),
    );
  return { op: "add", id: builder.newName(), on: [], parent: parent?.id };
};

const remove: Command = (builder) => {
  const task = some(builder);
  return task && { op: "remove", id: task.id };
};

const finish = set("done", "ready", "active");
const cyclicLink = edge("link", anyWaiter);

/** Each command, with the capabilities of which it needs one. */
const WRITES: [Command, ...string[]][] = [
  [add()],
  [finish],
  [remove, "remove"],
  [edge("link", (builder) => some(builder)?.id), "link"],
  [set("open", "done", "cancelled"), "reopen"],
  [edge("unlink", anyDependency), "unlink"],
  [set("active", "ready"), "start"],
  [set("cancelled", "ready", "blocked", "active"), "cancel-frees", "cancel-blocks"],
  [set("held", "ready", "blocked"), "hold"],
  [set("open", "held"), "hold"],
  [subtask, "subtasks"],
];
const OTHERS: [Command, ...string[]][] = [
  [add((on) => on.slice(0, 1))],
  [edge("link", anyDependency), "link"],
  [cyclicLink, "refuses-cycles"],
  [set("active", "blocked"), "guards-start"],
  [set("done", "blocked"), "guards-done"],
  [add(() => [UNKNOWN]), "refuses-unknown"],
  [edge("link", () => UNKNOWN), "refuses-unknown-links"],
];

function commands({ claims }: Terms): Record<"writes" | "reads" | "others", Command[]> {
  const claimed = (all: typeof WRITES): Command[] =>
    all.flatMap(([command, ...needs]) =>
      needs.length === 0 || needs.some((need) => claims.has(need)) ? command : [],
    );
  const views = VIEWS.filter((view) => view === "ready" || claims.has(view));
  return { writes: claimed(WRITES), others: claimed(OTHERS), reads: views.map((op) => () => ({ op })) };
}

/** Adds a task for each node, and gives their titles. With `linked`, they come in any order and are linked afterwards. */
export function addShape(builder: Builder, shape: Shape, linked = false): string[] {
  const { random } = builder;
  const titles: string[] = [];
  const title = (node: number): string => titles[node] as string;
  const links: [number, number][] = [];
  for (const node of linked ? random.shuffle(range(shape.length)) : range(shape.length)) {
    const edges = random.shuffle(shape[node] as number[]);
    links.push(...edges.filter((other) => !title(other)).map((other): [number, number] => [node, other]));
    titles[node] = builder.newName();
    builder.make({ op: "add", id: title(node), on: edges.filter(title).map(title) });
  }
  builder.make(...links.map(([node, other]): Call => ({ op: "link", id: title(node), on: title(other) })));
  return titles;
}

/** Long paths that share dependencies, so that a search meets the same task by several ways. */
function entangled(random: Random, size: number): Shape {
  return range(size).map((task) => {
    const earlier = range(task);
    const shared = random.some(random.chance(0.5) ? earlier.slice(0, 2) : earlier, random.int(1, 2));
    return [...new Set([...random.some(earlier.slice(-2), 1), ...shared])];
  });
}

const roomOn = ({ terms, state }: Builder): number =>
  Math.min(terms.limits.nodes ?? MOST_TASKS, MOST_TASKS) - state.tasks.length;

/** The shapes of a full board, of which each comes in turn. */
const FULL: ((random: Random, size: number) => Shape)[] = [
  (_, size) => fanIn(size),
  entangled,
  (_, size) => chain(size),
  entangled,
  anyShape,
];

/** Makes some random calls, and then often finishes what is left, which brings a drifted count to light. */
export function play(builder: Builder, order: Order): void {
  const { random, terms, state } = builder;
  const { writes, reads, others } = commands(terms);
  const all = [...writes, ...others];
  builder.draws = 3;
  const [views, odds] = isUnwatched(order)
    ? [random.shuffle(reads), 0.4]
    : [reads.slice(1), random.pick([0.1, 0.3])];
  // A new task may get the id of one that is gone.
  const refill: Command = () => (builder.calls.at(-1)?.op === "remove" ? add()(builder) : undefined);
  builder.probes = [[0.6, refill], ...views.map((view): [number, Command] => [odds, view])];
  // Each command in turn is the one that a history is mostly about.
  builder.extend(random.int(8, 16), [
    [12, all[order.index % all.length] as Command],
    ...builder.some(writes, 0.7),
    ...builder.some(others, 0.1),
  ]);
  if (random.chance(0.5)) builder.extend(state.tasks.length, [[1, finish]]);
  builder.make(...reads.slice(1).map((read) => read(builder)));
}

function build(builder: Builder, order: Order): void {
  const { random, terms } = builder;
  const { index } = order;
  const isFull = index % 5 === 0;
  const size = isFull ? roomOn(builder) : Math.min(random.pick([2, 3, 3, 3, 4, 4, 5, 6]), roomOn(builder));
  const shapeOf = isFull ? (FULL[(index / 5) % FULL.length] as typeof anyShape) : anyShape;
  addShape(builder, shapeOf(random, size), terms.claims.has("link") && index % 3 === 2);
  builder.draws = 6;
  if (terms.claims.has("refuses-cycles")) builder.extend(isFull ? 12 : random.int(0, 2), [[1, cyclicLink]]);
  if (isFull) {
    // The widest task's dependencies are finished in the order given or against it, since a cap cuts one end off.
    const [widest = []] = builder.state.tasks
      .map(({ depends_on }) => depends_on)
      .sort((a, b) => b.length - a.length);
    const ids = index % 2 === 0 ? widest : widest.toReversed();
    builder.make({ op: "list" }, ...ids.map((id): Call => ({ op: "set", id, state: "done" })));
  }
  // Tasks come and go until a counter has two digits.
  if (index % 20 === 1)
    for (const _ of range(3)) for (const command of [add(), remove]) builder.extend(4, [[1, command]]);
  play(builder, order);
}

export const generator: Source<State, Call> = {
  rules,
  cases: { memory: 41, reopened: 8, killed: 10, turns: 8, raced: 26 },
  values(random) {
    const numbers = random.shuffle(range(TITLES));
    return { name: (position) => `t${numbers[position] ?? position}` };
  },
  commands,
  end: finish,
  addGraph: (builder, size) =>
    void addShape(builder, anyShape(builder.random, Math.min(size, roomOn(builder) - 1))),
  build,
  busySize: 8,
};
