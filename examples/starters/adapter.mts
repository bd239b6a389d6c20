// A dagcheck adapter. It passes as written, because it holds a small stand-in for each profile. Go to each
// place marked YOUR CODE and call your own implementation there. The rules are in dagcheck's spec/ folder.
// Refuse bad input by returning a refusal: a throw counts as a crash. Log with console.error.

import type * as Wire from "dagcheck/conformance";
import { type Implementation, serve } from "dagcheck/conformance";

// YOUR CODE: name your implementation, and claim the capabilities that it has. Each adds requirements.
const implementation: Implementation = {
  name: "my-implementation",
  version: "0.1.0",
  // Bounds and conventions that are not faults, such as { workers: 8, nodes: 50, avoid: ["cycles"] }.
  limits: {},
  // region order

  order: {
    // stable, validates, scale
    capabilities: [],
    sort(nodes) {
      // YOUR CODE: sort the nodes, or refuse a cycle.
      const sorted = standInSort(nodes);
      return "refused" in sorted ? sorted : { order: sorted.map(({ id }) => id) };
    },
  },
  // endregion
  // region plan

  plan: {
    // scale
    capabilities: [],
    execute(plan, callTool) {
      // YOUR CODE: run the plan, with callTool in place of your tools.
      return standInExecute(plan, callTool);
    },
  },
  // endregion
  // region tracker

  tracker: {
    // forced or strict, render, retry, causes, edges, queue, subtasks, durable, shared, scale
    capabilities: [],
    create() {
      // YOUR CODE: make an empty list, and give the four methods that work on it.
      const todo = new StandInTracker();
      return {
        add: ({ description, depends_on }) => todo.add(description, depends_on),
        get: (id) => todo.tasks.get(id),
        list: () => [...todo.tasks.values()],
        change: (id, status) => todo.change(id, status),
      };
    },
  },
  // endregion
  // region board

  board: {
    // start, hold, cancel-frees or cancel-blocks, reopen, link, refuses-cycles, unlink, remove, next, list,
    // guards-start, guards-done, refuses-unknown, refuses-unknown-links, subtasks, durable, shared
    capabilities: [],
    create() {
      // YOUR CODE: make an empty board, with add, set, ready and the method of each capability, such as link.
      return new StandInBoard();
    },
  },
  // endregion
  // region graph

  graph: {
    // validates, parallel, eager, continue or fail-fast, results, limit, refs, templates, attempts,
    // allow-failure, always, skips, joins, empty-steps, targets, cancel, resume, rerun, durable, scale
    capabilities: [],
    // The graph has run (a number), steps and input. Capabilities add concurrency, targets, resumes, changed and path.
    // A step has id and depends_on. Capabilities add input_map, attempts, allow_failure, always, join, empty and templates.
    run(graph, runStep) {
      // YOUR CODE: run the steps, with runStep as the work of each. Any number may be in flight.
      // It gives { output }, { error } or, if you claim skips, { skipped: true }.
      return standInRun(graph, runStep);
    },
    cancel(run) {
      // YOUR CODE, if you claim cancel: let no further step of the run start. Do not wait for those in flight.
      standInCancelled.add(run);
    },
  },
  // endregion
};

// ---- Stand-ins: delete each once your own code has taken its place.
// region order plan graph

function standInSort<N extends Wire.Node>(nodes: N[]): N[] | Wire.Refusal {
  const ids = new Set(nodes.map(({ id }) => id));
  if (ids.size < nodes.length) return { refused: true, reason: "duplicate" };
  if (nodes.some(({ depends_on }) => depends_on.some((id) => !ids.has(id)))) {
    return { refused: true, reason: "unknown" };
  }
  const done = new Map<string, N>();
  while (done.size < nodes.length) {
    const next = nodes.find((node) => !done.has(node.id) && node.depends_on.every((id) => done.has(id)));
    if (!next) return { refused: true, reason: "cycle" };
    done.set(next.id, next);
  }
  return [...done.values()];
}
// endregion
// region plan

type Result = { status: "ok" | "error"; output: string } | { status: "skipped"; output: null };

