import type { GraphState } from "../../../src/model/graph.js";
import type { Mismatch } from "../../core/case-kind.js";
import type { TimelineEvent } from "../../core/report.js";
import type { NodeTrace } from "../nodes/node-profile.js";
import type { RunRecord } from "./run-record.js";
import type { Script } from "./script.js";

export interface GraphTrace extends NodeTrace {
  script: Script;
  /** Up to the first thing that went wrong. */
  timeline: TimelineEvent[];
  /** The model's state at the end of the timeline. Absent for an invalid graph. */
  state?: GraphState;
  /** From the result of the last run. */
  results?: unknown;
  /** The runs that went as they should. */
  runs: RunRecord[];
  mismatch?: Mismatch & { step?: string };
  /** The mismatch is a start that the model forbids. */
  forbiddenStart?: boolean;
  /** Under `fail-fast`, a step started that a reply after the error may have set off. */
  startedAfterError?: boolean;
}
