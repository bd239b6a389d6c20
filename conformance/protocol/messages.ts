import { z } from "zod";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

// Values reach these schemas from JSON.parse, so there is nothing to check below the top level.
export const json = z.unknown() as z.ZodType<Json>;
export const jsonObject = z.record(z.string(), json);

const name = z.string().min(1);
const taskId = z.int();
const empty = z.object({});

export const STATUSES = ["BLOCKED", "READY_TO_EXECUTE", "IN_PROGRESS", "SUCCEEDED", "FAILED"] as const;
export const status = z.enum(STATUSES);

export const node = z.object({ id: name, depends_on: z.array(name) });
export const planStep = node.extend({ tool: z.string(), arguments: jsonObject });
export const graphStep = node.extend({ input_map: jsonObject.optional() });
export const stepReply = z.union([z.object({ error: name }), z.object({ output: json })]);
export const stepResult = z.object({ status: z.enum(["ok", "error", "skipped"]), output: json.optional() });
export const results = z.record(z.string(), stepResult);

const task = z.object({ id: taskId, description: z.string(), status, depends_on: z.array(taskId) });
const newTask = z.object({
  description: z.string(),
  depends_on: z.array(taskId),
  priority: z.int().optional(),
  parent: taskId.optional(),
});
const graphRun = z.object({
  steps: z.array(graphStep),
  input: json,
  concurrency: z.int().min(1).optional(),
});
const refusal = z.object({
  refused: z.literal(true),
  reason: z.enum(["duplicate", "unknown", "cycle"]).nullish(),
  cycle: z.array(z.union([z.string(), z.number()])).nullish(),
});

const ofTask = z.object({ id: taskId });
const changed = z.object({ changed: z.boolean() });
const chosen = z.object({ id: taskId.nullish() });

/** What the harness asks of an adapter. A `refusable` request may be answered with a refusal instead. */
export const REQUESTS = {
  hello: {
    params: z.object({ protocol: z.literal(1) }),
    result: z.object({
      protocol: z.literal(1),
      name: z.string(),
      version: z.union([z.string(), z.number()]),
      profiles: z.record(z.string(), z.array(z.string()).nullable()),
    }),
  },
  ping: { params: empty, result: empty },
  "order.sort": {
    params: z.object({ nodes: z.array(node) }),
    result: z.object({ order: z.array(z.string()) }),
    refusal,
  },
  "plan.execute": {
    params: z.object({ plan: z.array(planStep) }),
    result: z.object({ order: z.array(z.string()), results: jsonObject }),
    refusal,
  },
  "tracker.new": { params: empty, result: empty },
  "tracker.open": { params: z.object({ path: z.string() }), result: empty },
  "tracker.add": { params: newTask, result: z.object({ task }), refusal },
  "tracker.get": { params: ofTask, result: z.object({ task: task.nullish() }) },
  "tracker.list": { params: empty, result: z.object({ tasks: z.array(task) }) },
  "tracker.change": { params: ofTask.extend({ status }), result: changed },
  "tracker.render": { params: empty, result: z.object({ text: z.string() }) },
  "tracker.retry": { params: ofTask, result: changed },
  "tracker.causes": { params: ofTask, result: z.object({ causes: z.array(taskId) }) },
  "tracker.link": {
    params: ofTask.extend({ on: taskId }),
    result: changed.extend({ cycle: z.array(taskId).nullish() }),
  },
  "tracker.next": { params: empty, result: chosen },
  "tracker.claim": { params: empty, result: chosen },
  "graph.run": {
    params: graphRun.extend({ run: z.number() }),
    result: z.object({ ok: z.boolean(), results: json.optional() }),
    refusal,
  },
} as const;

/** What an adapter asks of the harness. */
export const CALLBACKS = {
  "tool.call": {
    params: z.object({ tool: z.string(), arguments: jsonObject }),
    result: z.object({ output: z.string() }),
  },
  "step.run": {
    params: z.object({ run: z.number(), id: z.string(), inputs: jsonObject.nullish() }),
    result: stepReply,
  },
} as const;

export type Method = keyof typeof REQUESTS;
export type Params<M extends Method> = z.infer<(typeof REQUESTS)[M]["params"]>;
export type Result<M extends Method> = M extends Method
  ?
      | z.infer<(typeof REQUESTS)[M]["result"]>
      | ((typeof REQUESTS)[M] extends { refusal: unknown } ? Refusal : never)
  : never;

export type Callback = keyof typeof CALLBACKS;
export type CallbackParams<C extends Callback> = z.infer<(typeof CALLBACKS)[C]["params"]>;
export type CallbackResult<C extends Callback> = z.infer<(typeof CALLBACKS)[C]["result"]>;

export type Node = z.infer<typeof node>;
export type PlanStep = z.infer<typeof planStep>;
export type GraphStep = z.infer<typeof graphStep>;
export type GraphRun = z.infer<typeof graphRun>;
export type StepReply = z.infer<typeof stepReply>;
export type StepResult = z.infer<typeof stepResult>;
export type Status = z.infer<typeof status>;
export type Task = z.infer<typeof task>;
export type NewTask = z.infer<typeof newTask>;
export type Refusal = z.infer<typeof refusal>;

export function isRefusal(result: unknown): result is Refusal {
  return typeof result === "object" && result !== null && "refused" in result && result.refused === true;
}
