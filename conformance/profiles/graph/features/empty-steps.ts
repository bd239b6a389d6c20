import type { StepState } from "../../../../src/model/graph.js";
import { example, fails, lingers, skipping } from "../example.js";
import { above, atLast, atWait, below, cutOff, type RunTest, ran } from "../run-record.js";
import { type ScriptedStep, sentPartOf, withSteps } from "../script.js";
import { anyStep, changeAny, changeSome, type GraphFeature } from "./feature.js";

const EMPTY = { empty: true };

const anEmpty = (
  test: (step: StepState, dependencies: StepState[], dependents: StepState[]) => unknown,
): RunTest => atLast((step, state) => step.step.empty && test(step, above(state, step), below(state, step)));

function hasOption(step: ScriptedStep): boolean {
  const { id, depends_on, empty, ...options } = sentPartOf(step);
  return Object.values(options).some((option) => option !== undefined);
}

export const emptySteps: GraphFeature = {
  needs: "empty-steps",
  excludes: ["resume"],
  isIn: anyStep(({ empty }) => empty !== undefined),
  add(random, data) {
    const plain = data.nodes.filter(({ reply }) => "output" in reply);
    const chosen = changeSome(random, data, 0.3, () => ({ empty: true }), plain).nodes;
    const bare = ({ id, depends_on, turn }: ScriptedStep): ScriptedStep => ({
      id,
      depends_on,
      turn,
      reply: { output: "out" },
      empty: true,
    });
    return { ...data, nodes: chosen.map((step) => (step.empty ? bare(step) : step)) };
  },
  without: (data) => [withSteps(data, () => ({ empty: undefined }))],
  withoutOpen(data) {
    const all = data.nodes.every(({ empty }) => empty);
    return changeAny(
      data,
      (step) =>
        step.empty && (all || hasOption(step) || data.targets?.includes(step.id)) && { empty: undefined },
    );
  },
  mark: ({ empty }) => empty && "empty",
  isSuspect: (_, near) => near.some(({ step }) => step.empty),
  requirements: [
    {
      id: "graph.empty-steps",
      sentence: "An empty step never starts. Order, failures, skips and targets all pass through it.",
      needs: ["empty-steps"],
      harm: "work",
      owns: ["empty-steps"],
      examples: [
        example("a b:a c:b d:c", { a: EMPTY, b: lingers, c: EMPTY }),
        example("a b:a c:b d:c", { b: EMPTY, c: EMPTY }),
        example("a b:a c:b", { a: fails, b: EMPTY }),
        example("a b:a c:b", { a: skipping, b: EMPTY }),
        example("a b:a c:b", { b: EMPTY }, { targets: ["c"] }),
      ],
      situations: {
        "an empty step with no dependency": anEmpty((_, on, after) => on.length === 0 && after.some(ran)),
        "two empty steps in a row": anEmpty(
          (_, on, after) =>
            on.some((each) => each.step.empty && each.dependencies.length > 0) && after.some(ran),
        ),
        "a wait for late starts behind an empty step": atWait((held, state) =>
          below(state, held).some(
            (step) =>
              step.step.empty &&
              below(state, step).some(
                (last) =>
                  !last.step.empty && last.dependencies.length === 1 && step.dependencies.length === 1,
              ),
          ),
        ),
        "a failure through an empty step": anEmpty(
          (step, _, after) =>
            cutOff(step) &&
            after.some((last) => cutOff(last) && !last.step.empty && last.dependencies.length === 1),
        ),
        "a skip through an empty step": [
          anEmpty(
            (step, _, after) => step.passedOver && after.some((last) => last.passedOver && !last.step.empty),
          ),
          "skips",
        ],
        "a target behind an empty step": [
          (run) =>
            run.script.targets &&
            anEmpty((_, on) =>
              on.some(
                (each) =>
                  ran(each) && each.dependents.length === 1 && !run.script.targets?.includes(each.step.id),
              ),
            )(run),
          "targets",
        ],
      },
    },
  ],
};
