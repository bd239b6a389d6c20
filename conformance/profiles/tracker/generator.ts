import { awkwardText, LONG_TEXT } from "../../generators/awkward.js";
import type { Random } from "../../generators/random.js";
import {
  anyShape,
  LARGE_SHAPES,
  type LargeShape,
  largeShape,
  plainName,
  range,
  type Shape,
} from "../../generators/shapes.js";
import type { Values } from "../histories/builder.js";
import type { Order, Source } from "../histories/draw.js";
import type { Call, State } from "./calls.js";
import { type Builder, COMMANDS, commandsUnder } from "./commands.js";
import { rules } from "./rules.js";

/** Past the usual caps of 100 levels and of 256 items. */
const LARGEST = { depth: 134, width: 274 };
/** A larger graph has few paths, unless `scale` is claimed. */
const MOST_ENTANGLED = 12;

/** Where a byte, a float, a 32-bit integer and a double run out. */
const PRIORITY_BASES = [254, 2 ** 25, 2 ** 31 - 2, -(2 ** 31) - 2, 2 ** 32 - 2, 2 ** 53 - 4, 1 - 2 ** 53];

/** One case in so many is large. The first rounds of them have each shape at its largest. */
function largeOf({ index, storage, opening }: Order): { shape: LargeShape; round: number } | undefined {
  const every = storage === "memory" ? 40 : 20;
  if (opening || (storage !== "memory" && storage !== "reopened") || index % every !== 10) return undefined;
  const count = Math.floor(index / every);
  return {
    shape: LARGE_SHAPES[count % LARGE_SHAPES.length] as LargeShape,
    round: Math.floor(count / LARGE_SHAPES.length),
  };
}

function values(random: Random, order: Order): Values<Call> {
  // What is stored costs more to try, so it gets more of everything.
  const rich = order.opening || order.storage === "reopened";
  const [base, spread] = [random.pick(PRIORITY_BASES), random.pick([2, 7, 60])];
  const priorities = [() => random.int(-2, 3), () => random.int(0, spread), () => random.int(-12, 120)];
  const isHuge = !largeOf(order) && random.chance(order.opening ? 0.6 : rich ? 0.3 : 0.1);
  const huge = (): number => (random.chance(0.25) ? random.pick(PRIORITY_BASES) : base) + random.int(0, 3);
  const priority = isHuge ? huge : random.pick(priorities);
  const odds = {
    priority: order.claims.has("queue") && (rich || largeOf(order) || random.chance(0.7)) ? 0.8 : 0,
    text: order.opening || random.chance(rich ? 0.7 : 0.15) ? 0.5 : 0,
    repeat: order.opening || random.chance(0.15) ? 0.3 : 0,
  };
  const usual = awkwardText(random);
  function text(): string {
    if (!order.opening && random.chance(rich ? 0.02 : 0.005)) return LONG_TEXT;
    return random.chance(0.15)
      ? usual
      : range(random.chance(rich ? 0.6 : 0.2) ? 5 : 1)
          .map(() => awkwardText(random))
          .join("");
  }
  return {
    name: plainName,
    fill(call) {
      if (call.op !== "add") return call;
      const { on } = call;
      return {
        ...call,
        on:
          on.length > 0 && random.chance(odds.repeat)
            ? on.toSpliced(random.int(0, on.length), 0, random.pick(on))
            : on,
        description: random.chance(odds.text) ? text() : undefined,
        priority: random.chance(odds.priority) ? priority() : undefined,
      };
    },
  };
}

/** Adds a task for each node. Its edges are given at once, linked later in any order, or made of subtasks. */
export function addShape(builder: Builder, shape: Shape, way: "adds" | "edges" | "subtasks" = "adds"): void {
  const { random } = builder;
  const names: string[] = [];
  const links: Call[] = [];
  for (const node of way === "edges" ? random.shuffle(range(shape.length)) : range(shape.length)) {
    const name = builder.newName();
    names[node] = name;
    const edges = shape[node] as number[];
    const on = (shape.length <= MOST_ENTANGLED ? random.shuffle(edges) : edges).map(
      (other) => names[other] as string,
    );
    builder.make({
      op: "add",
      name,
      on: way === "adds" ? on : [],
      parent: way === "subtasks" ? on[0] : undefined,
    });
  }
  for (const [node, edges] of way === "edges" ? shape.entries() : [])
    for (const other of edges)
      links.push({ op: "link", task: names[node] as string, on: names[other] as string });
  builder.make(...random.shuffle(links));
}

function anyWay({ random, terms }: Builder): "adds" | "edges" | "subtasks" {
  const way = random.pick(["adds", "adds", "adds", "edges", "subtasks"] as const);
  return way === "adds" || terms.claims.has(way) ? way : "adds";
}

