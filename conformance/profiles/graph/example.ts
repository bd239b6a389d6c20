// Shorthand for the small scripts that the opening is put together from.
import type { Json } from "../../protocol/messages.js";
import { bareScript, FAILED, type Script, type ScriptedStep, withSteps } from "./script.js";

type Change = Partial<ScriptedStep>;

/** A script of at most four steps where possible, since `limits.nodes` can be that low. */
export interface Example extends Script {
  /** What it shows is about the run as a whole, so no other example may share its run. */
  alone?: true;
}

/** `graph` lists the steps in the order of their replies: in `a b c:a,b`, `c` depends on `a` and `b`. */
export function example(
  graph: string,
  steps: Record<string, Change> = {},
  whole: Partial<Example> = {},
): Example {
  const nodes = graph.split(" ").map((step) => {
    const [id = "", dependencies] = step.split(":");
    return { id, depends_on: dependencies?.split(",") ?? [] };
  });
  return { ...withSteps(bareScript(nodes), ({ id }) => steps[id]), ...whole };
}

export const fails: Change = { reply: FAILED };
export const skipping: Change = { reply: { skipped: true } };
export const lingers: Change = { pace: "lingering" };
export const failsLate: Change = { ...fails, ...lingers };
export const gives = (output: Json): Change => ({ reply: { output } });
export const failsFirst = (times: number): Change => ({
  before: Array.from({ length: times }, () => ({ reply: FAILED, turn: -1 })),
});
