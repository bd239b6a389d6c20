import { example, fails, failsFirst, lingers } from "../example.js";
import {
  all,
  atLast,
  atStart,
  atWait,
  hasDependent,
  ran,
  succeeded,
  waitsAfterResult,
} from "../run-record.js";
import { FAILED, runsOf, type ScriptedReply, type ScriptedStep, withSteps } from "../script.js";
import { anyStep, changeSome, errors, type GraphFeature } from "./feature.js";

/** A step's first replies without the errors that a retry follows, so that each run ends as it did. */
function lastAttempts({ attempts = 1, before }: ScriptedStep): ScriptedReply[] | undefined {
  let errors = 0;
  return before?.filter(({ reply }) => {
    errors = "error" in reply ? errors + 1 : 0;
    return errors % attempts === 0;
  });
}

export const attempts: GraphFeature = {
  needs: "attempts",
  isIn: anyStep(({ attempts }) => attempts !== undefined),
  add(random, data) {
    const exhausts = random.pick([0, 0.25]);
    return changeSome(random, data, random.pick([0.3, 0.9]), () => {
      const attempts = random.pick([1, 2, 2, 3, 3, 3]);
      if (random.chance(exhausts)) return { attempts, reply: FAILED };
      const failed = random.chance(0.5) ? attempts - 1 : random.int(0, attempts - 1);
      return { attempts, before: failed > 0 ? errors(random, failed, data) : undefined };
    });
  },
  without(data) {
    const inSeries = runsOf(data).length > 1;
    return [
      withSteps(data, (step) => ({ attempts: undefined, before: inSeries ? lastAttempts(step) : undefined })),
      withSteps(data, () => ({ attempts: undefined })),
    ];
  },
  mark: ({ attempts }) => attempts !== undefined && `${attempts} ${attempts > 1 ? "attempts" : "attempt"}`,
  isSuspect: (_, near) =>
    near.some(
      ({ step: { attempts = 1 }, status, starts }) =>
        attempts > 1 && starts > 0 && (status !== "ok" || starts > 1),
    ),
  requirements: [
    {
      id: "graph.attempts",
      sentence:
        "A step with attempts left starts again after an error, and at no other time. Only its last reply counts.",
      needs: ["attempts"],
      harm: "work",
      owns: ["attempts"],
      examples: [
        example("a b:a c:b", {
          a: { attempts: 2, ...lingers },
          b: { attempts: 3, ...failsFirst(2), input_map: { x: "$a" } },
          c: { attempts: 3, ...failsFirst(1) },
        }),
        example("a b:a", { a: { attempts: 2, ...fails } }),
        example("a b:a", { a: { attempts: 2, ...failsFirst(1) } }, { concurrency: 1 }),
      ],
      situations: {
        "a run that succeeds after a third attempt": all(
          succeeded,
          atLast((step) => step.starts === 3 && hasDependent(step)),
        ),
        "a step that fails in all its attempts": atLast(
          (step) => step.starts > 1 && step.status === "error" && hasDependent(step),
        ),
        "an output with attempts left, and then a wait for late starts": all(
          waitsAfterResult,
          atLast((step) => ran(step) && step.starts < (step.step.attempts ?? 1)),
        ),
        "a wait for late starts during an attempt that is not the last": atWait(
          ({ step, starts }) => starts < (step.attempts ?? 1),
        ),
        "a further attempt with inputs": [
          atStart(({ step, starts }) => starts > 0 && Object.keys(step.input_map ?? {}).length > 0),
          "refs",
        ],
      },
    },
  ],
};
