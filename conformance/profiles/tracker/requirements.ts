import { hasCycle, stableOrder } from "../../../src/model/order.js";
import { testCase } from "../../core/case-kind.js";
import type { Suite } from "../../core/profile.js";
import type { Requirement } from "../../core/requirement.js";
import { exhaustiveSize, subsets } from "../../generators/exhaustive.js";
import { dependedOn, plainName } from "../../generators/shapes.js";
import { avoids } from "../../protocol/limits.js";
import { Builder } from "../histories/builder.js";
import { everyTransition } from "../histories/every-transition.js";
import { historySuite, KILLS, RACES, unless } from "../histories/suite.js";
import { scaleCase, scaleSentence } from "../nodes/scale.js";
import type { Call, State } from "./calls.js";
import { generator, workOff } from "./generator.js";
import { STATUSES, type Status } from "./protocol.js";
import { histories, rules } from "./rules.js";
import { CHAIN, largeCases, largeLists } from "./scale.js";
import { TEXT_SORTS } from "./situations.js";

const ADVANCES: Status[] = ["READY_TO_EXECUTE", "IN_PROGRESS", "SUCCEEDED"];
const FREES = "a change to SUCCEEDED makes a dependent READY_TO_EXECUTE";

const change = (from: Status, to: Status): string => `a change of a task from ${from} to ${to}`;
const queueSituations = (op: string): string[] =>
  ["with no task ready", "with a tie", "passing over a lower id"].map((situation) => `${op} ${situation}`);

