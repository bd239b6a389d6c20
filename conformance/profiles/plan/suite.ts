import { type TestCase, testCase } from "../../core/case-kind.js";
import type { SmallCases, Suite } from "../../core/profile.js";
import { exhaustiveSize } from "../../generators/exhaustive.js";
import { dependedOn } from "../../generators/shapes.js";
import { isAcyclic, isValid } from "../../generators/validity.js";
import type { Node } from "../../protocol/messages.js";
import { drawNodeCase } from "../nodes/draw.js";
import { withFittingIds } from "../nodes/limits.js";
import { casesOf, oddGraphs, smallGraphs } from "../nodes/listed.js";
import { ONE_NODE } from "../nodes/node-profile.js";
import { nodeRequirements } from "../nodes/requirements.js";
import { scaleCases, scaleOf } from "../nodes/scale.js";
import { drawPlan, planWith } from "./draw.js";
import { execution } from "./execution.js";
import { profile } from "./features.js";
import * as listed from "./listed.js";
import { barePlan, type PlanCase } from "./plan-case.js";
import { REQUIREMENTS } from "./requirements.js";

const caseOf = (data: PlanCase): TestCase => testCase(execution, data);
const caseOn = (nodes: Node[]): TestCase =>
  caseOf(isValid(nodes) ? listed.referring(nodes) : barePlan(nodes));
// A plan reports its whole order even if its first step fails, so most shapes can do without thousands of calls.
const large = scaleCases({ reversed: true, failing: true }).filter(
  ({ shape, reversed, failing }) => failing || (reversed && shape !== "fan-in"),
);
const scale = scaleOf(profile, execution, large);

function inFull(of: string, name: string, plans: Iterable<PlanCase>): SmallCases {
  return { of: `plan.${of}`, name, cases: casesOf(plans, caseOf) };
}

export const suite: Suite = {
  requirements: [...REQUIREMENTS, ...nodeRequirements(profile), scale.requirement],
  kinds: [execution, scale.kind],
  simplest: caseOf(barePlan(ONE_NODE)),
  written: () => [...oddGraphs().map(caseOn), ...scale.cases],
  casesPerRun: 3.5,
  draw(random, scope) {
    // Ids are fitted first, since arguments and outputs mention them.
    const valid = (nodes: Node[]): PlanCase =>
      drawPlan(random, withFittingIds(barePlan(nodes), scope.limits, profile.rename).nodes, scope);
    return caseOf(drawNodeCase(profile, random, scope, { valid, invalid: 0.25, largeEvery: 10 }));
  },
  small: (terms, thorough) => [
    inFull("outputs-parsed", "a list of outputs that are JSON or nearly so", listed.awkwardOutputs()),
    inFull("error-prefix", "a list of outputs that are errors or nearly so", listed.errorLikeOutputs()),
    inFull("no-second-scan", "a list of outputs that look like references", listed.referenceLikeOutputs()),
    inFull("other-arguments-unchanged", "a list of awkward arguments", listed.awkwardArguments()),
    inFull(
      "runs-each-once",
      `every DAG of up to ${exhaustiveSize(thorough)} steps with every set of failures`,
      listed.smallPlans(exhaustiveSize(thorough)),
    ),
    ...smallGraphs(profile, caseOn, terms, thorough),
  ],
  onGraph(random, nodes) {
    if (!isAcyclic(nodes)) return caseOn(nodes);
    const failing = random.some(dependedOn(nodes), random.int(0, 3));
    return caseOf(planWith(random, random.shuffle(nodes), failing, ["references"]));
  },
};
