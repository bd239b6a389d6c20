import { z } from "zod";
import {
  empty,
  type Json,
  type JsonObject,
  json,
  jsonObject,
  name,
  node,
  type StepResult,
  stepResult,
} from "../../protocol/messages.js";
import { type Awaitable, method, type Refusal, refusable } from "../../protocol/method.js";
import { handle, lacks, type ProfileProtocol } from "../../protocol/profile-protocol.js";

const CAPABILITIES = [
  "validates",
  "parallel",
  "eager",
  "continue",
  "results",
  "limit",
  "refs",
  "scale",
  "attempts",
  "allow-failure",
  "always",
  "skips",
  "targets",
  "fail-fast",
  "cancel",
  "resume",
  "durable",
  "joins",
  "empty-steps",
  "rerun",
  "templates",
] as const;
export type GraphCapability = (typeof CAPABILITIES)[number];

export const graphStep = node.extend({
  input_map: jsonObject.optional(),
  attempts: z.int().min(1).max(3).optional(),
  allow_failure: z.boolean().optional(),
  always: z.boolean().optional(),
  join: z.boolean().optional(),
  empty: z.boolean().optional(),
  templates: z.record(z.string(), z.array(z.union([z.string(), z.object({ output: name })]))).optional(),
});
export type GraphStep = z.infer<typeof graphStep>;

const stepReply = z.union([
  z.object({ error: name }),
  z.object({ skipped: z.literal(true) }),
  z.object({ output: json }),
]);

/** A step's reply as an implementation gets it. Only one that claims `skips` gets `skipped`, with a null output. */
export type StepReply = { error: string } | { output: Json; skipped?: true };

const graphRun = z.object({
  run: z.number(),
  steps: z.array(graphStep),
  input: json,
  concurrency: z.int().min(1).optional(),
  targets: z.array(name).min(1).optional(),
  resumes: z.number().optional(),
  changed: z.array(name).optional(),
  path: name.optional(),
});

/** The params of `graph.run`. The harness always gives `run`, the number that `resumes` and `cancel` refer to. */
export type GraphRun = Omit<z.infer<typeof graphRun>, "run"> & { run?: number };

// The harness reads `results` entry by entry, so that a bad one is blamed on its step.
const runResult = z.object({ ok: z.boolean(), results: json.optional() });

export const RUN = {
  ...refusable("graph.run", graphRun, runResult),
  documented: runResult.extend({ results: z.record(z.string(), stepResult).nullish() }),
};

export const CANCEL = method("graph.cancel", z.object({ run: z.number() }), empty);

export const STEP_RUN = {
  ...method(
    "step.run",
    z.object({ run: z.number(), id: z.string(), inputs: jsonObject.nullish() }),
    stepReply,
  ),
  late: { error: "this run is over" },
};

export interface GraphImplementation {
  capabilities: readonly GraphCapability[];
  /** `runStep` never rejects: a step that fails gives `{ error }`. */
  run(
    graph: GraphRun,
    runStep: (id: string, inputs: JsonObject) => Promise<StepReply>,
  ): Awaitable<{ ok: boolean; results?: Record<string, StepResult> } | Refusal>;
  /** For `cancel`. Return once no further step of the run will start, without waiting for those in flight. */
  cancel?(run: number): Awaitable<void>;
}

export const graph: ProfileProtocol<GraphImplementation, GraphCapability> = {
  name: "graph",
  capabilities: CAPABILITIES,
  implies: [["eager", "parallel"]],
  needs: [
    ["results", "continue"],
    ["always", "continue"],
    ["durable", "resume"],
    ["joins", "skips"],
    ["rerun", "resume"],
  ],
  excludes: [["fail-fast", "continue"]],
  methods: [RUN, CANCEL],
  callbacks: [STEP_RUN],
  serve(runner, ask) {
    const stepRunner =
      (run: number) =>
      async (id: string, inputs: JsonObject): Promise<StepReply> => {
        const reply: { output?: Json; error?: string | null; skipped?: boolean | null } = await ask(
          STEP_RUN,
          { run, id, inputs },
        );
        if (reply.error) return { error: reply.error };
        return reply.skipped ? { skipped: true, output: null } : { output: reply.output ?? null };
      };
    const cancel = async ({ run }: { run: number }): Promise<Record<string, never>> => {
      if (!runner.cancel) lacks("graph.cancel");
      await runner.cancel(run);
      return {};
    };
    return {
      handlers: [
        handle(RUN, (graph) => runner.run(graph, stepRunner(graph.run)), { concurrent: true }),
        handle(CANCEL, cancel, { concurrent: true }),
      ],
    };
  },
};