const requirements: Requirement[] = [
  {
    id: "tracker.change-moves-forward",
    sentence:
      "A change needs a task that is not terminal and a higher status, and is then made unless a capability forbids it.",
    harm: "work",
    essential: (terms) => [
      change("READY_TO_EXECUTE", "IN_PROGRESS"),
      change("READY_TO_EXECUTE", "SUCCEEDED"),
      change("IN_PROGRESS", "SUCCEEDED"),
      change("BLOCKED", "FAILED"),
      ...unless(
        terms,
        "bad-moves",
        change("IN_PROGRESS", "READY_TO_EXECUTE"),
        change("IN_PROGRESS", "IN_PROGRESS"),
        change("SUCCEEDED", "FAILED"),
      ),
    ],
    owns: ["change-moves-forward", "crash", "hang"],
  },
  {
    id: "tracker.new-is-empty",
    sentence: "After `tracker.new` the list is empty, whatever the process held before.",
    harm: "work",
    essential: ["new after tasks were added"],
    owns: ["new"],
  },
  {
    id: "tracker.ids-count-up",
    sentence: "Ids are integers counting up from 1.",
    harm: "work",
    essential: ["a third task"],
    owns: ["ids-count-up"],
    despite: ["new"],
  },
  {
    id: "tracker.add-keeps-task",
    sentence: "A task is stored with its description, and with its dependencies in the order given.",
    harm: "work",
    essential: ["dependencies that are not in order of id", "a new task on one that is SUCCEEDED"],
    owns: ["add-keeps-task"],
  },
  {
    id: "tracker.descriptions-are-exact",
    sentence: "Any text is a description, and comes back as it went in.",
    harm: "input",
    essential: ({ limits }) =>
      Object.keys(TEXT_SORTS).map(
        (sort) => (sort !== "no text" || !avoids(limits, "empty")) && `a description with ${sort}`,
      ),
    owns: ["descriptions"],
  },
  {
    id: "tracker.repeats-count-once",
    sentence: "A dependency that is listed more than once counts once, at its first place.",
    harm: "input",
    essential: (terms) =>
      unless(
        terms,
        "repeats",
        "a repeat after another dependency",
        "a success that frees a task whose add had a repeat",
      ),
    owns: ["repeated dependencies"],
  },
  {
    id: "tracker.refuses-unknown-dependency",
    sentence: "An add that names an unknown dependency is refused, and changes nothing.",
    harm: "input",
    essential: (terms) =>
      unless(
        terms,
        "unknown",
        "an add on an unknown id and no known one",
        "an add on an unknown id and a known one",
        "an add after a refusal",
      ),
    owns: ["refuses-unknown-dependency"],
  },
  {
    id: "tracker.unknown-id",
    sentence: "For an id that no task has, get gives null and change changes nothing.",
    harm: "input",
    essential: (terms) =>
      unless(
        terms,
        "unknown",
        "get of an unknown id",
        ...unless(terms, "bad-moves", "change of an unknown id"),
      ),
    owns: ["unknown-id"],
  },
  {
    id: "tracker.initial-status",
    sentence:
      "A new task is FAILED if a dependency has failed, ready if all have succeeded, and otherwise BLOCKED.",
    harm: "work",
    essential: [
      "a new task that is READY_TO_EXECUTE with one dependency",
      "a new task that is BLOCKED with several dependencies",
      "a new task that is FAILED with several dependencies",
      "a new task on one that is IN_PROGRESS",
    ],
    owns: ["initial-status"],
  },
  {
    id: "tracker.success-unblocks",
    sentence: "A blocked task becomes ready when its last prerequisite succeeds.",
    harm: "work",
    essential: [FREES, `${FREES}, which was BLOCKED with several prerequisites`],
    owns: ["success-unblocks"],
  },
  {
    id: "tracker.failure-cascades",
    sentence: "A failure reaches every blocked dependent.",
    harm: "work",
    essential: [
      "a change to FAILED makes a dependent FAILED",
      "a change to FAILED makes an indirect dependent FAILED",
    ],
    owns: ["failure-cascades"],
  },
  {
    id: "tracker.others-untouched",
    sentence: "A call changes no task that the settling rules do not reach.",
    harm: "work",
    essential: ({ claims }) => [
      "a change to FAILED beside a task that is READY_TO_EXECUTE",
      "a change to SUCCEEDED beside a task that is BLOCKED",
      claims.has("forced") && "a change to FAILED leaves a dependent IN_PROGRESS",
    ],
    owns: ["others-untouched"],
  },
  {
    id: "tracker.list-by-id",
    sentence: "The list holds every task once, in the order of their ids.",
    harm: "work",
    essential: ["a list of three tasks or more"],
    owns: ["list-by-id"],
    despite: ["descriptions"],
  },
  {
    id: "tracker.views-agree",
    sentence:
      "The list has settled before a call is answered, and every way of reading it shows that one state.",
    harm: "work",
    essential: [
      "get of a task that is FAILED by cascade",
      "get of a task that is READY_TO_EXECUTE",
      "get after an unread change",
    ],
    owns: ["views-agree", "unread calls"],
  },
  {
    id: "tracker.never-backward",
    sentence:
      "No status moves backward and no terminal task changes, except by a retry, a link or a new subtask.",
    harm: "work",
    essential: ({ claims }) => [
      "a change to IN_PROGRESS beside a task that is IN_PROGRESS",
      "a change to FAILED beside a task that is SUCCEEDED",
      claims.has("forced") && "a change to SUCCEEDED leaves a dependent IN_PROGRESS",
    ],
    owns: ["never-backward"],
  },
  {
    id: "tracker.pending-count",
    sentence:
      "Left to itself, a task stays blocked exactly as long as it has a prerequisite that has not succeeded.",
    harm: "work",
    essential: [
      "a change to SUCCEEDED leaves a dependent BLOCKED",
      "a change to IN_PROGRESS leaves a dependent BLOCKED",
    ],
    owns: ["pending-count"],
  },
  {
    id: "tracker.never-stuck",
    sentence:
      "No blocked task has a failed direct prerequisite. Under strict, it has no failed indirect one either.",
    harm: "hang",
    essential: [
      "a change to FAILED makes a dependent FAILED, which was BLOCKED with several prerequisites",
      "a change to FAILED makes an indirect dependent FAILED",
    ],
    owns: ["never-stuck"],
  },
  {
    id: "tracker.forced",
    sentence: "A change moves a blocked task to any higher status.",
    needs: ["forced"],
    harm: "work",
    essential: ADVANCES.map((status) => change("BLOCKED", status)),
    owns: ["moving-a-blocked-task"],
  },
  {
    id: "tracker.strict",
    sentence: "A change moves a blocked task only to FAILED.",
    needs: ["strict"],
    harm: "work",
    essential: (terms) => unless(terms, "bad-moves", ...ADVANCES.map((status) => change("BLOCKED", status))),
    owns: ["moving-a-blocked-task"],
  },
  {
    id: "tracker.render",
    sentence: "The table has a summary, a header and one row for each task.",
    needs: ["render"],
    harm: "input",
    essential: [
      "a table of no status",
      "a table of several statuses",
      "a table with several dependencies in a row",
      "a table with a line break",
      "a table with a quote or backslash",
    ],
    owns: ["render-call"],
    despite: ["descriptions"],
  },
  {
    id: "tracker.retry",
    sentence: "A retry blocks a failed task again, and is made only if it has no failed prerequisite.",
    needs: ["retry"],
    harm: "work",
    essential: [
      "a retry with no failed prerequisite",
      "a retry with a failed prerequisite",
      "a retry of a task that has not failed",
      "a retry of a task that is FAILED by hand, to BLOCKED",
    ],
    owns: ["retry-call"],
  },
  {
    id: "tracker.retry-revives",
    sentence:
      "A retry revives exactly the tasks that failed by cascade and have no failed prerequisite left.",
    needs: ["retry"],
    harm: "work",
    essential: [
      "a retry makes a dependent BLOCKED",
      "a retry makes an indirect dependent BLOCKED",
      "a retry leaves a dependent FAILED by hand",
      "a retry leaves a dependent FAILED by cascade",
    ],
    owns: ["retry-revives"],
  },
  {
    id: "tracker.causes",
    sentence:
      "The causes of a failure are the tasks failed by hand that it stems from now, in ascending order.",
    needs: ["causes"],
    harm: "work",
    essential: [
      "causes of a task that is FAILED by hand",
      "causes of a task that is BLOCKED",
      "several causes",
      "an indirect cause",
    ],
    owns: ["causes-call"],
  },
  {
    id: "tracker.link",
    sentence:
      "A link appends a dependency to a task that has not started, blocks it if need be, and the list settles.",
    needs: ["edges"],
    harm: "work",
    essential: [
      ...["READY_TO_EXECUTE", "SUCCEEDED", "FAILED"].map(
        (status) => `a link of a task that is READY_TO_EXECUTE on one that is ${status}`,
      ),
      "a link of a task that has a dependency",
      "a link turned down as started",
    ],
    owns: ["link-call"],
  },
  {
    id: "tracker.link-names-cycle",
    sentence: "A link that is turned down only for a cycle names that cycle, starting with its own two ends.",
    needs: ["edges"],
    harm: "input",
    essential: (terms) =>
      [...unless(terms, "self-loops", "one"), "two", "three or more"].map(
        (length) => `a link that would close a cycle of ${length}`,
      ),
    owns: ["link-names-cycle"],
  },
  {
    id: "tracker.next",
    sentence: "Next gives the ready task with the least priority and id, and changes nothing.",
    needs: ["queue"],
    harm: "work",
    essential: queueSituations("next"),
    owns: ["next-call"],
  },
  {
    id: "tracker.claim",
    sentence: "Claim gives the same task as next, and moves it to IN_PROGRESS.",
    needs: ["queue"],
    harm: "work",
    essential: queueSituations("claim"),
    owns: ["claim-call"],
  },
  {
    id: "tracker.priorities-are-exact",
    sentence: "Priorities of any size are compared exactly.",
    needs: ["queue"],
    harm: "input",
    essential: ["next between large priorities that are close"],
    owns: ["large priorities"],
  },
  {
    id: "tracker.subtask-refusals",
    sentence: "A subtask is refused exactly when its parent is unknown or terminal, or a cycle would form.",
    needs: ["subtasks"],
    harm: "input",
    essential: (terms) =>
      [...unless(terms, "unknown", "unknown"), "terminal", "cycle directly", "cycle indirectly"].map(
        (why) => `a subtask refused as ${why}`,
      ),
    owns: ["subtask-refusals"],
  },
  {
    id: "tracker.subtask-blocks-parent",
    sentence: "A subtask blocks a ready parent, inherits nothing from it, and outlives its failure.",
    needs: ["subtasks"],
    harm: "work",
    essential: [
      "a subtask of a task that is READY_TO_EXECUTE",
      "a subtask of a task that is IN_PROGRESS",
      "a subtask of a task with an unfinished dependency",
      "a change to FAILED beside its subtask that is READY_TO_EXECUTE",
    ],
    owns: ["subtask-blocks-parent"],
  },
  {
    id: "tracker.parent-follows-subtasks",
    sentence:
      "A parent fails with any of its subtasks, and succeeds by itself when all that it waits for has.",
    needs: ["subtasks"],
    harm: "work",
    essential: [
      "a change to FAILED makes a parent FAILED",
      "a change to SUCCEEDED makes a parent SUCCEEDED",
      "a change to SUCCEEDED leaves a parent BLOCKED",
    ],
    owns: ["parent-follows-subtasks"],
  },
  {
    id: "tracker.parent-only-fails",
    sentence: "A change moves a task that has subtasks only to FAILED.",
    needs: ["subtasks"],
    harm: "work",
    essential: (terms) =>
      unless(
        terms,
        "bad-moves",
        "a change of a parent from IN_PROGRESS to SUCCEEDED",
        "a change of a parent from BLOCKED to FAILED",
      ),
    owns: ["parent-only-fails"],
  },
  {
    id: "tracker.reopens",
    sentence: "A stored list is empty at first, and is found whole when it is opened again.",
    needs: ["durable"],
    harm: "work",
    essential: ({ claims }) => [
      "an empty folder",
      `${FREES}, after a reopening`,
      "a change to FAILED makes a dependent FAILED, before a reopening",
      claims.has("queue") && "next passing over a lower id, after a reopening",
      claims.has("causes") && "causes of a task that is FAILED by cascade, after a reopening",
      claims.has("subtasks") && "a change to SUCCEEDED makes a parent SUCCEEDED, after a reopening",
    ],
    owns: ["storage", "open"],
  },
  {
    id: "tracker.survives-kill",
    sentence:
      "After a kill, every answered call is there, then some prefix of the unanswered ones, each whole.",
    needs: ["durable"],
    harm: "work",
    essential: [KILLS],
    owns: ["kills"],
  },
  {
    id: "tracker.shared-sees-all",
    sentence: "A call sees every call that any process answered before it was sent.",
    needs: ["shared"],
    harm: "work",
    essential: ["add", "change", "get", "list"].map((op) => `${op} after a change in another process`),
    owns: ["processes"],
  },
  {
    id: "tracker.shared-is-atomic",
    sentence: "The answers to calls that race in several processes fit some serial order.",
    needs: ["shared"],
    harm: "work",
    essential: [["races", RACES], "a race of add and add", "a race of change and change"],
    owns: ["race"],
  },
  {
    id: "tracker.claimed-once",
    sentence: "When several processes claim at once, each ready task goes to exactly one.",
    needs: ["shared", "queue"],
    harm: "work",
    essential: [["races to claim", RACES]],
    owns: ["races to claim"],
  },
  {
    id: "tracker.scale",
    sentence: scaleSentence(CHAIN),
    needs: ["scale"],
    harm: "hang",
    essential: ({ limits }) =>
      scaleCase.shape.shape.options
        .filter((shape) => shape === "chain" || !avoids(limits, "fan-out"))
        .flatMap((shape) => [`a large ${shape}`, `a large ${shape} whose root fails`]),
    owns: ["scale"],
  },
];

