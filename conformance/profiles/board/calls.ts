// The calls of a board's history, and what the model makes of them.
import { z } from "zod";
import * as model from "../../../src/model/board.js";
import type { Claims } from "../../protocol/claims.js";
import { isRefusal } from "../../protocol/method.js";
import type * as kit from "../histories/rules.js";
import { type BoardId, METHODS } from "./protocol.js";

/** The adapter chooses the ids, so a case and the model know each task by its title. */
const title = z.string().regex(/^t[0-9]+$/);
const dependency = title.or(z.literal(model.UNKNOWN));

export const write: z.ZodType<model.Write> = z.discriminatedUnion("op", [
  z.object({ op: z.literal("add"), id: title, on: z.array(dependency), parent: title.optional() }),
  z.object({ op: z.literal("set"), id: title, state: z.enum(model.STATES) }),
  z.object({ op: z.literal("link"), id: title, on: dependency }),
  z.object({ op: z.literal("unlink"), id: title, on: title }),
  z.object({ op: z.literal("remove"), id: title }),
]);

export const VIEWS = ["ready", "next", "list"] as const;
export type Call = model.Write | { op: (typeof VIEWS)[number] };
export const call: z.ZodType<Call> = z.union([write, z.object({ op: z.enum(VIEWS) })]);

/** No more tasks than this exist at once. */
export const MOST_TASKS = 8;

export interface State {
  readonly tasks: model.Board;
  /** The id that each title was given, also if its task is gone. A title whose `add` was refused has none. */
  readonly ids: ReadonlyMap<string, BoardId | undefined>;
}
export type Made = kit.Made<State, Call>;

export function isWrite(call: Call): call is model.Write {
  return "id" in call;
}

export function allows({ tasks, ids }: State, call: Call, claims: Claims): boolean {
  if (!isWrite(call)) return call.op === "ready" || claims.has(call.op);
  if (call.op === "add" && (tasks.length >= MOST_TASKS || ids.has(call.id))) return false;
  return model.maySend(tasks, call, claims);
}

export function request({ ids }: State, call: Call): kit.Request<Call> {
  const id = (title: string): BoardId | null => ids.get(title) ?? null;
  function params(): object {
    if (!isWrite(call)) return {};
    if (call.op === "add")
      return { title: call.id, depends_on: call.on.map(id), parent: call.parent && id(call.parent) };
    if (call.op === "set") return { id: id(call.id), state: call.state };
    return call.op === "remove" ? { id: id(call.id) } : { id: id(call.id), on: id(call.on) };
  }
  return { call, method: METHODS[call.op], params: params() };
}

/** On the model alone, a task's id is its title. */
export function step(state: State, { call }: kit.Request<Call>, claims: Claims, answer?: unknown): State {
  if (!isWrite(call) || isLinked(state.tasks, call)) return state;
  const refused = answer === undefined ? model.mustRefuse(state.tasks, call, claims) : isRefusal(answer);
  const tasks = refused ? state.tasks : model.apply(state.tasks, call);
  if (call.op !== "add") return refused ? state : { ...state, tasks };
  const { id = call.id } = (answer ?? {}) as { id?: BoardId };
  return { tasks, ids: new Map(state.ids).set(call.id, refused ? undefined : id) };
}

export function isLinked(board: model.Board, call: Call): boolean {
  return call.op === "link" && model.find(board, call.id)?.depends_on.includes(call.on) === true;
}

export function namesUnknown(call: Call): boolean {
  return "on" in call && [call.on].flat().includes(model.UNKNOWN);
}

/** What a call does, in enough detail to say which requirement it falls under. It is the aspect of what it gets wrong. */
export function moveOf({ call, before: { tasks }, claims }: Made): string {
  if (!isWrite(call)) return call.op;
  if (namesUnknown(call)) return `unknown-id ${call.op}`;
  if (call.op === "add") return call.parent === undefined ? "add" : "subtask";
  const isRefused = model.mustRefuse(tasks, call, claims);
  if (call.op !== "set") return isRefused ? "cyclic link" : call.op;
  if (call.state === "open") return model.find(tasks, call.id)?.state === "held" ? "release" : "reopen";
  const move = { active: "start", held: "hold", done: "finish", cancelled: "cancel" }[call.state];
  return isRefused ? `blocked ${move}` : move;
}

/** The task's state, or for an open one `ready` or `blocked`. */
export function standing(board: model.Board, task: model.Task, claims: Claims): string {
  if (task.state !== "open") return task.state;
  return model.blockers(board, task, claims).length > 0 ? "blocked" : "ready";
}

export function taskWith({ tasks, ids }: State, id: BoardId): model.Task | undefined {
  return tasks.find((task) => ids.get(task.id) === id);
}

/** The title of the task that has the id, or else of the last that had it. */
export function titleOf(state: State, id: BoardId): string | undefined {
  return taskWith(state, id)?.id ?? [...state.ids].findLast(([, given]) => given === id)?.[0];
}
