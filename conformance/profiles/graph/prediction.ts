import {
  begin,
  due,
  type GraphState,
  inFlight,
  next,
  outstanding,
  stepOf,
} from "../../../src/model/graph.js";
import type { Terms } from "../../core/requirement.js";
import { runnable } from "./mismatch.js";
import type { Moment, RunRecord } from "./run-record.js";
import { interruptionNow, resumed, runsOf, type Script, ScriptCursor } from "./script.js";

/** The run that a script describes, as the model takes it. */
export function firstState(
  { nodes, input, concurrency, targets }: Script,
  claims: Iterable<string>,
): GraphState {
  return begin({ steps: nodes, input, concurrency, targets }, claims);
}

/** What a runner that does no more than its claims require does with the script of a valid graph. No verdict rests on this. */
export function predict(script: Script, { claims, limits }: Terms): RunRecord[] {
  const records: RunRecord[] = [];
  const cursor = new ScriptCursor(script.nodes);
  for (const scripted of runsOf(script)) {
    const previous = records.at(-1);
    const first = previous ? resumed(previous.last, scripted) : firstState(script, claims);
    if (!first) break;
    const record: RunRecord = { script, scripted, first, moments: [], last: first };
    records.push(record);
    let replies = 0;

    const nextEvent = (state: GraphState): Moment["event"] => {
      const interruption = interruptionNow(scripted, replies, state);
      const isHeld = ({ id }: { id: string }): boolean => stepOf(state, id)?.status === "in flight";
      const instant = interruption
        ? undefined
        : cursor.nextOf((step) => step.pace === "instant" && isHeld(step));
      if (outstanding(state).length === 0) return { type: "result" };
      const id =
        due(state, limits.workers)[0] ??
        (inFlight(state).length === 0 ? runnable(state)[0]?.step.id : undefined);
      if (id !== undefined && !instant) return { type: "start", id };
      if (interruption) return { type: interruption };
      const step = instant ?? cursor.nextOf(isHeld);
      replies++;
      return step ? { type: "reply", id: step.id, reply: cursor.take(step) } : { type: "result" };
    };
    while (!record.last.hasResult) {
      const event = nextEvent(record.last);
      record.moments.push({ state: record.last, event });
      if (event.type === "kill") break;
      record.last = next(record.last, event);
    }
  }
  return records;
}
