import type { GraphImplementation } from "../../../conformance/profiles/graph/protocol.js";

type Done = (error?: Error | null) => void;
type Task = [...dependencies: string[], run: (...args: unknown[]) => void];
type Auto = (tasks: Record<string, Task>, concurrency: number, callback: Done) => void;

/** The graph profile on `auto`, which async and neo-async both have. */
export function overAuto(auto: Auto): GraphImplementation {
  return {
    capabilities: ["parallel", "eager", "limit", "fail-fast", "scale"],
    run: ({ steps, concurrency = Infinity }, runStep) =>
      new Promise((resolve, reject) => {
        // A cycle is reported by throwing: from `auto` itself, or from the callback of a task.
        function onThrow(error: unknown): void {
          if (/recursive dependency|cyclic dependencies/.test(String(error)))
            resolve({ refused: true, reason: "cycle" });
          else reject(error);
        }
        const tasks = steps.map(({ id, depends_on }): [string, Task] => {
          function run(...args: unknown[]): void {
            const done = args.at(-1) as Done;
            runStep(id, {})
              .then((reply) => done("error" in reply ? new Error(reply.error) : null))
              .catch(onThrow);
          }
          return [id, [...depends_on, run]];
        });
        try {
          auto(Object.fromEntries(tasks), concurrency, (error) => resolve({ ok: !error }));
        } catch (error) {
          onThrow(error);
        }
      }),
  };
}
