export { type BoardHistoryOptions, boardHistory } from "./profiles/board/arbitraries.js";
export {
  type Schedule,
  type ScheduledStep,
  type ScheduleOptions,
  schedule,
} from "./profiles/graph/suite/arbitraries.js";
export { type CyclicGraphOptions, cyclicGraph, type DagOptions, dag } from "./profiles/nodes/arbitraries.js";
export { type PlanOptions, plan, type ScriptedPlanStep } from "./profiles/plan/arbitraries.js";
export {
  type TrackerCall,
  type TrackerHistoryOptions,
  trackerHistory,
} from "./profiles/tracker/arbitraries.js";
