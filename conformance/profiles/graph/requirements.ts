// The requirements on every run. Those on a feature are with that feature.

import { hasEnded, hasFailed, inFlight, type StepState } from "../../../src/model/graph.js";
import { example, fails, gives, lingers } from "./example.js";
import { hasHandledFailure } from "./mismatch.js";
import type { GraphRequirement } from "./requirement.js";
import {
  above,
  all,
  atLast,
  atReply,
  atStart,
  atWait,
  below,
  cutOff,
  failed,
  hasDependent,
  type RunTest,
  ran,
  succeeded,
  waitsAfterResult,
  waitsForSlot,
} from "./run-record.js";
import type { ScriptedStep } from "./script.js";

const paceOf = ({ step }: StepState): ScriptedStep["pace"] => (step as ScriptedStep).pace;
const isHeld = (step: StepState): boolean => paceOf(step) !== "instant";
const isPlain = ({ step }: StepState): boolean => !step.always && !step.join && !step.empty;
const isWhole: RunTest = ({ last }) =>
  !last.resumes && !last.run.targets && last.steps.every(({ status }) => status === "ok");
const failedPlainly = (step: StepState): boolean => failed(step) && step.starts > 0;
const judgesOk: RunTest = ({ last }) => !last.cancelled && !hasHandledFailure(last);

/** The last of a step's several dependencies to end was the one at this place in its list. */
const lastToEnd = (place: number): RunTest =>
  atReply(
    (held, state, reply) =>
      "output" in reply &&
      isHeld(held) &&
      below(state, held).some((step) => {
        const others = above(state, step).filter((on) => on !== held);
        return (
          isPlain(step) &&
          step.step.depends_on.at(place) === held.step.id &&
          others.length > 0 &&
          others.every(ran)
        );
      }),
  );

/** The harness waited while it held the last dependency of a step with dependencies like these. */
const waitsAtJoin = (test: (dependencies: StepState[]) => unknown): RunTest =>
  atWait((held, state) =>
    below(state, held).some(
      (step) =>
        isPlain(step) && test(above(state, step)) && above(state, step).every((on) => on === held || ran(on)),
    ),
  );

const isUneven = (dependencies: StepState[]): boolean =>
  new Set(dependencies.map(({ level }) => level)).size > 1;

