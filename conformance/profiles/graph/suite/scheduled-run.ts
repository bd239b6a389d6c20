import { stableOrder } from "../../../../src/model/order.js";
import { type CaseKind, type Coverage, testCase } from "../../../core/case-kind.js";
import type { Terms } from "../../../core/requirement.js";
import { LARGEST_DENSE } from "../../../generators/shapes.js";
import { isValid } from "../../../generators/validity.js";
import type { Claims } from "../../../protocol/claims.js";
import { featuresIn, nodeFeatures, withPlainerIds } from "../../nodes/features.js";
import { brokenNodeLimit, withFittingIds } from "../../nodes/limits.js";
import { isSendable, type NodeProfile, renamed } from "../../nodes/node-profile.js";
import { SCALE_TIMEOUT_FACTOR } from "../../nodes/scale.js";
import { LARGEST_DESCRIBED, refusalSituations, shapeSituations } from "../../nodes/situations.js";
import { canMix, FEATURES, lessOpen, withoutOpenParts } from "../features/index.js";
import { withFirstOutputs } from "../features/outputs.js";
import { withFittingPlaceholders } from "../features/templates.js";
import { renameSources } from "../input-maps.js";
import { predict } from "../prediction.js";
import { bareScript, lingersAt, type Script, script, settles } from "../script.js";
import type { GraphTrace } from "../trace.js";
import { exhibit } from "./exhibit.js";
import { runScript } from "./run-script.js";
import { essentialSituations, otherSituations } from "./situations.js";
import { relevantParts, smallerFailures } from "./smaller.js";

/** A real engine takes far longer to begin a run than to take a step. */
const COSTS = { run: 10, start: 0.5, wait: 1, kill: 5 };

export const profile: NodeProfile<Script> = {
  name: "graph",
  validates: ["validates"],
  sizes: { depth: 130, width: 270, scale: 2000 },
  bare: bareScript,
  rename: (data, name) =>
    withoutOpenParts({
      ...withFittingPlaceholders({
        ...data,
        nodes: data.nodes.map((step) => ({ ...renamed(step, name), ...renameSources(step, name) })),
      }),
      targets: data.targets?.map((id) => name(id)),
      runs: data.runs?.map((run) => ({ ...run, changed: run.changed?.map((id) => name(id)) })),
    }),
  tidy: withoutOpenParts,
  allowsId: (id) => !id.includes(".") && id !== "input",
};

const { first, last } = nodeFeatures(profile);
const ALL_FEATURES = { ...first, ...Object.fromEntries(Object.entries(FEATURES).toReversed()), ...last };

export function isSendableScript(data: Script, claims: Claims): boolean {
  const { nodes } = data;
  const names = featuresIn(FEATURES, data);
  const needed = names.flatMap((name) => FEATURES[name]?.needs ?? []);
  if (!needed.every((claim) => claims.has(claim)) || !canMix(names) || !isSendable(nodes, claims))
    return false;
  if ((claims.has("refs") || claims.has("templates")) && !nodes.every(({ id }) => profile.allowsId(id)))
    return false;
  return (
    (isValid(nodes) || needed.every((claim) => claim === "refs" || claim === "limit")) && !lessOpen(data)
  );
}

function coverage(data: Script, terms: Terms): Coverage {
  const { nodes } = data;
  const shape = shapeSituations(nodes);
  if (!isValid(nodes)) return { situations: shape, cost: COSTS.run };
  // A prediction takes time that grows with the square, so a large graph is described by its first steps.
  const isLarge = nodes.length > LARGEST_DESCRIBED;
  const runs = predict(
    isLarge ? withoutOpenParts({ ...data, nodes: stableOrder(nodes).slice(0, LARGEST_DENSE) }) : data,
    terms,
  );
  const events = runs.flatMap(({ moments }) => moments.map(({ event }) => event));
  const waits = events.filter((event) =>
    event.type === "result"
      ? settles(data, "result")
      : event.type === "reply" && nodes.some((step) => step.id === event.id && lingersAt(data, step)),
  );
  const count = (type: string): number => events.filter((event) => event.type === type).length;
  const starts = isLarge ? nodes.length : count("start");
  return {
    situations: [
      ...new Set([...shape, ...(isLarge ? [] : runs.flatMap(otherSituations))]),
      ...runs.flatMap(essentialSituations),
    ],
    cost:
      runs.length * COSTS.run + starts * COSTS.start + waits.length * COSTS.wait + count("kill") * COSTS.kill,
  };
}

/** A `graph.run` under a schedule, with the runs that resume it. */
export const scheduledRun: CaseKind<Script, GraphTrace> = {
  name: "graph",
  schema: script,
  sendable: isSendableScript,
  features: (data) => featuresIn(ALL_FEATURES, data),
  without: (data, feature) =>
    ALL_FEATURES[feature as keyof typeof ALL_FEATURES]
      ?.without(data)
      .map((rest) => testCase(scheduledRun, withoutOpenParts(rest))) ?? [],
  brokenLimit: ({ nodes, concurrency = 0 }, limits) =>
    concurrency > (limits.workers ?? Infinity) ? "workers" : brokenNodeLimit(nodes, limits),
  fitted: (data, limits) => withFittingIds(data, limits, profile.rename),
  coverage,
  run: runScript,
  met: (trace) => [
    ...shapeSituations(trace.nodes),
    ...refusalSituations(trace),
    ...trace.runs.flatMap(essentialSituations),
  ],
  relevant: relevantParts,
  smaller: smallerFailures,
  renamed: (data) => [...withPlainerIds(profile, data), withFirstOutputs(data)],
  exhibit,
  // A real engine may read and plan the whole graph before it starts a step.
  timeoutFactor: ({ nodes }) => Math.min(Math.max(1, nodes.length / LARGEST_DESCRIBED), SCALE_TIMEOUT_FACTOR),
  dependsOnTiming: (data) => FEATURES.durable?.isIn(data) === true,
};
