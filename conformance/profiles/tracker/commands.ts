// The ways to make up a tracker's next call.
import { find, STATUSES, type Status, type Task, waitsForIn } from "../../../src/model/tracker.js";
import type { Terms } from "../../core/requirement.js";
import type * as kit from "../histories/builder.js";
import { type Add, type Call, definesForcing, is, nameOf, type State } from "./calls.js";

export type Builder = kit.Builder<State, Call>;
export type Command = kit.Command<State, Call>;

/** Refs to ids that no task has. The next id is the likeliest to be taken for a known one. */
const UNKNOWN_IDS = [1, 1, 1, 2, 99, 0, 0, -1];

const isOpen = is("BLOCKED", "READY_TO_EXECUTE", "IN_PROGRESS");
const isLinkable = is("BLOCKED", "READY_TO_EXECUTE");
const isUnderWay = is("READY_TO_EXECUTE", "IN_PROGRESS");
const isWorkable = (task: Task): boolean => isUnderWay(task) && task.subtasks.length === 0;

/** The name of a task that passes the test, or at the odds `otherwise` of any task. */
function some(builder: Builder, test?: (task: Task) => boolean, otherwise = 0): string | undefined {
  const { random, state } = builder;
  // The status of a task that was forced ahead does not follow from its dependencies, so it is the likelier to go wrong.
  const isAhead = (task: Task): boolean =>
    isUnderWay(task) && task.depends_on.some((id) => find(state.tasks, id)?.status !== "SUCCEEDED");
  const ahead = test && random.chance(0.4) ? builder.task((task) => test(task) && isAhead(task)) : undefined;
  const task = ahead ?? (random.chance(otherwise) ? builder.task() : builder.task(test));
  return task && nameOf(state, task.id);
}

function onTask(op: "get" | "retry" | "causes", test?: (task: Task) => boolean, otherwise = 0): Command {
  return (builder) => {
    const task = some(builder, test, otherwise);
    return task === undefined ? undefined : { op, task };
  };
}

function change(test: ((task: Task) => boolean) | undefined, ...statuses: Status[]): Command {
  return (builder) => {
    const task = some(builder, test, 0.1);
    return task === undefined ? undefined : { op: "change", task, status: builder.random.pick(statuses) };
  };
}

function add(builder: Builder, sizes = [0, 0, 1, 1, 1, 2, 2, 3]): Add {
  const on = Array.from({ length: builder.random.pick(sizes) }, () => some(builder, isOpen, 0.4) ?? []);
  return { op: "add", name: builder.newName(), on: [...new Set(on.flat())] };
}

/** A task, and one that waits for it directly or indirectly. Chance seldom finds the two ends of a long path. */
function endsOfPath(builder: Builder, test: (task: Task) => boolean): [string, string] | [] {
  const { state, random } = builder;
  const last = builder.task((task) => task.depends_on.length + task.subtasks.length > 0);
  const awaited = last
    ? waitsForIn(state.tasks)(last.id)
        .slice(1)
        .filter((id) => test(find(state.tasks, id) as Task))
    : [];
  const first = random.chance(0.5) ? awaited.at(-1) : random.pick(awaited);
  return last && first ? [nameOf(state, first), nameOf(state, last.id)] : [];
}

export const COMMANDS = {
  add: (builder) => add(builder),
  start: change(is("READY_TO_EXECUTE"), "IN_PROGRESS"),
  succeed: change(isWorkable, "SUCCEEDED"),
  fail: change(isOpen, "FAILED"),
  failReady: change(is("READY_TO_EXECUTE"), "FAILED"),
  failRoot: change((task) => isOpen(task) && task.depends_on.length === 0, "FAILED"),
  force: change(
    is("BLOCKED"),
    "READY_TO_EXECUTE",
    "READY_TO_EXECUTE",
    "IN_PROGRESS",
    "IN_PROGRESS",
    "SUCCEEDED",
  ),
  anyChange: change(undefined, ...STATUSES),
  changeParent: change(({ subtasks }) => subtasks.length > 0, "IN_PROGRESS", "SUCCEEDED", "FAILED"),
  get: onTask("get"),
  render: () => ({ op: "render" }),
  next: () => ({ op: "next" }),
  claim: () => ({ op: "claim" }),
  causes: onTask("causes", is("FAILED"), 0.25),
  retry: onTask("retry", ({ failedByHand }) => failedByHand),
  anyRetry: onTask("retry", is("FAILED"), 0.3),
  subtask: (builder) => ({
    ...add(builder, [0, 0, 0, 1, 1, 2]),
    parent:
      some(builder, builder.random.chance(0.4) ? is("IN_PROGRESS") : isOpen, 0.1) ?? some(builder, isOpen),
  }),
  link(builder) {
    const [task, on] = [some(builder, isLinkable, 0.2), some(builder)];
    return task && on ? { op: "link", task, on } : undefined;
  },
  linkCycle(builder) {
    const [task, on] = endsOfPath(builder, isLinkable);
    return task && on ? { op: "link", task, on } : undefined;
  },
  subtaskCycle(builder) {
    const [parent, on] = endsOfPath(builder, isOpen);
    const other = add(builder, [0, 1]);
    return parent && on ? { ...other, parent, on: [...new Set([...other.on, on])] } : undefined;
  },
  /** An earlier write once more, most often the last. */
  again({ random, calls, rules }) {
    const earlier = calls.filter((call) => rules.writes(call) && call.op !== "add");
    return random.chance(0.5) ? earlier.at(-1) : random.pick(earlier);
  },
  addOnUnknown(builder) {
    const [call, { random }] = [add(builder), builder];
    return { ...call, on: call.on.toSpliced(random.int(0, call.on.length), 0, random.pick(UNKNOWN_IDS)) };
  },
  unknownId(builder) {
    const [task, known = 0] = [builder.random.pick(UNKNOWN_IDS), some(builder)];
    return builder.random.pick<Call>([
      ...(["get", "retry", "causes"] as const).map((op) => ({ op, task })),
      { op: "change", task, status: "FAILED" },
      { op: "link", task, on: known },
      { op: "link", task: known, on: task },
      { ...add(builder, [0]), parent: task },
    ]);
  },
} satisfies Record<string, Command>;

export function commandsUnder({ claims }: Terms): Record<"writes" | "reads" | "others", Command[]> {
  const named = (...names: (keyof typeof COMMANDS)[]): Command[] => names.map((name) => COMMANDS[name]);
  const given = (capability: string, ...names: (keyof typeof COMMANDS)[]): Command[] =>
    claims.has(capability) ? named(...names) : [];
  return {
    writes: [
      ...named("add", "fail", "succeed", "start"),
      ...given("queue", "claim"),
      ...given("subtasks", "subtask"),
      ...given("retry", "retry"),
      ...given("edges", "link"),
    ],
    reads: [
      ...named("get"),
      ...given("render", "render"),
      ...given("queue", "next"),
      ...given("causes", "causes"),
    ],
    others: [
      ...named("anyChange", "again", "addOnUnknown", "unknownId"),
      ...(definesForcing(claims) ? named("force", "force") : []),
      ...given("retry", "anyRetry"),
      ...given("edges", "linkCycle"),
      ...given("subtasks", "subtaskCycle", "changeParent"),
    ],
  };
}
