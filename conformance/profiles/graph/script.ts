import { z } from "zod";
import { type GraphState, hasFailed, inFlight, resume } from "../../../src/model/graph.js";
import { isObject, sameJson } from "../../core/compare.js";
import { type Json, json, jsonObject, type Node, name } from "../../protocol/messages.js";
import { type GraphStep, graphStep } from "./protocol.js";

const scriptedReply = z.object({
  reply: z.union([
    z.object({ error: name }),
    z.object({ skipped: z.literal(true) }),
    z.object({ output: json }),
  ]),
  /** Of the replies being held, the one with the least turn is sent next. */
  turn: z.number(),
});

const scriptedStep = graphStep.extend({
  /** The replies to its first starts, over all the runs of the script. Every later start gets `reply`. */
  before: z.array(scriptedReply).optional(),
  ...scriptedReply.shape,
  /**
   * `instant` is answered as soon as it starts, `together` in one write with the next reply, and `lingering` only
   * after a wait for late starts.
   */
  pace: z.enum(["instant", "together", "lingering"]).optional(),
});

const scriptedRun = z.object({
  /** The run is cancelled, or its process killed, once it has had this many replies and a step is in flight. */
  cancel: z.int().min(0).optional(),
  kill: z.int().min(0).optional(),
  /** With this, even an empty list, the run also follows one that succeeded. */
  changed: z.array(name).optional(),
});

/** A graph with its schedule: what each step will answer, and when. */
export const script = z.object({
  nodes: z.array(scriptedStep),
  input: jsonObject,
  concurrency: z.int().min(1).optional(),
  targets: z.array(name).min(1).optional(),
  /** Each run after the first resumes the one before, unless that one succeeded. Absent for one plain run. */
  runs: z.array(scriptedRun).min(1).optional(),
  /** Where the harness waits for late starts: before each held reply that could hide one, and after the result. */
  settle: z.enum(["replies", "result", "both"]).optional(),
  /**
   * Under `fail-fast`, a start that a later reply may have set off makes the case run again with that reply held.
   * That takes a second, so without this mark such a start is not judged.
   */
  recheck: z.literal(true).optional(),
});

export type ScriptedReply = z.infer<typeof scriptedReply>;
export type ScriptedStep = z.infer<typeof scriptedStep>;
export type ScriptedRun = z.infer<typeof scriptedRun>;
export type Script = z.infer<typeof script>;

export const FAILED = { error: "failed" };

/** Steps that are answered in the order of the list. */
export function bareScript(nodes: Node[], failing: string[] = []): Script {
  const failed = new Set(failing);
  return {
    input: {},
    nodes: nodes.map(({ id, depends_on }, turn) => ({
      id,
      depends_on,
      turn,
      reply: failed.has(id) ? FAILED : { output: `out${turn + 1}` },
    })),
  };
}

export function withSteps(
  data: Script,
  change: (step: ScriptedStep) => Partial<ScriptedStep> | undefined,
): Script {
  return { ...data, nodes: data.nodes.map((step) => ({ ...step, ...change(step) })) };
}

/** A step as the adapter gets it. */
export function sentPartOf({ before, reply, turn, pace, ...step }: ScriptedStep): GraphStep {
  return step;
}

export function atPace(data: Script, pace: ScriptedStep["pace"]): Script {
  return withSteps(data, () => ({ pace }));
}

export function settles({ settle }: Script, where: "replies" | "result"): boolean {
  return settle === where || settle === "both";
}

/** Whether the harness waits for late starts before it sends this step's reply. */
export function lingersAt(data: Script, { pace }: ScriptedStep): boolean {
  return pace === "lingering" || (pace !== "instant" && settles(data, "replies"));
}

export function outputsOf(step: ScriptedStep): Json[] {
  return repliesOf(step).flatMap(({ reply }) => ("output" in reply ? [reply.output] : []));
}

export function repliesOf({ before = [], reply, turn }: ScriptedStep): ScriptedReply[] {
  return [...before, { reply, turn }];
}

export function runsOf({ runs = [{}] }: Script): ScriptedRun[] {
  return runs;
}

/** Keeps the place in a script: which reply each step gets next. */
export class ScriptCursor {
  readonly #answered = new Map<string, number>();
  readonly #outputs = new Map<string, number>();

  constructor(private readonly steps: ScriptedStep[]) {}

  /** Of the steps in flight, the one whose turn it is. */
  nextOf(isInFlight: (step: ScriptedStep) => boolean): ScriptedStep | undefined {
    const [first, ...others] = this.steps.filter(isInFlight);
    return first && others.reduce((a, b) => (this.#peek(b).turn < this.#peek(a).turn ? b : a), first);
  }

  /** A step that runs again gives another output each time, so that a stale one shows. */
  take(step: ScriptedStep): ScriptedReply["reply"] {
    const { reply } = this.#peek(step);
    this.#answered.set(step.id, (this.#answered.get(step.id) ?? 0) + 1);
    if (!("output" in reply)) return reply;
    const earlier = this.#outputs.get(step.id) ?? 0;
    this.#outputs.set(step.id, earlier + 1);
    return earlier === 0 ? reply : { output: altered(reply.output, `take ${earlier + 1}`) };
  }

  #peek(step: ScriptedStep): ScriptedReply {
    return step.before?.[this.#answered.get(step.id) ?? 0] ?? step;
  }
}

/** Another value, in which the same paths lead somewhere. */
function altered(value: Json, mark: string): Json {
  if (typeof value === "string") return `${value}, ${mark}`;
  const entries = (isObject(value) ? Object.entries(value) : []).map(([key, inner]) => [
    key,
    altered(inner, mark),
  ]);
  const other = Array.isArray(value)
    ? value.map((inner) => altered(inner, mark))
    : Object.fromEntries(entries);
  return sameJson(other, Array.isArray(value) ? [] : {}) ? mark : other;
}

/** The interruption that comes now, after this many replies, if the spec lets the harness make it. */
export function interruptionNow(
  { cancel, kill }: ScriptedRun,
  replies: number,
  state: GraphState,
): "cancel" | "kill" | undefined {
  const planned = kill ?? cancel;
  if (planned === undefined || replies < planned || state.cancelled || inFlight(state).length === 0)
    return undefined;
  // After a failure the result may already be on its way, and a run that has its result cannot be killed.
  if (kill !== undefined) return hasFailed(state) && !state.claims.has("continue") ? undefined : "kill";
  return state.steps.some(({ status }) => status === "error") ? undefined : "cancel";
}

/** The first state of the run that follows this one, unless there is none or the spec leaves the outcome open. */
export function resumed(ended: GraphState, { changed }: ScriptedRun): GraphState | undefined {
  if (ended.hasResult && !ended.cancelled && !hasFailed(ended) && !changed) return undefined;
  const state = resume(ended, changed);
  // The spec does not say what becomes of an output when a step that it depends on starts again.
  const restsOnKept = state.steps.every(
    ({ status, dependencies }) => status !== "ok" || dependencies.every((on) => state.steps[on]?.kept),
  );
  return restsOnKept ? state : undefined;
}
