import { STATES } from "../../../src/model/board.js";
import { hasCycle, stableOrder } from "../../../src/model/order.js";
import { type TestCase, testCase } from "../../core/case-kind.js";
import type { SmallCases, Suite } from "../../core/profile.js";
import type { Requirement, Terms } from "../../core/requirement.js";
import { subsets } from "../../generators/exhaustive.js";
import { partOf } from "../../generators/part.js";
import { range, type Shape } from "../../generators/shapes.js";
import { avoids } from "../../protocol/limits.js";
import { builderFor, inMemory } from "../histories/draw.js";
import { everyTransition } from "../histories/every-transition.js";
import { historySuite, KILLS, RACES, unless } from "../histories/suite.js";
import { type Call, MOST_TASKS, type State } from "./calls.js";
import { addShape, generator, play } from "./generator.js";
import { histories, rules } from "./rules.js";

/** Whether any call is sent that may or must be refused. */
function isRefusable({ claims, limits }: Terms): boolean {
  const unknown = avoids(limits, "unknown") ? [] : ["refuses-unknown", "refuses-unknown-links"];
  const capabilities = ["remove", "refuses-cycles", "guards-start", "guards-done", ...unknown];
  return !avoids(limits, "repeats") || capabilities.some((capability) => claims.has(capability));
}

/** The calls at which the damage of an earlier refusal can come to light. */
const SEQUELS = ["add", "finish", "start", "hold", "release", "cancel", "reopen", "link", "unlink", "remove"];

/** One dependency that is not satisfied is enough, wherever it is listed. */
const guarded = (move: string): string[] =>
  ["first", "last"].map((end) => `a blocked ${move} whose ${end} dependency is done`);

