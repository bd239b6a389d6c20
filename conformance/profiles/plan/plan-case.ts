import { z } from "zod";
import type { Json, Node } from "../../protocol/messages.js";
import { planStep } from "./protocol.js";

/** A step, with the output that its tool will give. */
export const scriptedStep = planStep.extend({ output: z.string() });
export type ScriptedStep = z.infer<typeof scriptedStep>;

export const planCase = z.object({
  nodes: z.array(scriptedStep),
  /** Whether each reply is held back for a moment, so that a call which does not wait for it can arrive. */
  pauses: z.boolean().optional(),
  /** Whether the first reply is held back for as long as `--settle` says. */
  settles: z.boolean().optional(),
});
export type PlanCase = z.infer<typeof planCase>;

/** A plan with no arguments, in which each step has a tool and an output of its own. */
export function barePlan(nodes: Node[], failing: string[] = []): PlanCase {
  const failed = new Set(failing);
  return {
    nodes: nodes.map(({ id, depends_on }, position) => ({
      id,
      depends_on,
      tool: plainTool(position),
      arguments: {},
      output: plainOutput(position, failed.has(id)),
    })),
  };
}

/** The step with only some of its arguments. */
export function withArguments(
  step: ScriptedStep,
  keeps: (name: string, value: Json) => boolean,
): ScriptedStep {
  const kept = Object.entries(step.arguments).filter(([name, value]) => keeps(name, value));
  return { ...step, arguments: Object.fromEntries(kept) };
}

export function plainTool(position: number): string {
  return `t${position + 1}`;
}

/** An output that no parser would take for anything but text. */
export function plainOutput(position: number, fails = false): string {
  return `${fails ? "error: " : "out"}${position + 1}`;
}

export function isPlainOutput(output: string): boolean {
  return /^(out|error: )\d+$/.test(output);
}
