import { example, skipping } from "../example.js";
import { maySkip } from "../outlook.js";
import {
  above,
  all,
  atLast,
  atReply,
  ran,
  skipped,
  succeeded,
  waitsAfterResult,
  waitsForSlot,
} from "../run-record.js";
import { withSteps } from "../script.js";
import { anyStep, changeSome, eachReply, type GraphFeature, STAND_INS } from "./feature.js";

export const skips: GraphFeature = {
  needs: "skips",
  isIn: anyStep(maySkip),
  add: (random, data) => changeSome(random, data, 0.1, () => skipping),
  without: (data) =>
    STAND_INS.map((standIn) =>
      withSteps(data, (step) => eachReply(step, (reply) => ("skipped" in reply ? standIn : reply))),
    ),
  isSuspect: (_, near) => near.some(({ passedOver }) => passedOver),
  requirements: [
    {
      id: "graph.skips",
      sentence:
        "A step that skips is not tried again and takes its dependents with it. The rest of the run goes on.",
      needs: ["skips"],
      harm: "work",
      owns: ["skips"],
      examples: [
        example("a b c:a,b d:c", { a: { ...skipping, attempts: 2 } }),
        example("a b:a c:b d:c", { c: skipping }),
        example("a b:a c:b", { a: skipping }),
        example("a b c d", { a: skipping, b: skipping }, { concurrency: 1 }),
      ],
      situations: {
        "a skip with an indirect dependent, and then a wait for late starts": all(
          waitsAfterResult,
          atLast(
            (step, state) =>
              step.passedOver &&
              step.starts === 0 &&
              above(state, step).every((on) => on.passedOver && on.starts === 0),
          ),
        ),
        "a step below both a skip and an output": atLast(
          (step, state) =>
            step.passedOver && above(state, step).some(skipped) && above(state, step).some(ran),
        ),
        "a run that succeeds with a skip beside a chain": all(
          succeeded,
          atLast(skipped),
          atLast((step, state) => ran(step) && above(state, step).some(ran)),
        ),
        "a skip with attempts left": [
          atLast((step) => skipped(step) && step.starts < (step.step.attempts ?? 1)),
          "attempts",
        ],
        "a skip that frees a slot": [
          atReply((_, state, reply) => "skipped" in reply && waitsForSlot(state)),
          "limit",
          "parallel",
        ],
      },
    },
  ],
};