const requirements: Requirement[] = [
  {
    id: "board.add",
    sentence: "A new task is open, and is ready exactly if each of its dependencies is satisfied.",
    harm: "work",
    essential: [
      "an add on a task that is ready",
      "an add on a task that is done, which leaves its task ready",
      "an add on tasks in different states",
    ],
    owns: ["add", "crash", "hang"],
  },
  {
    id: "board.new-is-empty",
    sentence: "After `board.new` the board is empty, whatever the process held before.",
    harm: "work",
    essential: ["new after tasks were added"],
    owns: ["new"],
  },
  {
    id: "board.ids",
    sentence: "A task keeps its id, and no two tasks have the same one.",
    harm: "work",
    essential: ({ claims }) => [
      "an add of a third task",
      claims.has("remove") && "an add after a remove",
      claims.has("list") && "list after a finish",
    ],
    owns: ["id"],
  },
  {
    id: "board.ready",
    sentence: "Ready names each ready task once, and no other but active ones.",
    harm: "work",
    essential: [
      "ready with several ready",
      "ready with a task that is blocked",
      "ready with a task that is done",
    ],
    owns: ["ready"],
  },
  {
    id: "board.done-frees",
    sentence: "An open task becomes ready when the last of its dependencies is done, and no sooner.",
    harm: "work",
    essential: [
      "a finish that makes a dependent ready, which has several dependencies",
      "a finish that leaves a dependent blocked",
    ],
    owns: ["finish"],
  },
  {
    id: "board.repeats-count-once",
    sentence: "A dependency that an add repeats counts once, unless that add is refused.",
    harm: "input",
    essential: (terms) =>
      unless(
        terms,
        "repeats",
        "a repeating add on a task that is ready",
        "a repeating add on tasks that are all done",
        "a finish of a task that an add has just repeated",
        ...(terms.claims.has("unlink")
          ? ["an unlink of a dependency that an add repeated, or the refusal of that add"]
          : []),
      ),
    owns: ["repeated dependencies"],
  },
  {
    id: "board.refusal-changes-nothing",
    sentence: "A call that is refused changes nothing.",
    harm: "work",
    essential: (terms) => [isRefusable(terms) && "a call that may be refused"],
    onlyIf: { situation: "a refusal", otherwise: "it refused no call" },
    owns: ["refusal", ...SEQUELS.map((move) => `${move} with refused calls`)],
    despite: ["repeated dependencies"],
  },
  {
    id: "board.others-untouched",
    sentence: "No call changes the state of any task but its own.",
    harm: "work",
    essential: ({ claims }) => [
      "a finish beside a task that is ready",
      claims.has("list") && "list after a set of a task with a dependent",
    ],
    owns: ["side effect"],
  },
  {
    id: "board.reads-are-current",
    sentence: "A read reflects every write before it, however many there were since the last read.",
    harm: "work",
    essential: ["ready after several unread changes"],
    owns: ["unread calls"],
  },
  {
    id: "board.start",
    sentence: "A task that has started satisfies no dependent until it is done.",
    needs: ["start"],
    harm: "work",
    essential: ["a start that leaves a dependent blocked", "a finish of a task that is active"],
    owns: ["start"],
  },
  {
    id: "board.hold",
    sentence: "A held task is not ready and satisfies no dependent, and is as before when it is set to open.",
    needs: ["hold"],
    harm: "work",
    essential: [
      "a hold of a task that is ready",
      "a hold that leaves a dependent blocked",
      "a release that leaves its task ready",
      "a release that leaves its task blocked",
    ],
    owns: ["hold", "release"],
  },
  {
    id: "board.cancel-frees",
    sentence: "A cancelled task is not ready, and satisfies its dependents.",
    needs: ["cancel-frees"],
    harm: "work",
    essential: ["a cancel of a task that is ready", "a cancel that makes a dependent ready"],
    owns: ["cancel"],
  },
  {
    id: "board.cancel-blocks",
    sentence: "A cancelled task is not ready, and goes on blocking its dependents.",
    needs: ["cancel-blocks"],
    harm: "work",
    essential: ["a cancel of a task that is ready", "a cancel that leaves a dependent blocked"],
    owns: ["cancel"],
  },
  {
    id: "board.reopen",
    sentence: "A task that is reopened keeps its dependencies, and its open dependents stop being ready.",
    needs: ["reopen"],
    harm: "work",
    essential: [
      "a reopen that makes a dependent blocked",
      "a reopen of a task that is done, which leaves it blocked",
      "a reopen with a dependent that is done and has one that is ready",
    ],
    owns: ["reopen"],
  },
  {
    id: "board.link",
    sentence: "A link that closes no cycle adds one dependency, unless the task had it already.",
    needs: ["link"],
    harm: "work",
    essential: (terms) => [
      "a link on a task that is done, which leaves its task ready",
      "a link of a task that is ready",
      "a link of a task that is blocked",
      "a link that leaves its task blocked",
      ...unless(terms, "repeats", "a repeating link"),
    ],
    owns: ["link"],
  },
  {
    id: "board.refuses-cycles",
    sentence: "A link that would close a cycle of open tasks is refused.",
    needs: ["refuses-cycles"],
    harm: "hang",
    essential: (terms) =>
      [...unless(terms, "self-loops", "one task"), "two tasks", "three tasks or more"].map(
        (length) => `a cyclic link through ${length}`,
      ),
    owns: ["cyclic link"],
  },
  {
    id: "board.unlink",
    sentence: "An unlink takes away one dependency, and no other.",
    needs: ["unlink"],
    harm: "work",
    essential: (terms) => [
      "an unlink that leaves its task ready",
      "an unlink that leaves its task blocked",
      ...(terms.claims.has("link")
        ? unless(terms, "repeats", "an unlink of a dependency that was linked twice")
        : []),
    ],
    owns: ["unlink"],
  },
  {
    id: "board.remove",
    sentence: "A removed task is gone, and nothing depends on it, also if its id is given again.",
    needs: ["remove"],
    harm: "work",
    essential: [
      "a remove of a task that is ready",
      "a remove that may free a dependent",
      "an add after a remove that may free a dependent",
    ],
    owns: ["remove"],
  },
  {
    id: "board.next",
    sentence: "Next gives a ready or active task, or null if no task is ready, and changes nothing.",
    needs: ["next"],
    harm: "work",
    essential: ["next with one ready, and a task that is blocked", "next with no ready"],
    owns: ["next"],
    despite: ["unread calls"],
  },
  {
    id: "board.list",
    sentence:
      "The list has every task once, with its title, its state and the dependencies that are not satisfied.",
    needs: ["list"],
    harm: "work",
    essential: [
      "list with a task that is blocked",
      "list with a task that is done",
      "list with a task that has several dependencies",
    ],
    owns: ["list"],
  },
  {
    id: "board.guards-start",
    sentence: "An open task cannot be started while a dependency is not satisfied.",
    needs: ["guards-start"],
    harm: "work",
    essential: guarded("start"),
    owns: ["blocked start"],
  },
  {
    id: "board.guards-done",
    sentence: "An open task cannot be set to done while a dependency is not satisfied.",
    needs: ["guards-done"],
    harm: "work",
    essential: guarded("finish"),
    owns: ["blocked finish"],
  },
  {
    id: "board.refuses-unknown",
    sentence: "An add that depends on an id which no task has had is refused.",
    needs: ["refuses-unknown"],
    harm: "input",
    essential: (terms) =>
      unless(
        terms,
        "unknown",
        "an unknown-id add on no other task",
        "an unknown-id add on a task that is ready",
      ),
    owns: ["unknown-id add"],
  },
  {
    id: "board.refuses-unknown-links",
    sentence: "A link to an id which no task has had is refused.",
    needs: ["refuses-unknown-links"],
    harm: "input",
    essential: (terms) => unless(terms, "unknown", "an unknown-id link"),
    owns: ["unknown-id link"],
  },
  {
    id: "board.subtasks",
    sentence: "A subtask is listed like any task, and blocks and frees its dependents like any other.",
    needs: ["subtasks"],
    harm: "work",
    essential: ({ claims }) => [
      "a subtask beside another",
      "an add or link on a subtask",
      "a finish of a subtask that makes a dependent ready",
      claims.has("list") && "list after a finish of one of several subtasks",
    ],
    owns: ["subtask", "subtasks"],
  },
  {
    id: "board.reopens",
    sentence: "A stored board is empty at first, and is found whole when it is opened again.",
    needs: ["durable"],
    harm: "work",
    essential: [
      "an empty folder",
      "a finish that makes a dependent ready, after a reopening",
      "list with a task that is done, after a reopening",
    ],
    owns: ["storage", "open"],
  },
  {
    id: "board.survives-kill",
    sentence:
      "After a kill, every answered call is there, and an unanswered one is there whole or not at all.",
    needs: ["durable"],
    harm: "work",
    essential: [KILLS],
    owns: ["kills"],
  },
  {
    id: "board.shared-sees-all",
    sentence: "A call sees every call that any process answered before it was sent.",
    needs: ["shared"],
    harm: "work",
    essential: ["add", "set", "ready", "list"].map((op) => `${op} after a change in another process`),
    owns: ["processes"],
  },
  {
    id: "board.shared-is-atomic",
    sentence: "The answers to calls that race in several processes fit some serial order.",
    needs: ["shared"],
    harm: "work",
    essential: [["races", RACES], "a race of add and add", "a race of set and set"],
    owns: ["race"],
  },
];

