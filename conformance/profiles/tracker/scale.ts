import { z } from "zod";
import { blockedTask, type Status, settle } from "../../../src/model/tracker.js";
import {
  type CaseKind,
  type Mismatch,
  type TestCase,
  type Trace,
  testCase,
  traced,
} from "../../core/case-kind.js";
import { differs } from "../../core/compare.js";
import type { Terms } from "../../core/requirement.js";
import { chain, fanOutAndIn, type Shape } from "../../generators/shapes.js";
import type { AdapterPool } from "../../protocol/adapter-pool.js";
import { isRefusal, type Method } from "../../protocol/method.js";
import type { Session } from "../../protocol/session.js";
import { type History, REOPEN } from "../histories/history.js";
import { batchSize, noteBatch } from "../histories/pace.js";
import { attempt, type Ref, remade } from "../histories/rules.js";
import { fullShape, miniatureShape, scaleCase, scaleCases, scaleExhibit } from "../nodes/scale.js";
import { type Call, isClaimed, type State } from "./calls.js";
import { METHODS } from "./protocol.js";
import { histories, rules } from "./rules.js";

export const CHAIN = 20_000;
/** As large as a list gets without `scale`. */
const ORDINARY = 270;

const USABLE = ["render", "retry", "causes", "edges", "queue", "subtasks", "durable"] as const;

/** `uses` has the capabilities whose calls are sent besides the core's. */
const largeList = scaleCase.extend({ uses: z.array(z.enum(USABLE)).optional() });
type LargeList = z.infer<typeof largeList>;

interface LargeTrace extends Trace {
  large: LargeList;
  tasks: number;
  /** The call that was being made, in words. */
  doing?: string;
}

const nameAt = (position: number): string => `n${position}`;
const add = (name: string, on: Ref[] = [], parent?: Ref): Call => ({ op: "add", name, on, parent });
const link = (task: Ref, on: Ref): Call => ({ op: "link", task, on });
const succeed = (task: Ref): Call => ({ op: "change", task, status: "SUCCEEDED" });

/** The later a task, the sooner it is next, so of the many that a fan-in's root frees the last must come first. */
const priorityAt = (position: number, { uses }: LargeList): number | undefined =>
  uses?.includes("queue") ? -position : undefined;

const isWorkedOff = ({ failing, uses }: LargeList): boolean => !failing || uses?.includes("retry") === true;

/** A lawful tracker may rewrite its whole file in every call, so only the shape with few tasks is stored. */
const isStored = ({ shape, uses }: LargeList): boolean =>
  shape === "ladder" && uses?.includes("durable") === true;

/**
 * The calls that are made between building a shape and working it off. Each is made only once or twice, so that a
 * tracker which passes over the whole list in every such call has time enough.
 */
function probes(large: LargeList, tasks: number): Call[] {
  const { failing, uses = [] } = large;
  const [root, sink] = [nameAt(0), nameAt(tasks - 1)];
  const views: Call[] = [{ op: "list" }, { op: "get", task: sink }, { op: "next" }];
  const whileFailed: Call[] = [
    { op: "change", task: root, status: "FAILED" },
    ...views,
    { op: "causes", task: sink },
    { op: "retry", task: sink },
    { op: "retry", task: root },
  ];
  // A search for a cycle that finds none must pass the whole shape: first from the sink down, then from the root up.
  const links = [add("w"), add("x", ["w"]), link("w", sink), add("y"), add("z", ["y"]), link(root, "z")];
  const whileBlocked: Call[] = [
    ...views,
    { op: "render" },
    ...(uses.includes("edges") ? [...links, succeed("y"), succeed("z"), link(root, sink)] : []),
    ...(uses.includes("subtasks")
      ? [add("parent"), add("after", ["parent"]), add("part", [sink], "parent")]
      : []),
    add("refused", [sink], root),
    { op: "claim" },
    succeed(root),
    { op: "next" },
  ];
  const calls = [...(failing ? whileFailed : []), ...(isWorkedOff(large) ? whileBlocked : [])];
  return calls.filter((call) => isClaimed(call, new Set(uses)));
}

/** The same calls on a smaller shape. A fault that shows here too is not one of scale. */
function scaledDown(large: LargeList, shape: Shape): History<Call> {
  const adds = shape.map((on, at) => ({
    ...add(nameAt(at), on.map(nameAt)),
    priority: priorityAt(at, large),
  }));
  const rest = isWorkedOff(large) ? shape.slice(1).map((_, at) => succeed(nameAt(at + 1))) : [];
  const steps = [...adds, ...(isStored(large) ? [REOPEN] : []), ...probes(large, shape.length), ...rest];
  return { watch: "calls", stored: isStored(large) ? 1 : undefined, steps };
}

