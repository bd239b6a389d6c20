import { hasFailed } from "../../../../src/model/graph.js";
import { example, failsLate, lingers } from "../example.js";
import { atReply, atWait, ran, waitsForSlot } from "../run-record.js";
import type { GraphFeature } from "./feature.js";

/** A limit of 1 is a feature of its own, so that a fault which needs it does not keep higher limits from being tried. */
export const oneSlot: GraphFeature = {
  needs: "limit",
  isIn: ({ concurrency }) => concurrency === 1,
  without: (data) => [{ ...data, concurrency: 2 }],
};

export const limit: GraphFeature = {
  needs: "limit",
  isIn: ({ concurrency }) => concurrency !== undefined,
  add(random, data, { limits: { workers = Infinity } }) {
    const steps = data.nodes.length;
    const low = random.chance(steps > 12 ? 0.3 : 0.8);
    return {
      ...data,
      concurrency: Math.min(workers, low ? random.int(1, 3) : random.int(Math.ceil(steps / 2), steps + 1)),
    };
  },
  without: (data) => [{ ...data, concurrency: undefined }],
  requirements: [
    {
      id: "graph.limit",
      sentence: "No more than `concurrency` steps are ever in flight.",
      needs: ["limit"],
      harm: "work",
      owns: ["limit", "crash with concurrency"],
      examples: [
        example("a b:a c:a d:a", { b: lingers, c: lingers, d: lingers }, { concurrency: 1 }),
        example("a b c d", { a: failsLate, b: failsLate, c: failsLate, d: failsLate }, { concurrency: 2 }),
      ],
      situations: {
        "steps that wait for the only slot": atReply(
          (_, state) => state.run.concurrency === 1 && waitsForSlot(state),
        ),
        "steps that wait for one of several slots": atReply(
          (_, state) => state.run.concurrency !== 1 && waitsForSlot(state),
        ),
        "a wait for late starts with no slot free, after an output": atWait(
          (_, state) => waitsForSlot(state) && state.steps.some(ran),
        ),
        "a wait for late starts with no slot free, after a failure": [
          atWait((_, state) => waitsForSlot(state) && hasFailed(state)),
          "continue",
          "parallel",
        ],
      },
    },
  ],
};
