import { graphRun, isGraphRunError } from "graph-run";
import { serve } from "../../../conformance/adapters/serve.js";
import { installed } from "./installed.js";

const CYCLE = new Error("onCycle was called");

await serve({
  ...installed("graph-run"),
  graph: {
    capabilities: ["parallel", "eager", "fail-fast", "scale"],
    async run({ steps }, runStep) {
      const dependencies = new Map(steps.map(({ id, depends_on }) => [id, depends_on]));
      try {
        await graphRun({
          graph: [...dependencies.keys()] as [string, ...string[]],
          getDeps: (id) => dependencies.get(id) as string[],
          async visit(id) {
            const reply = await runStep(id, {});
            if ("error" in reply) throw new Error(reply.error);
          },
          // The library's documented way to forbid cycles.
          onCycle() {
            throw CYCLE;
          },
        });
        return { ok: true };
      } catch (error) {
        if (error === CYCLE) return { refused: true, reason: "cycle" };
        if (isGraphRunError(error) && error.cause.code === "GRAPHRUN_TRAVERSAL") return { ok: false };
        throw error;
      }
    },
  },
});
