import type { Capability } from "./capabilities.js";
import type {
  GraphRun,
  JsonObject,
  NewTask,
  Node,
  PlanStep,
  Refusal,
  Status,
  StepReply,
  StepResult,
  Task,
} from "./messages.js";

type Awaitable<T> = T | Promise<T>;

/**
 * The protocol as an object, for `check`, `serve` and `describeConformance`. Give the profiles that you
 * implement. Refuse bad input by returning a refusal: a throw counts as a crash.
 */
export interface Implementation {
  name: string;
  version: string;
  order?: OrderImplementation;
  plan?: PlanImplementation;
  tracker?: TrackerImplementation;
  graph?: GraphImplementation;
}

export interface OrderImplementation {
  capabilities: readonly Capability<"order">[];
  sort(nodes: Node[]): Awaitable<{ order: string[] } | Refusal>;
}

export interface PlanImplementation {
  capabilities: readonly Capability<"plan">[];
  execute(
    plan: PlanStep[],
    callTool: (tool: string, args: JsonObject) => Promise<string>,
  ): Awaitable<{ order: string[]; results: Record<string, StepResult> } | Refusal>;
}

export interface TrackerImplementation {
  capabilities: readonly Capability<"tracker">[];
  /** A new, empty list. */
  create(): Awaitable<Tracker>;
  /** For `durable`: the list stored in the folder `path`. */
  open?(path: string): Awaitable<Tracker>;
}

/** One list of tasks. An optional method is called only if its capability is claimed. */
export interface Tracker {
  add(task: NewTask): Awaitable<Task | Refusal>;
  get(id: number): Awaitable<Task | null | undefined>;
  list(): Awaitable<Task[]>;
  change(id: number, status: Status): Awaitable<boolean>;
  render?(): Awaitable<string>;
  retry?(id: number): Awaitable<boolean>;
  causes?(id: number): Awaitable<number[]>;
  link?(id: number, on: number): Awaitable<{ changed: boolean; cycle?: number[] }>;
  next?(): Awaitable<number | null | undefined>;
  claim?(): Awaitable<number | null | undefined>;
  /** Releases files and connections once the list is no longer held. */
  close?(): Awaitable<void>;
}

export interface GraphImplementation {
  capabilities: readonly Capability<"graph">[];
  /** `runStep` never rejects: a step that fails gives `{ error }`. */
  run(
    graph: GraphRun,
    runStep: (id: string, inputs: JsonObject) => Promise<StepReply>,
  ): Awaitable<{ ok: boolean; results?: Record<string, StepResult> } | Refusal>;
}
