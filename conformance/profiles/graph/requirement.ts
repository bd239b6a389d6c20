import type { Requirement, Terms } from "../../core/requirement.js";
import { AVOIDABLE, type Avoidable, avoids } from "../../protocol/limits.js";
import type { Example } from "./example.js";
import type { GraphCapability } from "./protocol.js";
import type { RunTest } from "./run-record.js";

/** A capability that has to be claimed, something that `limits.avoid` must not name, or that there is no pool. */
type Condition = GraphCapability | Avoidable | "any number of workers";

/** An essential situation: how to tell that a run met it, and what it takes for every lawful runner to meet it. */
type Situation = RunTest | [test: RunTest, ...conditions: Condition[]];

/** A requirement of `graph`, with the test for each of its essential situations. */
export interface GraphRequirement extends Omit<Requirement, "essential"> {
  situations: Record<string, Situation>;
  /** Small scripts that meet them. `opening.ts` puts those of all requirements together. */
  examples: Example[];
  /** How often each must be met: once by default. */
  times?: number;
}

export function testOf(situation: Situation): RunTest {
  return Array.isArray(situation) ? situation[0] : situation;
}

function holds(condition: Condition, { claims, limits }: Terms): boolean {
  if (condition === "any number of workers") return limits.workers === undefined;
  const avoidable = AVOIDABLE.find((name) => name === condition);
  return avoidable ? !avoids(limits, avoidable) : claims.has(condition);
}

export function withEssentials({ situations, times = 1, ...requirement }: GraphRequirement): Requirement {
  const essential: Requirement["essential"] = (terms) =>
    Object.entries(situations).map(([name, situation]) => {
      const [, ...conditions] = Array.isArray(situation) ? situation : [situation];
      return conditions.every((condition) => holds(condition, terms)) && [name, times];
    });
  return { ...requirement, essential };
}