async function standInExecute(
  plan: Wire.PlanStep[],
  callTool: (tool: string, args: Wire.JsonObject) => Promise<string>,
): Promise<{ order: string[]; results: Record<string, Result> } | Wire.Refusal> {
  const sorted = standInSort(plan);
  if ("refused" in sorted) return sorted;
  const results = new Map<string, Result>();
  const resolve = (value: Wire.Json): Wire.Json => {
    if (typeof value !== "string" || !value.startsWith("$")) return value;
    const result = results.get(value.slice(1));
    if (result?.status !== "ok") return value;
    try {
      return JSON.parse(result.output);
    } catch {
      return result.output;
    }
  };
  for (const step of sorted) {
    if (step.depends_on.some((id) => results.get(id)?.status !== "ok")) {
      results.set(step.id, { status: "skipped", output: null });
      continue;
    }
    const args = Object.entries(step.arguments).map(([key, value]) => [key, resolve(value)]);
    const output = await callTool(step.tool, Object.fromEntries(args));
    results.set(step.id, { status: output.startsWith("error:") ? "error" : "ok", output });
  }
  return { order: [...results.keys()], results: Object.fromEntries(results) };
}
// endregion
// region tracker

const STATUSES = ["BLOCKED", "READY_TO_EXECUTE", "IN_PROGRESS", "SUCCEEDED", "FAILED"] as const;

class StandInTracker {
  readonly tasks = new Map<number, Wire.Task>();

  add(description: string, dependsOn: number[]): Wire.Task | Wire.Refusal {
    if (dependsOn.some((id) => !this.tasks.has(id))) return { refused: true, reason: "unknown" };
    const id = this.tasks.size + 1;
    const task: Wire.Task = { id, description, status: "BLOCKED", depends_on: [...new Set(dependsOn)] };
    this.tasks.set(id, task);
    this.settle();
    return task;
  }

  change(id: number, status: Wire.Status): boolean {
    const task = this.tasks.get(id);
    if (!task || task.status === "SUCCEEDED") return false;
    if (STATUSES.indexOf(status) <= STATUSES.indexOf(task.status)) return false;
    if (task.status === "BLOCKED" && status !== "FAILED") return false;
    task.status = status;
    this.settle();
    return true;
  }

  // A task depends only on earlier ones, so one pass by id is enough.
  private settle(): void {
    for (const task of this.tasks.values()) {
      if (task.status !== "BLOCKED") continue;
      const statuses = task.depends_on.map((id) => this.tasks.get(id)?.status);
      if (statuses.includes("FAILED")) task.status = "FAILED";
      else if (statuses.every((status) => status === "SUCCEEDED")) task.status = "READY_TO_EXECUTE";
    }
  }
}
// endregion
// region board

// An id of the form that add returns, which no task ever has. It takes the place of null in dependsOn or on.
const UNKNOWN_ID = "t-unknown";

class StandInBoard implements Wire.Board<string> {
  readonly tasks = new Map<string, Wire.BoardTask<string>>();

  // There is a parent only if you claim subtasks.
  add(title: string, dependsOn: (string | null)[], _parent?: string): string | { refused: true } {
    const ids = dependsOn.map((id) => id ?? UNKNOWN_ID);
    if (!ids.every((id) => this.tasks.has(id))) return { refused: true };
    this.tasks.set(title, { id: title, title, state: "open", depends_on: ids });
    return title;
  }

  set(id: string, state: Wire.BoardState): void {
    const task = this.tasks.get(id);
    if (task) task.state = state;
  }

  ready(): string[] {
    const isDone = (id: string): boolean => this.tasks.get(id)?.state === "done";
    const open = [...this.tasks.values()].filter(({ state }) => state === "open");
    return open.filter(({ depends_on }) => depends_on.every(isDone)).map(({ id }) => id);
  }
}
// endregion
// region graph

const standInCancelled = new Set<number | undefined>();

async function standInRun(
  { run, steps }: Wire.GraphRun,
  runStep: (id: string, inputs: Wire.JsonObject) => Promise<Wire.StepReply>,
): Promise<{ ok: boolean } | Wire.Refusal> {
  const sorted = standInSort(steps);
  if ("refused" in sorted) return sorted;
  for (const { id } of sorted) {
    if (standInCancelled.has(run) || "error" in (await runStep(id, {}))) return { ok: false };
  }
  return { ok: true };
}
// endregion

await serve(implementation);
