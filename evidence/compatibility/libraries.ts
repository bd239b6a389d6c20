import type { Finding, Subject } from "./subject.js";

function library(id: string, ...findings: Finding[]): Subject {
  return { id, command: ["node", `dist/evidence/systems/libraries/${id}.js`], findings };
}

const P_GRAPH_PROTO: Finding = {
  title: "p-graph takes a step called `__proto__` for a cycle",
  requirements: ["graph.ids-are-exact"],
  kind: "defect",
  explanation: "It accepts a `Map` of nodes, but its search for cycles counts them in a plain object.",
  docs: {
    quote: "Mapping from node IDs to definitions (can be either an object or map).",
    source: "its README",
  },
  reproduction: "p-graph-proto.mjs",
  prints: ["Error: A cycle has been detected including the following nodes:"],
};

export const LIBRARIES: Subject[] = [
  library("toposort", {
    title: "toposort overflows the stack on a long chain",
    requirements: ["order.scale"],
    kind: "limit",
    explanation:
      "Its search recurses once for each link when dependents are listed first. It promises no size.",
    reproduction: "toposort-long-chain.mjs",
    prints: ["RangeError: Maximum call stack size exceeded"],
  }),
  library("dagrejs-graphlib", {
    title: "@dagrejs/graphlib overflows the stack on a long chain",
    requirements: ["order.scale"],
    kind: "limit",
    explanation: "`topsort` recurses once for each link. It promises no size.",
    reproduction: "graphlib-long-chain.mjs",
    prints: ["RangeError: Maximum call stack size exceeded"],
  }),
  library("graphology-dag", {
    title: "graphology loses an edge to a node named like a built-in property",
    requirements: ["order.ids-are-exact"],
    kind: "difference",
    explanation:
      "It takes `constructor`, `toString` or `__proto__` for an edge that exists already, so `mergeEdge` adds nothing and the order is silently wrong. Its note on keys warns of such quirks, though its examples are all of coercion.",
    docs: {
      quote: "the user should keep in mind that the graph have the same quirks as a JavaScript native object",
      source: "https://graphology.github.io/design-choices",
    },
    reproduction: "graphology-built-in-id.mjs",
    prints: ["0 edges: constructor then first"],
  }),
  library("dependency-graph"),
  {
    id: "python-graphlib",
    module: "evidence/systems/libraries/python_graphlib.py",
    findings: [],
  },
  library("p-graph", P_GRAPH_PROTO),
  library("p-graph-continue", P_GRAPH_PROTO, {
    title: "p-graph with `continue` can report a failed run as a success",
    requirements: ["graph.ok-tells-failure"],
    kind: "defect",
    explanation:
      "When the last steps finish in the same turn of the event loop, one that succeeded can end the run before another's failure is recorded.",
    docs: {
      quote: "a `PGraphError` containing all original errors will be thrown at the end",
      source: "the comment on the option `continue`",
    },
    reproduction: "p-graph-lost-failure.mjs",
    prints: ["resolved, as if nothing had failed"],
  }),
  library(
    "async",
    {
      title: "async takes a repeated dependency for a cycle",
      requirements: ["graph.repeats-count-once"],
      kind: "defect",
      explanation: "Its search for cycles counts the dependency twice and crosses it off once.",
      docs: {
        quote: "each function is run as soon as its requirements are satisfied",
        source: "the comment on `auto`",
      },
      reproduction: "async-repeated-dependency.mjs",
      prints: ["Error: async.auto cannot execute tasks due to a recursive dependency"],
    },
    {
      title: "async takes a step called `__proto__` for part of a cycle",
      requirements: ["graph.ids-are-exact"],
      kind: "defect",
      explanation:
        "It reads the step from the object that it is given, but counts its dependencies in a plain object.",
      docs: {
        quote: "The object's key of a property serves as the name of the task",
        source: "the comment on `auto`",
      },
      reproduction: "async-proto.mjs",
      prints: ["Error: async.auto cannot execute tasks due to a recursive dependency"],
    },
  ),
  library("neo-async"),
  library(
    "graph-run",
    {
      title: "graph-run throws on a graph with no steps",
      requirements: ["graph.accepts-valid"],
      kind: "difference",
      explanation: "Its docs and its types ask for at least one node.",
      docs: { quote: "provide one or more node to serve as entry points", source: "its README" },
      reproduction: "graph-run-no-nodes.mjs",
      prints: ["Error: no nodes provided to graph traversal"],
    },
    {
      title: "graph-run does not report a step that depends on itself",
      requirements: ["graph.refuses-cycles"],
      kind: "defect",
      explanation: "It does not call `onCycle` for a cycle of one.",
      docs: {
        quote: "Cycles may be disallowed by throwing in the `onCycle` method provided.",
        source: "its README",
      },
      reproduction: "graph-run-self-loop.mjs",
      prints: ["a runs"],
    },
    {
      title: "graph-run goes on after `onCycle` throws, and the error cannot be caught",
      requirements: ["graph.refuses-cycles"],
      kind: "defect",
      explanation:
        "The async runner does not await that call, so the steps run and the process ends on an unhandled rejection.",
      docs: {
        quote: "if this method throws, then the traversal will of course fail when cycles are encountered",
        source: "its README",
      },
      reproduction: "graph-run-uncaught-cycle.mjs",
      prints: ["b runs", "a runs", "Error: a cycle, which nothing can catch"],
    },
  ),
];