export const REQUIREMENTS: GraphRequirement[] = [
  {
    id: "graph.finishes",
    sentence: "Every run ends with a result, whichever steps fail and in whatever order they finish.",
    harm: "hang",
    owns: ["hang", "crash with failures"],
    examples: [example("a b c:a,b", { a: fails, b: fails })],
    situations: {
      "a run in which nothing fails": isWhole,
      "a failure with a dependent": atLast((step) => failedPlainly(step) && hasDependent(step)),
      "a step below two failures": [
        atLast((step, state) => isPlain(step) && above(state, step).filter(failed).length > 1),
        "continue",
      ],
    },
  },
  {
    id: "graph.parallel",
    sentence:
      "Once the lower levels are over, every runnable step of a level starts without waiting for its peers.",
    needs: ["parallel"],
    harm: "hang",
    owns: ["parallel"],
    examples: [example("a b c:a d:b")],
    situations: {
      "two steps of the first level held together": atReply(
        (_, state) => inFlight(state).filter((step) => step.level === 0 && isHeld(step)).length > 1,
      ),
      "two steps of a later level held together": atReply(
        ({ level }, state) =>
          level > 0 && inFlight(state).filter((step) => step.level === level && isHeld(step)).length > 1,
      ),
    },
  },
  {
    id: "graph.eager",
    sentence: "A step starts as soon as its own dependencies are done.",
    needs: ["eager"],
    harm: "hang",
    // What breaks `parallel` breaks this too.
    owns: ["eager", "parallel with concurrency", "parallel"],
    examples: [example("a c:a b"), example("a b c d", {}, { concurrency: 2 })],
    situations: {
      "a start while a step of a lower level is held": atStart(({ level }, state) =>
        inFlight(state).some((other) => other.level < level && isHeld(other)),
      ),
      "a slot that is freed while another step is held": [
        atReply((_, state) => waitsForSlot(state) && inFlight(state).filter(isHeld).length > 1),
        "limit",
      ],
    },
  },
  {
    id: "graph.dependencies-first",
    sentence: "A step starts only after all of its dependencies have given an output.",
    harm: "work",
    owns: ["dependencies"],
    examples: [example("a b c d:c,a,b", { c: lingers }), example("a b:a c d:b,c", { c: lingers })],
    situations: {
      "a step whose first dependency ends last": [lastToEnd(0), "parallel"],
      "a step whose last dependency ends last": [lastToEnd(-1), "parallel"],
      "a wait for late starts at the last of three dependencies": [
        waitsAtJoin((dependencies) => dependencies.length > 2),
        "eager",
        "any number of workers",
      ],
      "a wait for late starts at the last of dependencies on different levels": [
        waitsAtJoin(isUneven),
        "eager",
        "any number of workers",
      ],
      "a wait for late starts while a dependency is held": atWait(hasDependent),
    },
  },
  {
    id: "graph.starts-once",
    sentence: "A step starts at most once.",
    harm: "work",
    owns: ["once"],
    examples: [
      example("a b:a c:a,b d:c", { a: { pace: "instant" } }),
      example("a b:a c:a d:b,c", { b: { pace: "together" } }),
    ],
    situations: {
      "a step with dependencies on different levels, and then a wait for late starts": all(
        waitsAfterResult,
        atLast((step, state) => ran(step) && isUneven(above(state, step))),
      ),
      "a step with a dependent that is answered at once": atReply(
        (step) => paceOf(step) === "instant" && hasDependent(step),
      ),
      "two replies in one write": [
        atReply((step, state) => paceOf(step) === "together" && inFlight(state).length > 1),
        "parallel",
      ],
    },
  },
  {
    id: "graph.runs-every-step",
    sentence: "If nothing fails, every step runs.",
    harm: "work",
    owns: ["every"],
    examples: [example("a b:a c:b d")],
    situations: {
      "a whole run of three levels": all(
        isWhole,
        atLast(({ level }) => level > 1),
      ),
      "a whole run with a step on its own": all(
        isWhole,
        atLast((step, { steps }) => steps.length > 1 && step.level === 0 && !hasDependent(step)),
      ),
    },
  },
  {
    id: "graph.result-comes-last",
    sentence: "If nothing fails, the result comes after the last reply.",
    harm: "work",
    owns: ["last"],
    examples: [],
    situations: {
      "a whole run with several last steps that are held": all(
        isWhole,
        ({ last }) => last.steps.filter((step) => !hasDependent(step) && isHeld(step)).length > 1,
      ),
      "a step that ends after a last step of a higher level": [
        all(
          isWhole,
          atReply(
            (held, { steps }) =>
              isHeld(held) &&
              steps.some((step) => step.level > held.level && ran(step) && !hasDependent(step)),
          ),
        ),
        "eager",
      ],
    },
  },
  {
    id: "graph.failure-stops-dependents",
    sentence: "No step starts that depends on a failed one, directly or indirectly.",
    harm: "work",
    owns: ["stops"],
    examples: [
      example("a b:a c:b d:c", { b: fails }),
      example("a b c:a,b d:c", { b: fails }),
      example("a b c:a,b", { a: fails }),
    ],
    situations: {
      "a failure with an indirect dependent, and then a wait for late starts": all(
        waitsAfterResult,
        atLast(
          (step, state) =>
            isPlain(step) && cutOff(step) && above(state, step).every((on) => cutOff(on) && isPlain(on)),
        ),
        atLast(failedPlainly),
      ),
      "a step below a failure and another dependency": atLast(
        (step, state) =>
          isPlain(step) && step.dependencies.length > 1 && above(state, step).some(failedPlainly),
      ),
      "a failure after the other dependencies of a step have given outputs": [
        atReply(
          (held, state, reply) =>
            "error" in reply &&
            below(state, held).some(
              (step) =>
                isPlain(step) &&
                step.dependencies.length > 1 &&
                above(state, step).every((on) => on === held || ran(on)),
            ),
        ),
        "parallel",
      ],
      "an output after another dependency of a step has failed": [
        atReply(
          (held, state, reply) =>
            "output" in reply &&
            below(state, held).some(
              (step) =>
                isPlain(step) &&
                above(state, step).some(failed) &&
                above(state, step).every((on) => on === held || hasEnded(on)),
            ),
        ),
        "parallel",
        "continue",
      ],
    },
  },
  {
    id: "graph.ok-tells-failure",
    sentence: "`ok` is false exactly when a step failed.",
    harm: "work",
    owns: ["ok"],
    examples: [
      example("a b c:b", { a: fails }, { alone: true }),
      example("a b:a c:b", { a: fails }, { alone: true }),
    ],
    situations: {
      "a run that succeeds": succeeded,
      "a run whose only failure has no dependent": all(
        judgesOk,
        ({ last }) => last.steps.some(failedPlainly) && !last.steps.some(cutOff),
      ),
      "a run whose last steps have not failed": all(
        judgesOk,
        ({ last }) => last.steps.some(failedPlainly) && last.steps.filter(failed).every(hasDependent),
      ),
      "a run that fails, and ends with an output": [
        all(judgesOk, ({ moments }) => {
          const { state, event } = moments.at(-2) ?? {};
          return event?.type === "reply" && "output" in event.reply && state && hasFailed(state);
        }),
        "parallel",
        "continue",
      ],
    },
  },
  {
    id: "graph.no-map-no-inputs",
    sentence: "A step without an input_map gets empty inputs.",
    harm: "work",
    owns: ["no-inputs"],
    examples: [],
    situations: {
      "a step with a dependency and no input_map, in a run with an input": atStart(
        ({ step, level }, { run }) =>
          level > 0 && !step.input_map && !step.templates && Object.keys(run.input ?? {}).length > 0,
      ),
    },
  },
  {
    id: "graph.continue",
    sentence: "A failure stops only its dependents, and the result still comes after the last reply.",
    needs: ["continue"],
    harm: "work",
    owns: ["continue"],
    examples: [example("a b c:b", { a: fails })],
    situations: {
      "two failures in one run": ({ last }) => last.steps.filter(failedPlainly).length > 1,
      "a failure beside a chain that runs": all(
        atLast(failedPlainly),
        atLast((step) => ran(step) && isPlain(step) && step.level > 0),
      ),
      "a step that becomes ready after a failure": [
        atReply(
          (held, state, reply) =>
            "output" in reply &&
            hasFailed(state) &&
            below(state, held).some((step) => isPlain(step) && step.dependencies.length === 1),
        ),
        "parallel",
      ],
    },
  },
  {
    id: "graph.results",
    sentence: "The results give every step its status, and every ok step its output.",
    needs: ["results"],
    harm: "work",
    owns: ["results", "reported output", "reported output with odd outputs"],
    examples: [example("a b:a", { a: gives(0) })],
    situations: {
      "results with an output, an error and an indirect dependent of it": all(
        ({ last }) => !last.cancelled,
        atLast(ran),
        atLast((step, state) => isPlain(step) && cutOff(step) && above(state, step).every(cutOff)),
      ),
      "results with an output that could pass for missing": atLast(
        (step, { cancelled }) => !cancelled && ran(step) && !step.output && step.output !== null,
      ),
    },
  },
];