/** Every `add` while there are fewer tasks than `size`, and every `change`. */
function coreCalls({ names }: State, size: number): Call[] {
  const name = plainName(names.length);
  return [
    ...(names.length < size ? [...subsets(names)] : []).map((on): Call => ({ op: "add", name, on })),
    ...names.flatMap((task) => STATUSES.map((status): Call => ({ op: "change", task, status }))),
  ];
}

const shared = historySuite(generator, histories, requirements);

export const suite: Suite = {
  ...shared,
  kinds: [...shared.kinds, largeLists],
  simplest: testCase(histories, { steps: [{ op: "add", name: "a", on: [] }], watch: "calls" }),
  written: (terms) => [...shared.written(terms), ...largeCases(terms)],

  small(terms, thorough) {
    const size = exhaustiveSize(thorough);
    const { states, transitions, walks } = everyTransition(rules, terms, (state) => coreCalls(state, size));
    const name = `all ${states.toLocaleString("en")} core states of up to ${size} tasks and their ${transitions.toLocaleString("en")} transitions`;
    const cases = walks.map((steps) =>
      testCase(histories, { steps, watch: "changes", claims: [...terms.claims] }),
    );
    return [{ of: "tracker.change-moves-forward", name, cases }];
  },

  /** The user's graph as tasks, some of which succeed and some fail. It may have many paths, so nothing searches it. */
  onGraph(random, nodes, { limits }) {
    if (hasCycle(nodes) || nodes.length > (limits.nodes ?? nodes.length)) return undefined;
    const builder = new Builder(rules, random, { claims: new Set(), limits }, { name: plainName });
    for (const { id, depends_on } of stableOrder(random.shuffle(nodes)))
      builder.make({ op: "add", name: id, description: id, on: [...new Set(depends_on)] });
    workOff(builder, random.int(0, Math.min(15, Math.floor(nodes.length / 4))));
    for (const task of random.some(dependedOn(nodes), 3))
      builder.make({ op: "change", task, status: "FAILED" });
    workOff(builder, 15);
    return testCase(histories, { steps: builder.calls, watch: "changes" });
  },
};
