import { z } from "zod";
import { stableOrder } from "../../../src/model/order.js";
import { type CaseKind, testCase, traced } from "../../core/case-kind.js";
import { nodeLines } from "../../core/lines.js";
import { smallerGraphs } from "../../generators/smaller.js";
import { isValid } from "../../generators/validity.js";
import { node } from "../../protocol/messages.js";
import { isRefusal } from "../../protocol/method.js";
import { featuresIn, nodeFeatures, withPlainerIds } from "../nodes/features.js";
import { brokenNodeLimit, withFittingIds } from "../nodes/limits.js";
import {
  isSendable,
  type NodeCase,
  type NodeProfile,
  type NodeTrace,
  renamed,
} from "../nodes/node-profile.js";
import { wrongRefusal } from "../nodes/refusals.js";
import { refusalSituations, shapeSituations } from "../nodes/situations.js";
import { wrongOrder } from "./mismatch.js";
import { SORT } from "./protocol.js";

interface SortTrace extends NodeTrace {
  accepted?: { order: string[] };
  /** Set if the graph is valid and `stable` is claimed. */
  stableOrder?: string[];
}

export const profile: NodeProfile<NodeCase> = {
  name: "order",
  validates: ["validates"],
  sizes: { depth: 150, width: 300, scale: 20_000 },
  bare: (nodes) => ({ nodes }),
  rename: ({ nodes }, name) => ({ nodes: nodes.map((node) => renamed(node, name)) }),
  tidy: (data) => data,
  allowsId: () => true,
};

const { first, last } = nodeFeatures(profile);
const FEATURES = { ...first, ...last };

/** One `order.sort`. */
export const sort: CaseKind<NodeCase, SortTrace> = {
  name: "order",
  schema: z.object({ nodes: z.array(node) }),
  sendable: ({ nodes }, claims) => isSendable(nodes, claims),
  features: (data) => featuresIn(FEATURES, data),
  without: (data, feature) => FEATURES[feature]?.without(data).map((rest) => testCase(sort, rest)) ?? [],
  brokenLimit: ({ nodes }, limits) => brokenNodeLimit(nodes, limits),
  fitted: (data, limits) => withFittingIds(data, limits, profile.rename),
  coverage: ({ nodes }) => ({ situations: shapeSituations(nodes), cost: 1 }),
  met: (trace, _, predicted) => [...predicted, ...refusalSituations(trace)],

  async run({ nodes }, pool) {
    const trace: SortTrace = { nodes };
    if (isValid(nodes) && pool.claims.has("stable"))
      trace.stableOrder = stableOrder(nodes).map(({ id }) => id);
    await traced(trace, async () => {
      const answer = await (await pool.session()).request(SORT, { nodes });
      if (isRefusal(answer)) trace.refusal = answer;
      else trace.accepted = answer;
    });
    trace.mismatch =
      wrongRefusal(trace) ?? (trace.accepted && wrongOrder(nodes, trace.accepted.order, trace.stableOrder));
    return trace;
  },

  *smaller(data) {
    for (const nodes of smallerGraphs(data.nodes)) yield { nodes };
  },
  renamed: (data) => withPlainerIds(profile, data),

  exhibit({ nodes, accepted, stableOrder }) {
    const place = (id: string, list?: string[]): string | undefined =>
      list && (list.includes(id) ? `place ${list.indexOf(id) + 1}` : "absent");
    return {
      size: nodes.length,
      lines: nodeLines("node", nodes, (line) => [line]),
      nodes: nodes.map(({ id, depends_on }) => ({
        id,
        dependsOn: depends_on,
        expected: place(id, stableOrder),
        actual: place(id, accepted?.order),
      })),
    };
  },
};
