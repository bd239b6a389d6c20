import type { GraphImplementation } from "../../conformance/profiles/graph/protocol.js";
import type { StepResult } from "../../conformance/protocol/messages.js";

/** The `map` baseline as a runner: reverse edges and counters, and no validation. */
export const mapRunner: GraphImplementation = {
  capabilities: ["eager", "continue", "results"],
  run: ({ steps }, runStep) =>
    new Promise((resolve) => {
      const results = new Map<string, StepResult>(steps.map(({ id }) => [id, { status: "skipped" }]));
      const pending = new Map(steps.map(({ id, depends_on }) => [id, depends_on.length]));
      const dependents = new Map<string, string[]>(steps.map(({ id }) => [id, []]));
      for (const { id, depends_on } of steps) for (const on of depends_on) dependents.get(on)?.push(id);
      let inFlight = 0;
      let ok = true;

      function release(id: string): void {
        const left = (pending.get(id) as number) - 1;
        pending.set(id, left);
        if (left === 0) void start(id);
      }

      async function start(id: string): Promise<void> {
        inFlight++;
        const reply = await runStep(id, {});
        results.set(id, "error" in reply ? { status: "error" } : { status: "ok", output: reply.output });
        if ("error" in reply) ok = false;
        else dependents.get(id)?.forEach(release);
        if (--inFlight === 0) resolve({ ok, results: Object.fromEntries(results) });
      }

      for (const { id, depends_on } of steps) if (depends_on.length === 0) void start(id);
    }),
};