function addGraph(builder: Builder, wanted: number): void {
  const { random, terms, state } = builder;
  // Under a limit, some room is left for the calls to come.
  const size = Math.min(
    wanted,
    Math.ceil(0.75 * ((terms.limits.nodes ?? Number.POSITIVE_INFINITY) - state.tasks.length)),
  );
  const narrow = (): Shape =>
    largeShape(random, random.pick([...LARGE_SHAPES, "fanIn", "forest"]), { depth: size, width: size });
  addShape(builder, size <= MOST_ENTANGLED ? anyShape(random, size) : narrow(), anyWay(builder));
}

/** Makes the first of these that can be made, again and again. That brings a drifted counter or a stale queue to light. */
export function workOff(builder: Builder, calls: number): void {
  const { random, terms, past } = builder;
  const { retry, claim, succeed } = COMMANDS;
  const claiming = terms.claims.has("queue") ? random.pick([0, 1, 20]) : 0;
  for (let left = calls, idle = 0; left > 0 && idle < 4; left--) {
    const before = builder.state;
    const retrying =
      terms.claims.has("retry") && before.tasks.some(({ failedByHand }) => failedByHand) ? 4 : 0;
    const isReady = before.tasks.some(({ status }) => status === "READY_TO_EXECUTE");
    builder.extend(1, [
      [retrying, retry],
      [isReady ? claiming : 0, claim],
      [1, succeed],
    ]);
    idle = past.at(-1)?.after.tasks === before.tasks ? idle + 1 : 0;
  }
}

/** These two calls undo each other, so a cap on them or a count that drifts shows only after many rounds. */
function failAndRetry(builder: Builder, rounds: number): void {
  const failure = COMMANDS.fail(builder);
  if (failure?.op !== "change" || !builder.terms.claims.has("retry")) return;
  for (const _ of range(rounds)) builder.make(failure, { op: "retry", task: failure.task });
}

/** Every read, and every attempt at a cycle, a few times. */
function inspect(builder: Builder): void {
  const { render, next, get, causes, linkCycle, subtaskCycle } = COMMANDS;
  const commands = [render, next, get, ...range(3).flatMap(() => [causes, linkCycle]), subtaskCycle];
  for (const command of commands) builder.make(command(builder));
}

function build(builder: Builder, order: Order): void {
  const { random, terms } = builder;
  const { writes, reads, others } = commandsUnder(terms);
  const large = largeOf(order);
  const forcing = terms.claims.has("forced") && order.index % 8 === 1;
  const size = random.weighted([
    [forcing ? 4 : 14, random.int(2, 5)],
    [4, random.int(6, 12)],
    [2, random.int(13, 40)],
  ]);
  if (large) {
    const most = (limit: number): number =>
      Math.min(large.round < 2 ? limit : random.int(41, limit), terms.limits.nodes ?? limit);
    const shape = largeShape(random, large.shape, { depth: most(LARGEST.depth), width: most(LARGEST.width) });
    addShape(builder, shape, large.round < 2 ? "adds" : anyWay(builder));
  } else addGraph(builder, size);

  const tasks = builder.state.tasks.length;
  if (tasks > MOST_ENTANGLED) {
    // Random calls on so many tasks seldom reach far, so some roots fail, which does.
    inspect(builder);
    const fails = large ? terms.claims.has("retry") || order.index % 80 < 40 : random.chance(0.5);
    builder.extend(fails ? Math.min(20, tasks / 2) : 0, [[1, COMMANDS.failReady]]);
    inspect(builder);
  } else {
    const probes = [...reads, ...(terms.claims.has("strict") ? [COMMANDS.force] : [])];
    const odds = random.pick([0, 0.3, 1]);
    builder.probes = random.some(probes, random.int(1, 3)).map((probe) => [odds, probe]);
  }
  if (forcing) {
    // Tasks are forced ahead, and then some of what they wait for fails.
    builder.extend(random.int(1, 3), [[1, COMMANDS.force]]);
    builder.extend(random.int(0, 3), [[1, COMMANDS.failRoot]]);
    inspect(builder);
  }
  const odds = order.storage === "memory" ? random.pick([0.3, 0.6, 0.9]) : 0.9;
  for (const _ of range(large ? Number(large.round >= 2) : random.int(1, 3))) {
    const commands = [...builder.some(writes, odds), ...builder.some([...reads, ...others], odds / 2)];
    builder.extend(random.int(3, 8 + Math.min(tasks, 20) / 2), commands);
    if (random.chance(0.3)) inspect(builder);
  }
  if (!large && order.index % 10 === 3) failAndRetry(builder, random.int(3, 12));
  if (order.storage === "reopened" && order.index % 12 === 4) {
    // A store may rewrite what it holds after many writes, and lose some of it.
    builder.extend(2, [[1, COMMANDS.fail]]);
    addGraph(builder, LARGEST.depth);
    inspect(builder);
    workOff(builder, 10);
  } else if (large || random.chance(0.6)) workOff(builder, 2 * builder.state.tasks.length + 4);
}

export const generator: Source<State, Call> = {
  rules,
  cases: { memory: 1000, reopened: 50, killed: 6, turns: 20, raced: 32 },
  values,
  commands: commandsUnder,
  end: COMMANDS.failReady,
  addGraph,
  build,
  busySize: 24,
};
