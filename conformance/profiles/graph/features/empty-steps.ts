import { type GraphState, inFlight, type StepState } from "../../../../src/model/graph.js";
import { example, fails, lingers, skipping } from "../example.js";
import { above, at, atLast, atWait, below, cutOff, type RunTest, ran, skipped } from "../run-record.js";
import { type ScriptedStep, sentPartOf, withSteps } from "../script.js";
import { anyStep, changeAny, changeSome, type GraphFeature, leavesOf, preferably } from "./feature.js";

const EMPTY = { empty: true };

const anEmpty = (
  test: (step: StepState, dependencies: StepState[], dependents: StepState[]) => unknown,
): RunTest => atLast((step, state) => step.step.empty && test(step, above(state, step), below(state, step)));

/** This step alone stands between an empty step and the start of a step behind it. */
const holdsBackThroughEmpty = (held: StepState, state: GraphState): unknown =>
  below(state, held).some(
    (step) =>
      step.step.empty &&
      step.dependencies.length === 1 &&
      below(state, step).some((last) => !last.step.empty && last.dependencies.length === 1),
  );

function hasOption(step: ScriptedStep): boolean {
  const { id, depends_on, empty, ...options } = sentPartOf(step);
  return Object.values(options).some((option) => option !== undefined);
}

export const emptySteps: GraphFeature = {
  needs: "empty-steps",
  excludes: ["resume"],
  isIn: anyStep(({ empty }) => empty !== undefined),
  add(random, data) {
    const plain = data.nodes.filter(({ id, reply }) => "output" in reply && !data.targets?.includes(id));
    // Most of what can go wrong needs steps on both sides of the empty one.
    const leaves = new Set(random.chance(0.7) ? leavesOf(data) : data.nodes);
    const among = preferably(
      { ...data, nodes: plain },
      (step) => step.depends_on.length > 0 && !leaves.has(step),
    );
    const chosen = changeSome(random, data, 0.3, () => EMPTY, among).nodes;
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
        example("a b c:a,b d:c", { a: lingers, b: lingers, c: EMPTY }),
        example("a b:a", { b: EMPTY }),
        example("a b:a c:b d:b", { b: EMPTY }, { concurrency: 1 }),
        example("a b:a c:b d:b", { b: EMPTY }),
        example("a b:a c:b", { a: fails, b: EMPTY }),
        example("a b:a c:b", { a: { ...fails, allow_failure: true }, b: EMPTY }),
        example("a b c:a,b", { a: skipping, b: EMPTY, c: { join: true } }),
        example("a b:a c:b", { b: EMPTY }, { runs: [{ cancel: 0 }] }),
        example("a b:a c:b", { a: skipping, b: EMPTY }),
        example("a b:a c:b", { b: EMPTY }, { targets: ["c"] }),
      ],
      situations: {
        "an empty step with no dependency": anEmpty((_, on, after) => on.length === 0 && after.some(ran)),
        "an empty step with no dependent": anEmpty(
          (step, _, after) => step.status === "ok" && after.length === 0,
        ),
        "an empty step with several dependencies": anEmpty(
          (_, on, after) => on.length > 1 && after.some(ran),
        ),
        "an empty step with several dependents": [
          anEmpty((_, __, after) => after.filter(ran).length > 1),
          "fan-out",
        ],
        "an empty step under a concurrency": [
          (run) => run.script.concurrency && anEmpty((_, on, after) => on.some(ran) && after.some(ran))(run),
          "limit",
        ],
        "two empty steps in a row": anEmpty(
          (_, on, after) =>
            on.some((each) => each.step.empty && each.dependencies.length > 0) && after.some(ran),
        ),
        "a wait for late starts behind an empty step": atWait(holdsBackThroughEmpty),
        "a failure through an empty step": anEmpty(
          (step, _, after) =>
            cutOff(step) &&
            after.some((last) => cutOff(last) && !last.step.empty && last.dependencies.length === 1),
        ),
        "an allowed failure through an empty step": [
          anEmpty((_, on, after) => on.some(({ status }) => status === "error") && after.some(ran)),
          "allow-failure",
        ],
        "an empty step as the only output before a join": [
          atLast(
            (join, state) =>
              join.step.join &&
              ran(join) &&
              above(state, join).some(skipped) &&
              above(state, join).every((on) => on.passedOver || on.step.empty),
          ),
          "joins",
        ],
        "a cancel while a step is in flight that an empty step waits for": [
          at("cancel", (state) => inFlight(state).some((held) => holdsBackThroughEmpty(held, state))),
          "cancel",
        ],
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
