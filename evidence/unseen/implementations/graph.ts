import type { GRAPH } from "../faults/graph.js";
import { type Job, type Request, Run } from "./graph-run.js";
import { depthsOf, reached, refusalOf, sorted } from "./nodes.js";
import { type Context, load, type Service } from "./service.js";

export function graph(context: Context<Record<string, unknown> & typeof GRAPH>): Service {
  const { has } = context;
  let latest: Run | undefined;

  function jobsOf({ steps, targets }: Request): Job[] {
    const edges = new Map(steps.map(({ id, depends_on }) => [id, depends_on]));
    const above = (id: string): string[] => edges.get(id) ?? [];
    const roots = targets ?? [...edges.keys()];
    const wanted = has("targets-take-only-direct-dependencies")
      ? new Set([...roots, ...roots.flatMap(above)])
      : reached(roots, above);
    const levels = depthsOf(steps, has("level-follows-the-shortest-path") ? Math.min : Math.max);
    return sorted(steps.filter(({ id }) => wanted.has(id))).map((step) => ({
      ...step,
      level: levels.get(step.id) ?? 0,
      status: "waiting",
      output: null,
      errors: 0,
      endedAt: 0,
    }));
  }

  function restore(jobs: Job[], { path }: Request): void {
    const earlier = (path ? load<Job[]>(path) : latest?.jobs) ?? [];
    for (const job of jobs) {
      const before = earlier.find(({ id }) => id === job.id);
      if (before && has("resume-keeps-the-attempts-used")) job.errors = before.errors;
      if (before?.status !== "ok") continue;
      if (before.endedAt === 0 && has("second-resume-forgets-the-first-run")) continue;
      if (!before.output && has("resume-runs-steps-with-falsy-outputs-again")) continue;
      job.status = "ok";
      job.output = before.output;
    }
  }

  return {
    "graph.run": (request: Request) => {
      const refusal = refusalOf(request.steps, has);
      if (refusal) return refusal;
      if (has("concurrency-stays-from-an-earlier-run")) request.concurrency ??= latest?.request.concurrency;
      const jobs = jobsOf(request);
      if (request.resumes !== undefined) restore(jobs, request);
      return new Promise((answer) => {
        latest = new Run(context, request, jobs, answer);
        latest.advance();
      });
    },
    "graph.cancel": () => {
      latest?.cancel();
      return {};
    },
  };
}
