import { type GraphState, hasEnded, type StepState } from "../../../../src/model/graph.js";
import { example, fails, lingers, skipping } from "../example.js";
import { above, atStart, atWait, below, cutOff, failed, type RunTest, ran } from "../run-record.js";
import { withSteps } from "../script.js";
import { anyStep, changeAny, changeSome, type GraphFeature, leavesOf } from "./feature.js";

const startsAfter = (test: (dependencies: StepState[]) => unknown): RunTest =>
  atStart((step, state) => step.step.always && step.dependencies.length > 0 && test(above(state, step)));

const holdsBack = (held: StepState, state: GraphState): unknown =>
  below(state, held).some(
    (step) => step.step.always && above(state, step).some((on) => hasEnded(on) && on.status !== "ok"),
  );

export const always: GraphFeature = {
  needs: "always",
  isIn: anyStep(({ always }) => always !== undefined),
  add: (random, data) => changeSome(random, data, 0.5, () => ({ always: true }), leavesOf(data)),
  without: (data) => [withSteps(data, () => ({ always: undefined }))],
  withoutOpen: (data, outlook) =>
    changeAny(data, ({ id, always }) => {
      if (!always) return undefined;
      const hasDependent = data.nodes.some(({ depends_on }) => depends_on.includes(id));
      return (
        (hasDependent ||
          outlook
            .lineOf(id)
            .slice(1)
            .some((step) => outlook.mayMiss(step))) && { always: undefined }
      );
    }),
  mark: ({ always }) => always && "always",
  isSuspect: (_, [step]) => step?.step.always,
  requirements: [
    {
      id: "graph.always",
      sentence:
        "An `always` step runs whatever became of its dependencies, once they have ended or can no longer run.",
      needs: ["always"],
      harm: "work",
      owns: ["always"],
      examples: [
        example("a b:a", { b: { always: true } }),
        example("a b c:a,b", { a: fails, b: lingers, c: { always: true } }),
        example("a b:a c:b", { a: fails, c: { always: true } }),
        example("a b:a c:b", { a: skipping, c: { always: true } }),
      ],
      situations: {
        "an always step after outputs": startsAfter((all) => all.every(ran)),
        "an always step after a failure": startsAfter((all) => all.some(failed)),
        "an always step after a step that a failure has cut off": startsAfter(
          (all) => all.some(cutOff) && !all.some(failed),
        ),
        "an always step after a skip": [
          startsAfter((all) => all.some(({ passedOver }) => passedOver)),
          "skips",
        ],
        "a wait for late starts while an always step has one dependency left": [
          atWait(holdsBack),
          "eager",
          "any number of workers",
        ],
      },
    },
  ],
};
