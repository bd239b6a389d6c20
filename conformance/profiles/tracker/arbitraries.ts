import type fc from "fast-check";
import { z } from "zod";
import { stableOrder } from "../../../src/model/order.js";
import { sameJson } from "../../core/compare.js";
import type { Terms } from "../../core/requirement.js";
import { checkedOptions, claimsOption, shrinkable } from "../../generators/arbitrary.js";
import { plainName } from "../../generators/shapes.js";
import { builderFor, inMemory } from "../histories/draw.js";
import { attempt, changes } from "../histories/rules.js";
import { fewerSteps } from "../histories/smaller.js";
import { type DagOptions, dagOptions, drawDag, fitsDag } from "../nodes/arbitraries.js";
import { type Call, call, sent, type TrackerCall } from "./calls.js";
import { addShape, generator } from "./generator.js";
import { type TrackerCapability, tracker } from "./protocol.js";
import { rules } from "./rules.js";

export type { TrackerCall };

export interface TrackerHistoryOptions {
  /** What the tracker claims, which decides the calls that it gets. The default is nothing. */
  capabilities?: readonly TrackerCapability[];
  /** The most calls, up to 1,000. The default is 20. */
  maxCalls?: number;
  /** The most tasks, up to 1,000. The default is 8. */
  maxTasks?: number;
  /** The shape of the dependencies that the adds give, as for `dag()`. Any but the default puts all adds first. */
  shape?: DagOptions["shape"];
}

const historyOptions = z.strictObject({
  capabilities: claimsOption(tracker),
  maxCalls: z.int().min(0).max(1000).default(20),
  maxTasks: z.int().min(1).max(1000).default(8),
  shape: dagOptions.shape.shape,
});

/**
 * Calls that may be made in turn on an empty list, and whose outcome the spec settles. They name only tasks that
 * exist, and no `add` is refused, so the tasks have the ids 1, 2, 3 and on.
 */
export function trackerHistory(options: TrackerHistoryOptions = {}): fc.Arbitrary<TrackerCall[]> {
  const {
    capabilities: claims,
    maxCalls,
    maxTasks,
    shape,
  } = checkedOptions("trackerHistory", historyOptions, options);
  const graph = { shape, minNodes: 0, maxNodes: Math.min(maxTasks, maxCalls) };

  const terms: Terms = { claims, limits: { nodes: graph.maxNodes, avoid: ["unknown", "repeats"] } };

  return shrinkable<TrackerCall[]>({
    draw(random) {
      const nodes = shape === "any" ? [] : stableOrder(drawDag(random, graph));
      // With a shape, the limit leaves no room for further tasks.
      const limits = shape === "any" ? terms.limits : { ...terms.limits, nodes: nodes.length };
      const order = inMemory({ claims, limits }, 0);
      const builder = builderFor(generator, random, order);
      const ids = nodes.map(({ id }) => id);
      addShape(
        builder,
        nodes.map(({ depends_on }) => depends_on.map((id) => ids.indexOf(id))),
      );
      const length = random.int(nodes.length, maxCalls);
      for (let left = maxCalls; left > 0 && builder.past.length < length; left--)
        generator.build(builder, order);
      return sentFor(builder.calls, terms).slice(0, length);
    },
    *smaller(calls) {
      for (const steps of fewerSteps(rules, callsFor(calls))) yield sentFor(steps as Call[], terms);
    },
    accepts(value) {
      if (!z.array(z.object({ depends_on: z.array(z.int()).optional() })).safeParse(value).success)
        return false;
      const calls = callsFor(value as TrackerCall[]);
      if (!calls.every((each) => call.safeParse(each).success)) return false;
      const nodes = calls.flatMap((each) =>
        each.op === "add" ? { id: each.name, depends_on: each.on.map(String) } : [],
      );
      return calls.length <= maxCalls && fitsDag(nodes, graph) && sameJson(sentFor(calls, terms), value);
    },
  });
}

function sentFor(calls: Call[], terms: Terms): TrackerCall[] {
  let state = rules.init;
  return calls.flatMap((call) => {
    const made = attempt(rules, state, call, terms);
    if (!made || (call.op === "add" && !changes(made))) return [];
    state = made.after;
    return sent(made);
  });
}

/** Each task is named by its id. */
function callsFor(calls: TrackerCall[]): Call[] {
  let tasks = 0;
  return calls.map((call) => {
    if (call.op !== "add") {
      const { id, on, ...rest } = call as { id?: number; on?: number };
      return { ...rest, ...(id && { task: `${id}` }), ...(on && { on: `${on}` }) } as Call;
    }
    const { depends_on = [], parent, priority } = call;
    const description = call.description === plainName(tasks++) ? undefined : call.description;
    return {
      op: "add",
      name: `${tasks}`,
      on: depends_on.map(String),
      description,
      parent: parent?.toString(),
      priority,
    };
  });
}
