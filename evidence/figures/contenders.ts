// Libraries that are called directly. Each is loaded only in the process that times it.

import { ownProcessorTime } from "../../bench/subjects/subject.js";
import { timeList } from "../../bench/subjects/time-list.js";
import type { Case } from "../../bench/workloads/case.js";
import { stepsOf } from "../../bench/workloads/run-outcome.js";
import type { Node } from "../../conformance/protocol/messages.js";

/** Makes one call on a case and checks it. Gives its processor time in nanoseconds. */
type Contender = (built: Case) => Promise<number>;

/** Prepares its input, untimed, and gives the call that builds and runs the graph. */
type Library = (nodes: Node[], step: (id: string) => () => Promise<void>) => Promise<() => Promise<unknown>>;

const FAILURE = new Error("this step fails");

export const CONTENDERS = {
  async TodoList(built) {
    const { TodoList } = await import("../../src/index.js");
    return timeList(new TodoList(), built).processor as number;
  },
  runGraph: runner(async (nodes, step) => {
    const { runGraph } = await import("../../src/index.js");
    const steps = nodes.map(({ id, depends_on }) => ({ id, dependsOn: depends_on, run: step(id) }));
    return () => runGraph(steps);
  }),
  "p-graph": runner(async (nodes, step) => {
    const { PGraph, PGraphError } = await import("p-graph");
    const [steps, edges] = [new Map(nodes.map(({ id }) => [id, { run: step(id) }])), pairsOf(nodes)];
    return () =>
      new PGraph(steps, edges).run({ continue: true }).catch((error: unknown) => {
        if (!(error instanceof PGraphError)) throw error;
      });
  }),
  sortNodes: sorter(async (nodes) => {
    const { sortNodes } = await import("../../src/index.js");
    return () => sortNodes(nodes);
  }),
  toposort: sorter(async (nodes) => {
    const { default: toposort } = await import("toposort");
    const [ids, edges] = [nodes.map(({ id }) => id), pairsOf(nodes)];
    return () => toposort.array(ids, edges);
  }),
} satisfies Record<string, Contender>;

/** Steps only note that they ran. If the root fails, it is the only one that does. */
function runner(library: Library): Contender {
  return async (built) => {
    const nodes = stepsOf(built);
    const rootFails = built.action.kind === "change";
    const order: string[] = [];
    const call = await library(nodes, (id) => async () => {
      order.push(id);
      if (rootFails) throw FAILURE;
    });
    return timeOrdering(() => call().then(() => order), rootFails ? nodes.slice(0, 1) : nodes);
  };
}

function sorter(library: (nodes: Node[]) => Promise<() => string[]>): Contender {
  return async (built) => {
    const nodes = stepsOf(built);
    return timeOrdering(await library(nodes), nodes);
  };
}

async function timeOrdering(call: () => string[] | Promise<string[]>, expected: Node[]): Promise<number> {
  const start = ownProcessorTime();
  const order = await call();
  const time = ownProcessorTime() - start;
  const places = new Map(order.map((id, place) => [id, place]));
  const place = (id: string): number => places.get(id) ?? Number.NaN;
  const isLawful = expected.every(({ id, depends_on }) => depends_on.every((on) => place(on) < place(id)));
  if (!isLawful || order.length !== expected.length) throw new Error("a library gave a wrong order");
  return time;
}

/** Each edge as a dependency and its dependent. */
function pairsOf(nodes: Node[]): [string, string][] {
  return nodes.flatMap(({ id, depends_on }) => depends_on.map((on): [string, string] => [on, id]));
}
