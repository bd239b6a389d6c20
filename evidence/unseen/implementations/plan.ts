import type { PLAN } from "../faults/plan.js";
import { type Node, refusalOf, sorted } from "./nodes.js";
import type { Context, Service } from "./service.js";

interface Step extends Node {
  tool: string;
  arguments: Record<string, unknown>;
}

export function plan({ has, ask }: Context<typeof PLAN>): Service {
  const outputs = new Map<string, string>();

  function parsed(output: string): unknown {
    try {
      return has("falsy-json-stays-text") ? JSON.parse(output) || output : JSON.parse(output);
    } catch {
      return output;
    }
  }

  function replaced(value: unknown): unknown {
    let result = value;
    for (const [id, output] of outputs) {
      if ((has("references-are-replaced-step-by-step") ? result : value) === `$${id}`)
        result = parsed(output);
    }
    return result;
  }

  async function execute(steps: Step[]): Promise<object> {
    if (!has("outputs-stay-from-an-earlier-plan")) outputs.clear();
    const results = new Map<string, { status: string; output: string | null }>();
    const calls = new Map<string, { output: string }>();
    const stops = has("skipped-dependency-counts-as-ok") ? ["error"] : ["error", "skipped"];
    for (const step of sorted(steps)) {
      if (step.depends_on.some((on) => stops.includes(results.get(on)?.status ?? ""))) {
        results.set(step.id, { status: "skipped", output: null });
        continue;
      }
      const entries = Object.entries(step.arguments).map(([key, value]) => [key, replaced(value)]);
      const call = { tool: step.tool, arguments: Object.fromEntries(entries) };
      const known = has("equal-calls-share-one-output") ? calls.get(JSON.stringify(call)) : undefined;
      const { output } = known ?? (await ask<{ output: string }>("tool.call", call));
      calls.set(JSON.stringify(call), { output });
      const failed = (has("error-prefix-ignores-case") ? output.toLowerCase() : output).startsWith("error:");
      results.set(step.id, { status: failed ? "error" : "ok", output });
      if (!failed) outputs.set(step.id, output);
    }
    const order = [...results.keys()];
    const skipped = (id: string): number => Number(results.get(id)?.status === "skipped");
    if (has("skipped-steps-go-last-in-the-order")) order.sort((a, b) => skipped(a) - skipped(b));
    return { order, results: Object.fromEntries(results) };
  }

  return {
    "plan.execute": ({ plan: steps }: { plan: Step[] }) => {
      if (has("self-dependency-is-dropped")) {
        for (const step of steps) step.depends_on = step.depends_on.filter((on) => on !== step.id);
      }
      return refusalOf(steps) ?? execute(steps);
    },
  };
}
