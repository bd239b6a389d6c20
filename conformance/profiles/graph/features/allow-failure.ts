import type { StepState } from "../../../../src/model/graph.js";
import { example, fails, failsLate } from "../example.js";
import {
  above,
  all,
  atLast,
  atWait,
  below,
  cutOff,
  failed,
  hasDependent,
  ran,
  succeeded,
} from "../run-record.js";
import { FAILED, withSteps } from "../script.js";
import { anyStep, changeSome, type GraphFeature, STAND_INS } from "./feature.js";

const isAllowed = ({ step, status }: StepState): unknown => status === "error" && step.allow_failure;

export const allowFailure: GraphFeature = {
  needs: "allow-failure",
  isIn: anyStep(({ allow_failure }) => allow_failure !== undefined),
  add: (random, data) =>
    changeSome(random, data, 0.3, ({ reply }) => ({
      allow_failure: true,
      reply: random.chance(0.7) ? FAILED : reply,
    })),
  without: (data) =>
    STAND_INS.map((standIn) =>
      withSteps(data, ({ allow_failure, reply }) => ({
        allow_failure: undefined,
        reply: allow_failure && "error" in reply ? standIn : reply,
      })),
    ),
  mark: ({ allow_failure }) => allow_failure && "may fail",
  isSuspect: (_, near) => near.some(isAllowed),
  requirements: [
    {
      id: "graph.allow-failure",
      sentence: "An allowed failure counts as an output for the step's dependents and for `ok`.",
      needs: ["allow-failure"],
      harm: "work",
      owns: ["allow-failure"],
      examples: [
        example("a b c:a,b", { a: { ...failsLate, allow_failure: true, attempts: 2 } }),
        example("a b:a c:b d:c", {
          a: { ...fails, allow_failure: true },
          b: fails,
          c: { allow_failure: true },
        }),
      ],
      situations: {
        "a run that succeeds after an allowed failure": all(
          succeeded,
          atLast((step, state) => isAllowed(step) && below(state, step).some(ran)),
        ),
        "a wait for late starts while a step that may fail is held": atWait(
          (held) => held.step.allow_failure && hasDependent(held),
        ),
        "a failure after an allowed one": atLast(
          (step, state) => failed(step) && above(state, step).some(isAllowed),
        ),
        "a step that may fail, below a failure": atLast(
          (step) => step.step.allow_failure && cutOff(step) && hasDependent(step),
        ),
      },
    },
  ],
};
