// LangGraph JS: a StateGraph with a node for each step, its retry policy, its checkpointer and its abort signal.
// Run it with tsx. The root's build leaves it out, since the root does not install LangGraph.
import { Annotation, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import manifest from "@langchain/langgraph/package.json" with { type: "json" };
import { serve } from "../../../conformance/adapters/serve.js";
import type { GraphImplementation, GraphStep } from "../../../conformance/profiles/graph/protocol.js";

type RunStep = Parameters<GraphImplementation["run"]>[1];

// Several of these variables switch on tracing, which would send every run to LangSmith.
for (const name of Object.keys(process.env)) if (/^LANG(SMITH|CHAIN)_/.test(name)) delete process.env[name];

const State = Annotation.Root({ unused: Annotation<never> });
/** The default back-off outlasts the suite's time-out. */
const AT_ONCE = { initialInterval: 0, jitter: false, logWarning: false };

class StepFailed extends Error {}

function build(steps: GraphStep[], runStep: RunStep) {
  const graph = new StateGraph<typeof State.spec, typeof State.State, typeof State.Update, string>(State);
  for (const { id, attempts = 1 } of steps) {
    const node = async () => {
      if ("error" in (await runStep(id, {}))) throw new StepFailed();
      return {};
    };
    graph.addNode(id, node, { retryPolicy: { ...AT_ONCE, maxAttempts: attempts } });
  }
  // An edge from a list of nodes waits for all of them.
  for (const { id, depends_on } of steps)
    graph.addEdge(depends_on.length > 1 ? depends_on : (depends_on[0] ?? START), id);
  return graph;
}

function isStepFailure(error: unknown): boolean {
  return error instanceof AggregateError ? error.errors.some(isStepFailure) : error instanceof StepFailed;
}

let checkpointer = new MemorySaver();
let cancellation = new AbortController();

await serve({
  name: "LangGraph JS",
  version: manifest.version,
  // It allows cycles, and reserves some characters in the names of nodes.
  limits: { avoid: ["cycles", "odd-ids"] },
  graph: {
    capabilities: ["parallel", "limit", "attempts", "fail-fast", "cancel", "resume"],
    async run({ steps, concurrency, resumes }, runStep) {
      if (resumes === undefined) checkpointer = new MemorySaver();
      cancellation = new AbortController();
      const { signal } = cancellation;
      const graph = build(steps, runStep).compile({ checkpointer });
      try {
        // With null as its input, a thread goes on from its last checkpoint.
        await graph.invoke(resumes === undefined ? {} : null, {
          configurable: { thread_id: "run" },
          maxConcurrency: concurrency,
          recursionLimit: steps.length + 1,
          signal,
        });
        return { ok: true };
      } catch (error) {
        if (signal.aborted || isStepFailure(error)) return { ok: false };
        throw error;
      }
    },
    cancel: () => cancellation.abort(),
  },
});