/** Sends one method many times, pipelined, and gives the first wrong answer. */
async function sendAll<Params, Result>(
  session: Session,
  method: Method<Params, Result>,
  all: Params[],
  wrong: (answer: Result, position: number) => Mismatch | undefined,
): Promise<Mismatch | undefined> {
  for (let from = 0; from < all.length; ) {
    const started = performance.now();
    const batch = all.slice(from, from + batchSize(session)).map((params) => session.ask(method, params));
    await session.until(() => batch.at(-1)?.value !== undefined);
    noteBatch(session, batch.length, performance.now() - started);
    for (const pending of batch) {
      const mismatch = wrong(pending.value ?? (await session.reply(pending)), from++);
      if (mismatch) return mismatch;
    }
  }
  return undefined;
}

/** Settling after each of so many calls would take the model too long, so it settles once after each run of them. */
async function runLarge(trace: LargeTrace, shape: Shape, pool: AdapterPool): Promise<Mismatch | undefined> {
  const { large } = trace;
  const newTasks = shape.map((on, position) => ({
    description: nameAt(position),
    priority: priorityAt(position, large),
    depends_on: on.map((other) => other + 1),
  }));
  const tasks = settle(newTasks.map((task, position) => blockedTask(position + 1, task)));
  let state: State = { tasks, names: shape.map((_, position) => nameAt(position)), refusals: 0 };
  const session = await pool.session();

  async function make(calls: Call[]): Promise<Mismatch | undefined> {
    for (const call of calls) {
      const predicted = attempt(rules, state, call, pool);
      if (!predicted) continue;
      [trace.doing] = rules.describe(predicted);
      const answer = await session.request(predicted.method, predicted.params);
      const made = rules.needsAnswer(predicted) ? remade(rules, predicted, answer) : { ...predicted, answer };
      const mismatch = rules.judge(made, []);
      if (mismatch) return mismatch;
      state = made.after;
    }
    return undefined;
  }

  const path = isStored(large) ? pool.folder() : undefined;
  const hold = (): Promise<unknown> =>
    path ? session.request(METHODS["tracker.open"], { path }) : session.request(METHODS["tracker.new"], {});
  await hold();
  trace.doing = "add each task";
  const misnumbered = await sendAll(session, METHODS["tracker.add"], newTasks, (answer, position) =>
    !isRefusal(answer) && answer.task.id === position + 1
      ? undefined
      : { aspect: "ids-count-up", ...differs("the id from add", position + 1, answer) },
  );
  if (misnumbered) return misnumbered;
  trace.doing = "open the folder again";
  if (path) await hold();

  const wrongProbe = await make(probes(large, shape.length));
  if (wrongProbe || !isWorkedOff(large)) return wrongProbe;

  const status: Status = "SUCCEEDED";
  trace.doing = "change each task to SUCCEEDED";
  const successes = shape.slice(2).map((_, position) => ({ id: position + 2, status }));
  const unchanged = await sendAll(session, METHODS["tracker.change"], successes, ({ changed }, position) =>
    changed
      ? undefined
      : { aspect: "success-unblocks", ...differs(`changed, for task ${position + 2}`, true, false) },
  );
  state = {
    ...state,
    tasks: settle(state.tasks.map((task) => (task.id < shape.length ? { ...task, status } : task))),
  };
  return unchanged ?? make([{ op: "list" }, succeed(nameAt(shape.length - 1))]);
}

export const largeLists: CaseKind<LargeList, LargeTrace> = {
  name: "tracker-scale",
  schema: largeList,
  timeoutFactor: () => 10,
  sendable: ({ uses = [] }, claims) => ["scale", ...uses].every((capability) => claims.has(capability)),
  features: ({ shape }) => ["scale", ...(shape === "chain" ? [] : ["fan-out"])],
  without(large, feature) {
    const ordinary = { chain: [chain(ORDINARY)], ladder: [], "fan-in": [fanOutAndIn(ORDINARY)] }[large.shape];
    const shapes = feature === "scale" ? [miniatureShape(large), ...ordinary] : [];
    return shapes.map((shape) => testCase(histories, scaledDown(large, shape)));
  },
  coverage: (large) => ({
    situations: [
      `a large ${large.shape}${large.failing ? " whose root fails" : ""}`,
      ...(isWorkedOff(large) ? [`a large ${large.shape}`] : []),
    ],
    cost: 2 * fullShape(large, CHAIN).length,
  }),
  run(large, pool) {
    const shape = fullShape(large, CHAIN);
    const trace: LargeTrace = { large, tasks: shape.length };
    return traced(trace, async () => {
      trace.mismatch = await runLarge(trace, shape, pool);
    });
  },
  exhibit({ large, tasks, doing }) {
    const { lines, ...rest } = scaleExhibit(large, tasks, tasks + (large.failing ? 1 : tasks));
    return { ...rest, lines: doing ? [...lines, doing] : lines };
  },
};

/** With `retry`, a failing case goes on to do all that the other does. */
export function largeCases({ claims }: Terms): TestCase[] {
  const uses = USABLE.filter((capability) => claims.has(capability));
  return scaleCases({ reversed: false, failing: true })
    .filter(({ failing }) => failing || !claims.has("retry"))
    .map((large) => testCase(largeLists, { ...large, uses }));
}
