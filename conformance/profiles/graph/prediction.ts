import { begin, due, type GraphEvent, type GraphState, next, stepOf } from "../../../src/model/graph.js";
import { interruptionNow, resumed, runsOf, type Script, ScriptCursor } from "./script.js";

/** The run that a script describes, as the model takes it. */
export function firstState(
  { nodes, input, concurrency, targets }: Script,
  claims: Iterable<string>,
): GraphState {
  return begin({ steps: nodes, input, concurrency, targets }, claims);
}

export interface Prediction {
  /** Each event of every run, with the state just before it. */
  moments: { state: GraphState; event: GraphEvent | { type: "kill" } }[];
  last: GraphState;
}

/** What a runner that is eager and continues does with the script of a valid graph. No verdict rests on this. */
export function predict(data: Script): Prediction {
  const moments: Prediction["moments"] = [];
  const cursor = new ScriptCursor(data.nodes);
  let state = firstState(data, ["eager", "continue"]);
  for (const [index, interruption] of runsOf(data).entries()) {
    const from = index === 0 ? state : resumed(state);
    if (!from) break;
    state = from;
    let replies = 0;
    const nextEvent = (): Prediction["moments"][number]["event"] => {
      const [id] = due(state);
      if (id !== undefined) return { type: "start", id };
      const type = interruptionNow(interruption, replies++, state);
      if (type) return { type };
      const step = cursor.nextOf(({ id }) => stepOf(state, id)?.status === "in flight");
      return step ? { type: "reply", id: step.id, reply: cursor.take(step) } : { type: "result" };
    };
    while (!state.hasResult) {
      const event = nextEvent();
      moments.push({ state, event });
      if (event.type === "kill") break;
      state = next(state, event);
    }
  }
  return { moments, last: state };
}
