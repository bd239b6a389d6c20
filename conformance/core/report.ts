import { z } from "zod";
import { AVOIDABLE } from "../protocol/limits.js";
import { json } from "../protocol/messages.js";
import { HARMS } from "./requirement.js";

const drawnNode = z.object({
  id: z.string(),
  dependsOn: z.array(z.string()),
  subtasks: z.array(z.string()).optional(),
  /** What sets the node apart, such as `join` or `changed`. */
  marks: z.array(z.string()).optional(),
  /** The node's status or place in an order, as the spec has it and as the implementation had it. */
  expected: z.string().optional(),
  actual: z.string().optional(),
});

const timelineEvent = z.object({
  /** `released` is an output, and `awaited` a start that never came. Those from `result` on name no step. */
  event: z.enum([
    "started",
    "released",
    "failed",
    "skipped",
    "awaited",
    "result",
    "cancel",
    "cancelled",
    "killed",
    "resumed",
  ]),
  step: z.string().optional(),
});

/** A case as data, so that it outlives the generator that made it. */
export const storedCase = z.object({ kind: z.string(), data: json });

const counterexample = z.object({
  size: z.int(),
  /** What differed, as in `task 3`. */
  subject: z.string(),
  expected: z.string(),
  actual: z.string(),
  /** The case in words, a line for each node or call. */
  lines: z.array(z.string()),
  /** Empty where the case is too large to draw. Ids may repeat, and a dependency may name no node. */
  nodes: z.array(drawnNode),
  timeline: z.array(timelineEvent).optional(),
  /** A likely cause, or a caveat about the case. */
  hint: z.string().optional(),
  /** The end of what the adapter wrote to stderr during the case. */
  stderr: z.string().optional(),
  /** It did not fail every time that it was run in a fresh process. */
  flaky: z.literal(true).optional(),
  /** Shrinking did not finish, so a smaller case may fail too, and the fault may be another requirement's. */
  shrinkingCutShort: z.literal(true).optional(),
  /** The requirement whose failure has the same cause, as far as shrinking can tell. */
  sameFaultAs: z.string().optional(),
  /** Only in version 1: other requirements that this same case breaks. */
  alsoBreaks: z.array(z.string()).optional(),
  /** A requirement for which `--only` keeps the case that first showed it. */
  foundBy: z.string(),
  /** The command that finds it again. */
  again: z.string(),
  case: storedCase,
});

const requirementResult = z.object({
  id: z.string(),
  profile: z.string(),
  sentence: z.string(),
  status: z.enum(["passed", "failed", "known", "unjudged", "skipped"]),
  harm: z.enum(HARMS).optional(),
  /** The cases that met one of its essential situations with nothing going wrong. */
  cases: z.int(),
  ms: z.number(),
  /** Why it was skipped, what it lacks to be judged, or what its cases came to, as in `212 kills`. */
  note: z.string().optional(),
  /** The set of small cases that was run in full. */
  exhausted: z.string().optional(),
  /** Requirements that were not chosen, but that its cases broke. */
  seenFailing: z.array(z.string()).optional(),
  /** In an `unjudged` row, this is a time-out that did not recur. */
  counterexample: counterexample.optional(),
});

export const reportSchema = z.object({
  report: z.literal(2),
  verdict: z.enum(["passed", "failed", "inconclusive"]),
  dagcheck: z.string(),
  seed: z.int(),
  implementation: z.object({
    name: z.string(),
    version: z.string(),
    profiles: z.record(z.string(), z.array(z.string())),
  }),
  /** What chose the cases, besides the seed. `graph` is a digest of the user's graph. */
  settings: z.object({
    runs: z.int(),
    thorough: z.boolean(),
    only: z.array(z.string()),
    skip: z.array(z.string()).optional(),
    graph: z.string().optional(),
    /** In seconds. */
    budget: z.number().optional(),
  }),
  shard: z.object({ index: z.int(), count: z.int() }).optional(),
  /** As in the adapter's `hello`. */
  limits: z
    .object({ workers: z.int(), nodes: z.int(), avoid: z.array(z.enum(AVOIDABLE)) })
    .partial()
    .optional(),
  /** How many cases the search ran, and how many requests the harness sent in all. */
  cases: z.int().optional(),
  requests: z.int().optional(),
  /** Why cases were left out, if they were. */
  incomplete: z.enum(["budget", "interrupted"]).optional(),
  requirements: z.array(requirementResult),
  /** What fails the run besides a failed requirement: a stale baseline, a missing claim, giving up. */
  problems: z.array(z.string()),
  /** What keeps the run from passing besides an unjudged requirement: a lone time-out, a saved case that was not sent. */
  doubts: z.array(z.string()).optional(),
  /** About the budget, in seconds, that would have judged every requirement. */
  budgetNeeded: z.number().optional(),
  ms: z.number(),
});

export type Report = z.infer<typeof reportSchema>;
export type RequirementResult = z.infer<typeof requirementResult>;
export type Counterexample = z.infer<typeof counterexample>;
export type DrawnNode = z.infer<typeof drawnNode>;
export type TimelineEvent = z.infer<typeof timelineEvent>;
export type StoredCase = z.infer<typeof storedCase>;

/** Whether the adapter's claims or limits are why a row is skipped. */
export function isRuledOut({ status, note = "" }: RequirementResult): boolean {
  return status === "skipped" && /not claimed|^limits\./.test(note);
}

/** A report, and the file that it came from. */
export interface SavedReport {
  path: string;
  report: Report;
}
