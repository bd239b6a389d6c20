import type { Implementation } from "../../conformance/adapters/implementation.js";
import { type Fault, faultsOf, type Table } from "../sound/fault.js";
import type { FullRunner } from "../sound/full-runner.js";
import type { Planner } from "../sound/planner.js";
import {
  board,
  EVERY_TRACKER_CLAIM,
  everything,
  graph,
  journal,
  order,
  plan,
  storedBoard,
  storedRows,
  tracker,
} from "../sound/profiles.js";
import { core, states } from "./board/calls.js";
import { edges as boardEdges } from "./board/edges.js";
import { guards } from "./board/guards.js";
import { storage } from "./board/storage.js";
import { subtasks as boardSubtasks } from "./board/subtasks.js";
import { views } from "./board/views.js";
import { emptySteps } from "./graph/empty-steps.js";
import { failures } from "./graph/failures.js";
import { joins } from "./graph/joins.js";
import { late } from "./graph/late.js";
import { references as graphReferences } from "./graph/references.js";
import { rerun } from "./graph/rerun.js";
import { runOptions } from "./graph/run-options.js";
import { scheduling } from "./graph/scheduling.js";
import { stepOptions } from "./graph/step-options.js";
import { templates } from "./graph/templates.js";
import { labelOf } from "./needs.js";
import { identity } from "./order/identity.js";
import { ordering } from "./order/ordering.js";
import { validation } from "./order/validation.js";
import { execution } from "./plan/execution.js";
import { references as planReferences } from "./plan/references.js";
import { calls } from "./tracker/calls.js";
import { durable } from "./tracker/durable.js";
import { edges } from "./tracker/edges.js";
import { queue } from "./tracker/queue.js";
import { render } from "./tracker/render.js";
import { retry } from "./tracker/retry.js";
import { scale } from "./tracker/scale.js";
import { settling } from "./tracker/settling.js";
import { shared } from "./tracker/shared.js";
import { subtasks } from "./tracker/subtasks.js";
import { transport } from "./transport.js";

const ofNodes = [validation, identity];

export const FAULTS: Fault[] = [
  ...faultsOf("order", [ordering, ...ofNodes], order),
  ...faultsOf("plan", [execution, planReferences, ...(ofNodes as Table<Planner>[])], plan),
  ...faultsOf("tracker", [calls, settling, render, retry, edges, queue, subtasks], tracker),
  ...faultsOf("tracker", [scale], (plant, claims = EVERY_TRACKER_CLAIM) => tracker(plant, claims)),
  ...faultsOf("tracker", [durable], storedRows),
  ...faultsOf("tracker", [shared], journal),
  ...faultsOf("graph", [scheduling, failures, graphReferences, late, stepOptions, runOptions], graph),
  ...faultsOf("graph", [joins, emptySteps, rerun, templates], graph),
  ...faultsOf("graph", ofNodes as Table<FullRunner>[], graph),
  ...faultsOf("board", [core, states, boardEdges, views, guards, boardSubtasks], board),
  ...faultsOf("board", [storage], storedBoard),
  ...transport(everything),
];

/** The faults whose names or requirements match one of these regular expressions, or all if none is given. */
export function faultsMatching(patterns: string[]): Fault[] {
  const pattern = new RegExp(patterns.join("|"));
  return FAULTS.filter(({ name, blame }) => pattern.test(name) || pattern.test(blame));
}

/** Counts a fault once, however many profiles it is planted in. */
export function countDistinct(faults: Fault[]): number {
  return new Set(faults.map(labelOf)).size;
}

/** The faulty implementation, with sound ones for the other profiles. */
export function withEveryProfile(fault: Fault): Implementation {
  return { ...everything(fault.name), ...fault.implementation() };
}
