import type fc from "fast-check";
import { z } from "zod";
import { isError } from "../../../src/model/plan.js";
import { checkedOptions, shrinkable } from "../../generators/arbitrary.js";
import type { JsonObject } from "../../protocol/messages.js";
import { type DagOptions, dagOptions, drawDag, fitsDag } from "../nodes/arbitraries.js";
import { failingIds } from "../nodes/draw.js";
import { planWith } from "./draw.js";
import { smallerPlans } from "./edits.js";
import { openReferences } from "./outcomes.js";
import { scriptedStep } from "./plan-case.js";

export interface PlanOptions extends DagOptions {
  /** The fewest steps whose tool fails if it is called. The default is 0. */
  minFailures?: number;
  /** The most such steps. The default is no limit. */
  maxFailures?: number;
}

export interface ScriptedPlanStep {
  id: string;
  depends_on: string[];
  /** No other step of the plan has this tool. */
  tool: string;
  /** References to dependencies, such as `{x: "$a"}`. */
  arguments: JsonObject;
  /** What the tool is to return. A failure begins with `error:`. */
  output: string;
}

const planOptions = dagOptions
  .safeExtend({ minFailures: z.int().min(0).max(1000).default(0), maxFailures: z.int().min(0).optional() })
  .refine(({ minFailures, maxFailures = minFailures }) => minFailures <= maxFailures, {
    error: "minFailures is more than maxFailures",
  })
  .refine(({ minFailures, maxNodes = minFailures }) => minFailures <= maxNodes, {
    error: "minFailures is more than maxNodes",
  });

const steps = z.array(scriptedStep);

/** Valid plans with references and injected failures. */
export function plan(options: PlanOptions = {}): fc.Arbitrary<ScriptedPlanStep[]> {
  const { minFailures, maxFailures = Infinity, ...graph } = checkedOptions("plan", planOptions, options);
  const size = { ...graph, minNodes: Math.max(graph.minNodes, minFailures) };
  return shrinkable({
    draw(random) {
      const nodes = drawDag(random, size);
      const count = Math.min(Math.max(failingIds(random, nodes).length, minFailures), maxFailures);
      const failing = random.some(nodes, count).map(({ id }) => id);
      return planWith(random, nodes, failing, ["references"]).nodes;
    },
    smaller: smallerPlans,
    accepts(value) {
      const { data } = steps.safeParse(value);
      if (!data || !fitsDag(data, size) || openReferences(data).size > 0) return false;
      const failures = data.filter(({ output }) => isError(output)).length;
      return failures >= minFailures && failures <= maxFailures;
    },
  });
}
