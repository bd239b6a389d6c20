import { type TestCase, testCase } from "../../../core/case-kind.js";
import type { Suite } from "../../../core/profile.js";
import { exhaustiveSize } from "../../../generators/exhaustive.js";
import { LARGEST_DENSE } from "../../../generators/shapes.js";
import { isAcyclic, isValid } from "../../../generators/validity.js";
import type { Claims } from "../../../protocol/claims.js";
import type { Node } from "../../../protocol/messages.js";
import { drawNodeCase } from "../../nodes/draw.js";
import { casesOf, oddGraphs, smallGraphs } from "../../nodes/listed.js";
import { ONE_NODE, renamed } from "../../nodes/node-profile.js";
import { nodeRequirements } from "../../nodes/requirements.js";
import { scaleCases, scaleOf } from "../../nodes/scale.js";
import { withEssentials } from "../requirement.js";
import { atPace, bareScript, type Script } from "../script.js";
import { drawScript } from "./draw.js";
import { openingScripts } from "./opening.js";
import { profile, scheduledRun } from "./scheduled-run.js";
import { RUN_REQUIREMENTS } from "./situations.js";
import { everyDoubtfulPath, everyOutput, everyRun, reading } from "./small-scripts.js";

/** In the body, one case in this many waits for late starts. */
const WAITS_EVERY = 70;

const caseOf = (data: Script): TestCase => testCase(scheduledRun, data);

/** A run on a listed graph. A runner may refuse a graph and still start a step of it afterwards. */
function caseOn(nodes: Node[], claims: Claims, waits = false): TestCase {
  const data = bareScript(nodes);
  if (!isValid(nodes)) return caseOf({ ...data, settle: waits ? "result" : undefined });
  return caseOf(claims.has("refs") ? reading(data) : data);
}

const scale = scaleOf(profile, scheduledRun, scaleCases({ reversed: true, failing: true }), (data) =>
  atPace(data, "instant"),
);

export const suite: Suite = {
  requirements: [...RUN_REQUIREMENTS.map(withEssentials), ...nodeRequirements(profile), scale.requirement],
  kinds: [scheduledRun, scale.kind],
  simplest: caseOf(bareScript(ONE_NODE)),
  written: (terms) => [
    ...oddGraphs().map((nodes) => caseOn(nodes, terms.claims, true)),
    ...openingScripts(terms).map(caseOf),
    ...scale.cases,
  ],
  casesPerRun: 8,
  draw(random, scope) {
    const waits = scope.opening ? random.chance(0.8) : scope.index % WAITS_EVERY === 0;
    const valid = (nodes: Node[]): Script =>
      drawScript(random, nodes, { ...scope, waits: waits && nodes.length <= LARGEST_DENSE });
    return caseOf(drawNodeCase(profile, random, scope, { valid, invalid: 0.1, largeEvery: 16 }));
  },
  small: (terms, thorough) => [
    {
      of: "graph.any-output-succeeds",
      name: "a list of awkward values",
      cases: everyOutput(terms).map(caseOf),
    },
    {
      of: "graph.references-resolved",
      name: "a list of awkward values",
      cases: everyOutput(terms).map(reading).map(caseOf),
    },
    {
      of: "graph.missing-path-fails",
      name: "a list of doubtful paths",
      cases: everyDoubtfulPath(terms).map(caseOf),
    },
    {
      of: "graph.finishes",
      name: `every DAG of up to ${exhaustiveSize(thorough)} steps with every set of failures and every completion order`,
      cases: casesOf(everyRun(exhaustiveSize(thorough)), caseOf),
    },
    ...smallGraphs(profile, (nodes) => caseOn(nodes, terms.claims), terms, thorough),
  ],
  onGraph(random, graph, terms) {
    const nodes = random.shuffle(withoutOpenIds(graph, terms.claims));
    return isAcyclic(nodes)
      ? caseOf(drawScript(random, nodes, { ...terms, among: ["failures", "concurrency"] }))
      : caseOf(bareScript(nodes));
  },
};

/** The spec does not say what a dot in an id means to a reference, so in a user's graph it becomes a middle dot. */
function withoutOpenIds(nodes: Node[], claims: Claims): Node[] {
  if (!claims.has("refs") && !claims.has("templates")) return nodes;
  const taken = new Set([...nodes.map(({ id }) => id), "input"]);
  const spelling = new Map<string, string>();
  for (const { id } of nodes.filter(({ id }) => !profile.allowsId(id))) {
    let alias = id.replaceAll(".", "\u00b7");
    while (taken.has(alias)) alias += "\u00b7";
    taken.add(alias);
    spelling.set(id, alias);
  }
  return nodes.map((node) => renamed(node, (id) => spelling.get(id) ?? id));
}
