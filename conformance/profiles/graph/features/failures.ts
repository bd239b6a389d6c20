import { failingIds } from "../../nodes/draw.js";
import { withSteps } from "../script.js";
import { anyStep, type GraphFeature } from "./feature.js";

const MESSAGES = ["failed", "failed", "0", " ", "a cycle"];

/** Steps that fail whenever they start. The requirements on failures are in `../requirements.ts`. */
export const failures: GraphFeature = {
  isIn: anyStep(({ reply }) => "error" in reply),
  add(random, data, { claims }) {
    // A runner that may stop at its first failure would never get to a second.
    const most = claims.has("continue") || random.chance(0.3) ? Infinity : 1;
    const failing = random.some(failingIds(random, data.nodes), most);
    return withSteps(data, ({ id }) =>
      failing.includes(id) ? { reply: { error: random.pick(MESSAGES) } } : {},
    );
  },
  without: (data) => [withSteps(data, ({ reply }) => ("error" in reply ? { reply: { output: "out" } } : {}))],
};
