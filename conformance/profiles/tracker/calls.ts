// The calls of a tracker's history, and what the model makes of them.
import { z } from "zod";
import * as model from "../../../src/model/tracker.js";
import { plainName } from "../../generators/shapes.js";
import type { Claims } from "../../protocol/claims.js";
import type { ParamsOf } from "../../protocol/method.js";
import type * as kit from "../histories/rules.js";
import { METHODS } from "./protocol.js";

/** A number stands for an id that no task has: itself up to 0, and otherwise that far past the last id. */
const ref = z.union([z.string(), z.int()]);

export const call = z.discriminatedUnion("op", [
  z.object({
    op: z.literal("add"),
    name: z.string(),
    /** If absent, `a` for the first task, `b` for the second, and so on. */
    description: z.string().optional(),
    on: z.array(ref),
    parent: ref.optional(),
    priority: z.int().optional(),
  }),
  z.object({ op: z.literal("change"), task: ref, status: z.enum(model.STATUSES) }),
  z.object({ op: z.literal("link"), task: ref, on: ref }),
  z.object({ op: z.enum(["get", "retry", "causes"]), task: ref }),
  z.object({ op: z.enum(["list", "render", "next", "claim"]) }),
]);
export type Call = z.infer<typeof call>;
export type Add = Extract<Call, { op: "add" }>;

export interface State {
  readonly tasks: model.List;
  /** The name of each task, at its place. */
  readonly names: readonly string[];
  /** Refusals since the last task was added. Each may have used up an id. */
  readonly refusals: number;
}
export type Made = kit.Made<State, Call>;

/** A request's params, with its name less `tracker.` as `op`. */
export type TrackerCall = {
  [Op in Call["op"]]: { op: Op } & Fields<ParamsOf<(typeof METHODS)[`tracker.${Op}`]>>;
}[Call["op"]];
type Fields<Params> = string extends keyof Params ? unknown : Params;

export function sent({ call, params }: kit.Request<Call>): TrackerCall {
  return { op: call.op, ...(params as object) } as TrackerCall;
}

/** The tasks that a call names, other than one that it adds. */
export function refsIn(call: Call): kit.Ref[] {
  if (call.op === "add") return call.parent === undefined ? call.on : [...call.on, call.parent];
  return call.op === "link" ? [call.task, call.on] : "task" in call ? [call.task] : [];
}

export function idOf({ tasks, names }: State, ref: kit.Ref): number | undefined {
  if (typeof ref === "string") return tasks[names.lastIndexOf(ref)]?.id;
  return ref <= 0 ? ref : model.nextId(tasks) - 1 + ref;
}

export function nameOf({ tasks, names }: State, id: number): string {
  return names[tasks.indexOf(model.find(tasks, id) as model.Task)] as string;
}

const NEEDS: Partial<Record<Call["op"], string>> = {
  render: "render",
  retry: "retry",
  causes: "causes",
  link: "edges",
  next: "queue",
  claim: "queue",
};

export function isClaimed(call: Call, claims: Claims): boolean {
  const has = (capability: string | undefined): boolean => !capability || claims.has(capability);
  if (call.op !== "add") return has(NEEDS[call.op]);
  return (call.parent === undefined || has("subtasks")) && (call.priority === undefined || has("queue"));
}

/** Whether the claims say what becomes of a blocked task that is changed to anything but `FAILED`. */
export function definesForcing(claims: Claims): boolean {
  return claims.has("forced") || claims.has("strict");
}

export function forces(state: State, call: Call): boolean {
  if (call.op !== "change" || call.status === "FAILED") return false;
  return model.find(state.tasks, idOf(state, call.task))?.status === "BLOCKED";
}

/** An `add` does without a dependency or a parent that is gone. Any other call is left out. */
export function allows(state: State, call: Call, claims: Claims): boolean {
  if (!isClaimed(call, claims) || (!definesForcing(claims) && forces(state, call))) return false;
  return call.op === "add" || refsIn(call).every((ref) => idOf(state, ref) !== undefined);
}

export function request(state: State, call: Call): kit.Request<Call> {
  const id = (ref: kit.Ref | undefined): number | undefined =>
    ref === undefined ? undefined : idOf(state, ref);
  function params(): object {
    if (call.op === "change") return { id: id(call.task), status: call.status };
    if (call.op === "link") return { id: id(call.task), on: id(call.on) };
    if (call.op !== "add") return "task" in call ? { id: id(call.task) } : {};
    const { description = plainName(state.tasks.length), on, priority, parent } = call;
    return { description, depends_on: on.flatMap((ref) => id(ref) ?? []), priority, parent: id(parent) };
  }
  return { call, method: METHODS[`tracker.${call.op}`], params: params() };
}

export function step(state: State, request: kit.Request<Call>, claims: Claims, answer?: unknown): State {
  const { tasks, names, refusals } = state;
  const to = (after: model.List): State => (after === tasks ? state : { tasks: after, names, refusals });
  const call = sent(request);
  switch (call.op) {
    case "add": {
      // A new task takes the id in the answer, if that id is lawful.
      const least = model.nextId(tasks);
      const given = (answer as { task?: { id: number } } | undefined)?.task?.id ?? least;
      const { list } = model.add(tasks, call, given >= least && given <= least + refusals ? given : least);
      if (list === tasks) return { tasks, names, refusals: refusals + 1 };
      return { tasks: list, names: [...names, (request.call as Add).name], refusals: 0 };
    }
    case "change":
      return to(model.change(tasks, call.id, call.status, { strict: claims.has("strict") }));
    case "link":
      return to(model.link(tasks, call.id, call.on).list);
    case "retry":
      return to(model.retry(tasks, call.id));
    case "claim":
      return to(model.claim(tasks));
    default:
      return state;
  }
}

/** The id of the task that the call names, adds or picks, if there is one. */
export function targetOf(made: Made): number | undefined {
  const { call, params, before, after } = made;
  if (call.op === "add") return after.tasks[before.tasks.length]?.id;
  if (call.op === "next" || call.op === "claim") return model.next(before.tasks);
  return model.find(before.tasks, (params as { id?: number }).id)?.id;
}

/** Every reason that kept an `add` or a `link` from being made. */
export function obstaclesTo(made: Made): string[] {
  const [call, { tasks }] = [sent(made), made.before];
  if (tasks !== made.after.tasks) return [];
  if (call.op === "add") return model.add(tasks, call).obstacles;
  return call.op === "link" ? model.link(tasks, call.id, call.on).obstacles : [];
}

/** The tasks besides its target whose status the call moves, as they are afterwards. */
export function sideEffects(made: Made): model.Task[] {
  const { before, after } = made;
  if (before.tasks === after.tasks) return [];
  const target = targetOf(made);
  return after.tasks.filter(
    (task, place) => task.id !== target && task.status !== before.tasks[place]?.status,
  );
}

export function is(...statuses: model.Status[]): (task: model.Task) => boolean {
  return ({ status }) => statuses.includes(status);
}
