import { find, prerequisites, type Task } from "../../../src/model/tracker.js";
import { changes, type Feature, type Call as KitCall, repeatsDependency } from "../histories/rules.js";
import { type Add, type Call, forces, type Made, obstaclesTo, refsIn, type State, sent } from "./calls.js";

/** A priority beyond this does not fit a byte, with its sign. */
export const SMALL_PRIORITY = 127;

/** A feature of adds, which an add can do without by other fields. */
function ofAdds(
  name: string,
  has: (call: Add) => boolean,
  fields: (call: Add, all: KitCall[]) => Partial<Add>,
): Feature<State, Call> {
  return {
    name,
    has: ({ call }) => call.op === "add" && has(call),
    without: (call, all) => (call.op === "add" ? { ...call, ...fields(call, all) } : undefined),
  };
}

const calls = (op: Call["op"]): Feature<State, Call> => ({
  name: `${op} calls`,
  has: ({ call }) => call.op === op,
});

const repeated = ofAdds("repeated dependencies", repeatsDependency, ({ on }) => ({ on: [...new Set(on)] }));

/** A small priority that compares with the others as this one does, or nearly so where there are many. */
function rankOf({ priority = 0 }: Add, all: KitCall[]): Partial<Add> {
  const sizes = new Set(all.map((call) => Math.abs((call as Add).priority ?? 0)));
  const above = [...sizes].filter((size) => size > Math.abs(priority)).length;
  return { priority: Math.sign(priority) * Math.max(1, SMALL_PRIORITY - above) };
}

/** Whether the call would have a second task wait for some task, even if it is turned down. */
function fansOut(made: Made): boolean {
  const [call, { tasks }] = [sent(made), made.before];
  if (call.op !== "add" && call.op !== "link") return false;
  const [waiter, awaited] =
    call.op === "add" ? [undefined, call.depends_on] : [find(tasks, call.id), [call.on]];
  return (
    awaited.length > 0 &&
    tasks.some((task) => task !== waiter && prerequisites(task).some((id) => awaited.includes(id)))
  );
}

/** Whether the call would close a cycle while some other task has no prerequisite. */
function closesPartialCycle(made: Made): boolean {
  const call = sent(made);
  const waiter = call.op === "link" ? call.id : call.op === "add" ? call.parent : undefined;
  const isRoot = (task: Task): boolean => task.id !== waiter && prerequisites(task).length === 0;
  return obstaclesTo(made).includes("cycle") && made.before.tasks.some(isRoot);
}

/** Those from `empty` to `bad-moves`, `partial-cycles` and `fan-out` are values of `limits.avoid`. */
export const FEATURES: Feature<State, Call>[] = [
  ofAdds(
    "empty",
    ({ description }) => description === "",
    () => ({ description: undefined }),
  ),
  {
    name: "self-loops",
    // Just past the last id lies the one that a new task would get.
    has: ({ call, before }) =>
      call.op === "link"
        ? call.task === call.on
        : call.op === "add" &&
          refsIn(call).some((ref) => typeof ref === "number" && ref > 0 && ref <= before.refusals + 1),
  },
  { ...repeated, name: "repeats", has: (made) => repeated.has(made) || obstaclesTo(made).includes("linked") },
  { name: "unknown", has: ({ call }) => refsIn(call).some((ref) => typeof ref === "number") },
  { name: "bad-moves", has: (made) => made.call.op === "change" && !changes(made) },
  // A task of the user's graph is described by its name.
  ofAdds(
    "descriptions",
    ({ description, name }) => (description ?? name) !== name,
    () => ({ description: undefined }),
  ),
  repeated,
  ofAdds("large priorities", ({ priority = 0 }) => Math.abs(priority) > SMALL_PRIORITY, rankOf),
  ...(["render", "causes", "get", "claim", "next"] as const).map(calls),
  ofAdds(
    "priorities",
    ({ priority }) => priority !== undefined,
    () => ({ priority: undefined }),
  ),
  calls("retry"),
  calls("link"),
  ofAdds(
    "subtasks",
    ({ parent }) => parent !== undefined,
    () => ({ parent: undefined }),
  ),
  { name: "forcing", has: ({ call, before }) => forces(before, call) },
  { name: "partial-cycles", has: closesPartialCycle },
  { name: "fan-out", has: fansOut, without: (call) => (call.op === "add" ? { ...call, on: [] } : undefined) },
  { name: "failures", has: ({ call }) => call.op === "change" && call.status === "FAILED" },
];