const title = (position: number): string => `t${position + 1}`;
const add = (position: number, on: number[]): Call => ({ op: "add", id: title(position), on: on.map(title) });

/** Adds a task and its dependent, and then sets each of them. */
function onPair({ tasks }: State): Call[] {
  if (tasks.length < 2) return [add(tasks.length, range(tasks.length))];
  return tasks.flatMap(({ id }) => STATES.map((state): Call => ({ op: "set", id, state })));
}

/** `ready` does not show the state of a dependent that is not open, so a call that may free or block it is listed. */
function listingDependent(walk: Call[]): Call[] {
  const states = new Map<string, string>();
  return walk.flatMap((call): Call[] => {
    if (call.op !== "set") return [call];
    const moves = [states.get(call.id), call.state].some(
      (state) => state === "done" || state === "cancelled",
    );
    states.set(call.id, call.state);
    const isHidden = call.id === title(0) && (states.get(title(1)) ?? "open") !== "open";
    return moves && isHidden ? [call, { op: "list" }] : [call];
  });
}

/** Every graph of `size` tasks, in the order of their adding, in which the last waits for all the others. */
function* graphsBelowOne(size: number, shape: Shape = []): Generator<Shape> {
  if (shape.length < size)
    for (const on of subsets(range(shape.length))) yield* graphsBelowOne(size, [...shape, on]);
  else if (range(size - 1).every((task) => shape.flat().includes(task))) yield shape;
}

function small(terms: Terms, thorough: boolean): SmallCases[] {
  const caseOf = (steps: Call[]): TestCase =>
    testCase(histories, { steps, watch: "changes", claims: [...terms.claims] });
  const most = thorough ? 5 : 4;
  const cycles = range(most).flatMap((last) =>
    [...graphsBelowOne(last + 1)].map((shape): Call[] => [
      ...shape.map((on, position) => add(position, on)),
      ...range(Math.max(last, 1)).map((task): Call => ({ op: "link", id: title(task), on: title(last) })),
    ]),
  );
  const { walks } = everyTransition(rules, terms, onPair);
  return [
    {
      of: "board.ready",
      name: "every set in every state of a dependency and its dependent",
      cases: walks.map(listingDependent).map(caseOf),
    },
    { of: "board.refuses-cycles", name: `every cycle among up to ${most} tasks`, cases: cycles.map(caseOf) },
  ];
}

export const suite: Suite = {
  ...historySuite(generator, histories, requirements),
  simplest: testCase(histories, { steps: [add(0, [])], watch: "calls" }),
  small,

  /** A history on a connected part of the user's graph that fits on a board. */
  onGraph(random, nodes, terms) {
    const part = partOf(random, nodes, Math.min(terms.limits.nodes ?? MOST_TASKS, MOST_TASKS));
    if (part.length === 0 || hasCycle(part)) return undefined;
    const order = inMemory(terms, 1);
    const builder = builderFor(generator, random, order);
    const ordered = stableOrder(part);
    const ids = ordered.map(({ id }) => id);
    const shape = ordered.map(({ depends_on }) =>
      range(ids.length).filter((at) => depends_on.includes(ids[at] as string)),
    );
    const names = Object.fromEntries(addShape(builder, shape).map((title, at) => [title, ids[at] as string]));
    play(builder, order);
    return testCase(histories, { steps: builder.calls, watch: "changes", claims: [...terms.claims], names });
  },
};
