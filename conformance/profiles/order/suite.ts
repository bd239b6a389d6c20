import { type TestCase, testCase } from "../../core/case-kind.js";
import type { Suite } from "../../core/profile.js";
import { acyclicGraphs, exhaustiveSize } from "../../generators/exhaustive.js";
import { PAST_A_PAGE } from "../../generators/shapes.js";
import type { Node } from "../../protocol/messages.js";
import { drawNodeCase } from "../nodes/draw.js";
import { casesOf, oddGraphs, smallGraphs } from "../nodes/listed.js";
import { ONE_NODE } from "../nodes/node-profile.js";
import { nodeRequirements } from "../nodes/requirements.js";
import { scaleCases, scaleOf } from "../nodes/scale.js";
import { REQUIREMENTS } from "./requirements.js";
import { profile, sort } from "./sort.js";

const [LARGE_EVERY, WIDE_EVERY] = [8, 24];

const caseOn = (nodes: Node[]): TestCase => testCase(sort, { nodes });
const scale = scaleOf(profile, sort, scaleCases({ reversed: true, failing: false }));

export const suite: Suite = {
  requirements: [...REQUIREMENTS, ...nodeRequirements(profile), scale.requirement],
  kinds: [sort, scale.kind],
  simplest: caseOn(ONE_NODE),
  written: () => [...oddGraphs().map(caseOn), ...scale.cases],
  casesPerRun: 4,
  draw(random, scope) {
    const wide = scope.claims.has("scale") && (scope.index + 1) % WIDE_EVERY === 0;
    const sizes = wide ? { ...profile.sizes, width: PAST_A_PAGE } : undefined;
    return testCase(
      sort,
      drawNodeCase(profile, random, scope, {
        valid: profile.bare,
        invalid: 0.35,
        largeEvery: LARGE_EVERY,
        sizes,
      }),
    );
  },
  small: (terms, thorough) => [
    {
      of: "order.every-node-once",
      name: `every DAG on up to ${exhaustiveSize(thorough)} nodes`,
      cases: casesOf(acyclicGraphs(exhaustiveSize(thorough)), caseOn),
    },
    ...smallGraphs(profile, caseOn, terms, thorough),
  ],
  onGraph: (random, nodes) => caseOn(random.shuffle(nodes)),
};
