// Shorthand for the cases that are written out, and not generated.
import { named, range, type Shape } from "../../generators/shapes.js";
import { atPace, bareScript, FAILED, type Script, type ScriptedStep, withSteps } from "./script.js";

/** `c` depends on `b`, and `a` stands apart. */
export const BESIDE_A_CHAIN: Shape = [[], [], [1]];

export function apart(steps: number): Shape {
  return range(steps).map(() => []);
}

export const fails = { reply: FAILED };
export const failsFirst = (times: number, turn = -1): Partial<ScriptedStep> => ({
  before: range(times).map(() => ({ reply: FAILED, turn })),
});
export const missesPath = { input_map: { x: "$input.nope" } };

/** A script on the steps `a`, `b`, `c` and so on, with changes to some of them and to the whole. */
export function scriptOn(
  shape: Shape,
  steps: Record<string, Partial<ScriptedStep>> = {},
  whole: Partial<Script> = {},
): Script {
  return { ...withSteps(bareScript(named(shape)), ({ id }) => steps[id]), ...whole };
}

/** A case that waits for late starts while it holds these steps. Each wait takes time, so no others are held. */
export function holding(ids: string[], data: Script): Script {
  return { ...withSteps(data, ({ id }) => (ids.includes(id) ? {} : { pace: "instant" })), settle: "replies" };
}

/** A case that waits for late starts after its result. */
export function lingering(data: Script): Script {
  return { ...atPace(data, "instant"), settle: "result" };
}
