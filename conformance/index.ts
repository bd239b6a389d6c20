export type { Implementation } from "./adapters/implementation.js";
export { serve } from "./adapters/serve.js";
export { check, type Report } from "./check.js";
export type { CheckOptions } from "./options.js";
export type {
  Board,
  BoardId,
  BoardImplementation,
  BoardState,
  BoardTask,
} from "./profiles/board/protocol.js";
export type { GraphImplementation, GraphRun, GraphStep, StepReply } from "./profiles/graph/protocol.js";
export type { OrderImplementation } from "./profiles/order/protocol.js";
export type { PlanImplementation, PlanStep } from "./profiles/plan/protocol.js";
export type { NewTask, Status, Task, Tracker, TrackerImplementation } from "./profiles/tracker/protocol.js";
export type { Json, JsonObject, Node, StepResult } from "./protocol/messages.js";
export type { Refusal } from "./protocol/method.js";
