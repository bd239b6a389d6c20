import { type GraphState, hasFailed, inFlight, type StepState } from "../../../../src/model/graph.js";
import { example, fails, failsLate, lingers } from "../example.js";
import { atReply, below, type RunTest, waitsForSlot } from "../run-record.js";
import { FAILED, type ScriptedStep } from "../script.js";
import { changeSome, type GraphFeature } from "./feature.js";

const atFailure =
  (test: (failing: StepState, state: GraphState) => unknown): RunTest =>
  (run) =>
    run.script.recheck &&
    atReply((failing, state, reply) => {
      const { attempts = 1, allow_failure } = failing.step;
      const failsRun =
        "error" in reply &&
        failing.starts >= attempts &&
        !allow_failure &&
        !hasFailed(state) &&
        !state.cancelled;
      return failsRun && test(failing, state);
    })(run);

/** A failure after which a doubtful start is looked into, by running the case again with the later replies held. */
export const failFast: GraphFeature = {
  needs: "fail-fast",
  rarity: 0.5,
  isIn: ({ recheck }) => recheck === true,
  add(random, data) {
    const fails = data.nodes.some(({ reply }) => "error" in reply);
    return { ...(fails ? data : changeSome(random, data, 0, () => ({ reply: FAILED }))), recheck: true };
  },
  without: (data) => [{ ...data, recheck: undefined }],
  requirements: [
    {
      id: "graph.fail-fast",
      sentence: "After the error that fails the run, no step starts that could not have started before it.",
      needs: ["fail-fast"],
      harm: "work",
      owns: ["fail-fast"],
      despite: ["attempts", "repeats"],
      examples: [
        example("a b c d:b e:a", { a: fails, c: lingers }, { recheck: true }),
        example(
          "a b c d",
          { a: failsLate, b: failsLate, c: failsLate, d: failsLate },
          { concurrency: 2, recheck: true },
        ),
      ],
      situations: {
        "a failure with steps still to run": atFailure((_, { steps }) =>
          steps.some(({ status }) => status === "waiting"),
        ),
        "a failure while a step is in flight that would set off another": [
          atFailure((failing, state) =>
            inFlight(state).some(
              (other) =>
                other !== failing &&
                "output" in (other.step as ScriptedStep).reply &&
                below(state, other).some(({ dependencies }) => dependencies.length === 1),
            ),
          ),
          "parallel",
        ],
        "a failure while a step waits for its slot, and then a wait for late starts": [
          atFailure(
            (failing, state) =>
              waitsForSlot(state) &&
              inFlight(state).some(
                (other) => other !== failing && (other.step as ScriptedStep).pace === "lingering",
              ),
          ),
          "limit",
          "parallel",
        ],
      },
    },
  ],
};
