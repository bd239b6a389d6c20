import type fc from "fast-check";
import { z } from "zod";
import { checkedOptions, shrinkable } from "../../../generators/arbitrary.js";
import type { Json, JsonObject } from "../../../protocol/messages.js";
import { type DagOptions, dagOptions, drawDag, fitsDag } from "../../nodes/arbitraries.js";
import { FEATURES, withoutOpenParts } from "../features/index.js";
import type { GraphStep } from "../protocol.js";
import {
  repliesOf,
  type Script,
  type ScriptedReply,
  type ScriptedStep,
  script,
  sentPartOf,
} from "../script.js";
import { drawScript } from "./draw.js";
import { isSendableScript } from "./scheduled-run.js";
import { smallerScripts } from "./smaller.js";

const CAPABILITIES = [
  "limit",
  "refs",
  "attempts",
  "allow-failure",
  "always",
  "skips",
  "targets",
  "joins",
  "empty-steps",
  "templates",
  "rerun",
] as const;

export interface ScheduleOptions extends DagOptions {
  /** The capabilities of `graph` that a schedule may use. The default is none. */
  capabilities?: readonly (typeof CAPABILITIES)[number][];
  /** With `false`, steps fail only where a capability is about failure. The default is `true`. */
  failures?: boolean;
}

export interface ScheduledStep extends GraphStep {
  /**
   * The reply to each start in turn; any further start gets the last one again. Of the replies that are being
   * held, the one with the least `turn` is to be sent first.
   */
  replies: { reply: { output: Json } | { error: string } | { skipped: true }; turn: number }[];
}

/** The params of a `graph.run`, with what each step answers and in which order. */
export interface Schedule {
  steps: ScheduledStep[];
  input: JsonObject;
  concurrency?: number;
  targets?: string[];
  /** With `rerun`: the steps to give as `changed` in a run that follows this one. */
  changed?: string[];
}

const scheduleOptions = dagOptions.safeExtend({
  capabilities: z.array(z.enum(CAPABILITIES)).default([]),
  failures: z.boolean().default(true),
});

const hasReplies = z.object({ steps: z.array(z.object({ replies: z.array(z.unknown()).min(1) })) });

/** Runs of valid graphs, with injected failures and an order of replies. */
export function schedule(options: ScheduleOptions = {}): fc.Arbitrary<Schedule> {
  const { capabilities, failures: failing, ...graph } = checkedOptions("schedule", scheduleOptions, options);
  const claims = new Set<string>(capabilities);
  const leftOut = [!failing && "failures", !claims.has("refs") && "odd outputs"];
  const among = Object.keys(FEATURES).filter((name) => !leftOut.includes(name));
  // A join comes with skips, and a rerun is a resumed run.
  const allowed = new Set([...claims, ...(claims.has("joins") ? ["skips"] : []), "resume"]);
  return shrinkable({
    draw: (random) => asSchedule(drawScript(random, drawDag(random, graph), { claims, limits: {}, among })),
    *smaller(value) {
      const data = asScript(value);
      for (const { isIn, without } of Object.values(FEATURES))
        if (isIn(data)) yield* without(data).map((rest) => asSchedule(withoutOpenParts(rest)));
      for (const rest of smallerScripts(data)) yield asSchedule(rest);
    },
    accepts(value) {
      if (!hasReplies.safeParse(value).success) return false;
      const data = asScript(value as Schedule);
      if (!script.safeParse(data).success || (!failing && data.nodes.some(simplyFails))) return false;
      return fitsDag(data.nodes, graph) && isSendableScript(data, allowed);
    },
  });
}

function simplyFails({ reply, attempts, allow_failure }: ScriptedStep): boolean {
  return "error" in reply && !attempts && !allow_failure;
}

function asSchedule({ nodes, input, concurrency, targets, runs }: Script): Schedule {
  const steps = nodes.map((step) => ({ ...sentPartOf(step), replies: repliesOf(step) }));
  return { steps, input, concurrency, targets, changed: runs?.[1]?.changed };
}

function asScript({ steps, input, concurrency, targets, changed }: Schedule): Script {
  const nodes = steps.map(({ replies, ...step }) => ({
    ...step,
    ...(replies.at(-1) as ScriptedReply),
    before: replies.slice(0, -1),
  }));
  return { nodes, input, concurrency, targets, runs: changed && [{}, { changed }] };
}
