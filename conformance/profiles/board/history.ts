import { z } from "zod";
import { apply, type Board, maySend, mustRefuse, type Write } from "../../../src/model/board.js";
import { type Claims, MOST_PROCESSES } from "../../protocol/claims.js";
import type { Limits } from "../../protocol/limits.js";
import { type Kill, killStep } from "../histories/kill.js";
import { VIEWS, type View, viewsOf } from "./reads.js";
import { isWrite, writeSchema } from "./writes.js";

/** No more tasks than this exist at once. */
export const MOST_TASKS = 8;

export function mostTasks({ nodes = MOST_TASKS }: Limits): number {
  return Math.min(nodes, MOST_TASKS);
}

export type Call = Write | { op: View };

/** `by` is the process that makes a call. A kill is sent at most one call: the write that follows it. */
export type Step = (Call & { by?: number }) | { op: "new" } | { op: "open"; folder: number } | Kill;

export interface History {
  steps: Step[];
  /** How many processes open folder 0 at the start. If absent, it starts with `board.new`. */
  stored?: number;
  /** For a part of the user's graph: the node that each title stands for. */
  names?: Record<string, string>;
}

export const callSchema: z.ZodType<Call> = z.union([writeSchema, z.object({ op: z.enum(VIEWS) })]);

export const historySchema: z.ZodType<History> = z.object({
  steps: z.array(
    z.union([
      z.intersection(callSchema, z.object({ by: z.int().min(0).optional() })),
      z.object({ op: z.literal("new") }),
      z.object({ op: z.literal("open"), folder: z.int().min(0) }),
      killStep,
    ]),
  ),
  stored: z.int().min(1).max(MOST_PROCESSES).optional(),
  names: z.record(z.string(), z.string()).optional(),
});

export function isCall(step: Step): step is Call & Step {
  return step.op !== "new" && step.op !== "open" && step.op !== "kill";
}

export function isSendable(call: Call, board: Board, claims: Claims, most = MOST_TASKS): boolean {
  if (!isWrite(call)) return viewsOf(claims).includes(call.op);
  return (call.op !== "add" || board.length < most) && maySend(board, call, claims);
}

/** The board after a write, on an implementation that refuses only what it must. */
export function expectedAfter(board: Board, write: Write): Board {
  return mustRefuse(board, write) ? board : apply(board, write);
}

export interface Prediction {
  step: Step;
  before: Board;
  after: Board;
}

/** The steps that would be sent to an implementation that refuses only what it must, each with its boards. */
export function predict({ steps, stored = 0 }: History, claims: Claims): Prediction[] {
  const folders = new Map<number | undefined, Board>();
  const titles = new Set<string>();
  let folder = stored > 0 ? 0 : undefined;
  const held = (): Board => folders.get(folder) ?? [];

  function allows(step: Step): boolean {
    if (step.op === "new") return stored <= 1;
    if (step.op === "open") return stored === 1;
    if (step.op === "kill") return stored === 1 && folder !== undefined;
    if (step.op === "add" && titles.has(step.id)) return false;
    return (step.by ?? 0) < Math.max(stored, 1) && isSendable(step, held(), claims);
  }

  return steps.flatMap((step) => {
    if (!allows(step)) return [];
    const before = held();
    if (step.op === "add") titles.add(step.id);
    if (step.op === "open") folder = step.folder;
    if (step.op === "new") {
      folder = undefined;
      folders.delete(folder);
    }
    if (isWrite(step)) folders.set(folder, expectedAfter(before, step));
    return { step, before, after: held() };
  });
}

/** The history without the steps that may not be sent. */
export function pruned(history: History, claims: Claims): History {
  return { ...history, steps: predict(history, claims).map(({ step }) => step) };
}

/** A history still means something without the views that are not claimed, so those are just left out. */
export function isSendableHistory(history: History, claims: Claims): boolean {
  const { steps, stored = 0 } = history;
  if ((stored > 0 && !claims.has("durable")) || (stored > 1 && !claims.has("shared"))) return false;
  const needed = steps.filter((step) => isWrite(step) || !isCall(step));
  return predict({ steps: needed, stored }, claims).length === needed.length;
}

/** The most tasks that exist at once, by the steps alone. */
export function peakOf(steps: Step[]): number {
  const counts = new Map<unknown, number>();
  let held: unknown = 0;
  let peak = 0;
  for (const step of steps) {
    if (step.op === "open" || step.op === "new") held = step.op === "open" ? step.folder : step;
    const count = (counts.get(held) ?? 0) + Number(step.op === "add") - Number(step.op === "remove");
    counts.set(held, count);
    peak = Math.max(peak, count);
  }
  return peak;
}
