import { eachSimpler, shorter } from "../../graphs/smaller.js";
import type { Kind } from "../../runner/requirement.js";
import { aligned, type Row } from "../lines.js";
import { type History, history, isCall, isSendableHistory, type Step } from "./history.js";
import { type HistoryTrace, listedIn, Player } from "./player.js";
import { callRow, drawn, sizeOf } from "./wording.js";

const WATCHABLE_STEPS = 60;

/** A series of calls, each of which is answered before the next takes effect. */
export const playedHistory: Kind<History, HistoryTrace> = {
  name: "tracker",
  schema: history,
  sendable: isSendableHistory,
  run: (data, rig) => new Player(data, rig).play(),

  *smaller(data, { exchanges }) {
    const last = exchanges.at(-1)?.position ?? -1;
    if (last + 1 < data.steps.length) yield { ...data, steps: data.steps.slice(0, last + 1) };
    if (data.watch === "changes" && data.steps.length <= WATCHABLE_STEPS) yield { ...data, watch: "calls" };
    for (const steps of fewerSteps(data.steps)) yield { ...data, steps };
  },

  exhibit(trace) {
    const last = trace.exchanges.at(-1);
    return {
      size: sizeOf(trace.exchanges),
      lines: aligned(historyRows(trace)),
      nodes: last ? drawn(last.after, listedIn(last)) : [],
    };
  },
};

export function historyRows({ history, exchanges }: HistoryTrace): Row[] {
  const shared = (history.stored ?? 1) > 1;
  // Every history begins with `new`, so that one goes without saying.
  const worthShowing = exchanges.length > 1 && !history.stored ? exchanges.slice(1) : exchanges;
  return worthShowing.flatMap((exchange) => {
    const { call, answer, folder, process, listedBy = process, afterKill } = exchange;
    const [text, said] = callRow(call, answer.value);
    const by = (who: number): string => (shared ? `process ${who + 1}: ` : "");
    const rows: Row[] = [
      [`${by(process)}${text}${folder === undefined ? "" : ` folder ${folder + 1}`}`, said],
    ];
    if (afterKill) rows.unshift(["SIGKILL, and a new process"]);
    if (listedBy !== process) rows.push([`${by(listedBy)}list`]);
    return rows;
  });
}

export function* fewerSteps<S extends Step>(steps: S[]): Generator<S[]> {
  yield* shorter(steps);
  // Bypassing a task shortens a chain, where removing it would cut one.
  for (const gone of steps) {
    if (gone.op !== "add" || gone.on.length === 0) continue;
    const bypass = (step: S): S => {
      if (step.op === "add" && step.on.includes(gone.name)) {
        return { ...step, on: [...new Set(step.on.flatMap((ref) => (ref === gone.name ? gone.on : [ref])))] };
      }
      return "task" in step && step.task === gone.name ? { ...step, task: gone.on[0] } : step;
    };
    yield steps.filter((step) => step !== gone).map(bypass);
  }
  yield* eachSimpler(steps, simplerSteps as (step: S) => Iterable<S>);
  // Two calls that undo each other, such as a failure and its retry, can only go together.
  for (let first = 0; steps.length <= 12 && first < steps.length; first++) {
    for (let second = first + 1; second < steps.length; second++)
      yield steps.filter((_, at) => at !== first && at !== second);
  }
}

function* simplerSteps(step: Step): Generator<Step> {
  if (step.op === "kill" && step.sent > 0) yield { ...step, sent: 0, answered: 0, micros: 0 };
  if (isCall(step) && step.seenBy !== undefined) yield { ...step, seenBy: undefined };
  if (step.op !== "add") return;
  for (const on of shorter(step.on)) yield { ...step, on };
  for (const field of ["description", "parent", "priority"] as const) {
    if (step[field] !== undefined) yield { ...step, [field]: undefined };
  }
}
