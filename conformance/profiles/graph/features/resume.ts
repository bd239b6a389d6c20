import { stepOf } from "../../../../src/model/graph.js";
import { range } from "../../../generators/shapes.js";
import { example, failsFirst, gives } from "../example.js";
import { referencesOf } from "../input-maps.js";
import {
  all,
  atFirst,
  atLast,
  atStart,
  type RunTest,
  runBefore,
  succeeded,
  waitsAfterResult,
} from "../run-record.js";
import { runsOf, type ScriptedRun } from "../script.js";
import type { GraphFeature } from "./feature.js";
import { failingOnce, NOT_RESUMED, someMoment, withRuns } from "./series.js";

/** The run resumes one that failed or was cancelled, and has a kept step. */
const resumes: RunTest = all(
  ({ first, scripted }) => first.resumes === "a result" && !scripted.changed,
  atFirst(({ kept }) => kept),
);

export const resume: GraphFeature = {
  needs: "resume",
  excludes: NOT_RESUMED,
  isIn: (data) => runsOf(data).length > 1,
  add(random, data, { claims }) {
    const [first = {}] = runsOf(data);
    const more = range(random.pick([0, 0, 1])).map(() =>
      claims.has("cancel") && random.chance(0.3) ? { cancel: someMoment(random, data) } : {},
    );
    const stopped: ScriptedRun[] = [first, ...more];
    const failing = stopped.reduce(
      (script, { cancel }) => (cancel === undefined ? failingOnce(random, script) : script),
      data,
    );
    return { ...failing, runs: [...stopped, {}] };
  },
  without: (data) => [withRuns(data, [{ cancel: runsOf(data)[0]?.cancel }])],
  isSuspect: ({ resumes }) => resumes,
  requirements: [
    {
      id: "graph.resume",
      sentence:
        "A resumed run starts no kept step, has the latest outputs, and runs the rest as a first run would.",
      needs: ["resume"],
      harm: "work",
      owns: ["resume"],
      examples: [
        example(
          "a b:a c:b d:c",
          { a: gives(null), c: failsFirst(1), d: { ...failsFirst(1), input_map: { x: "$a" } } },
          { runs: [{}, {}, {}] },
        ),
        example(
          "a b:a c:b d:c",
          {
            a: gives(0),
            c: { ...failsFirst(2), attempts: 2, input_map: { x: "$a", y: "$b" } },
            d: { ...failsFirst(1), attempts: 2 },
          },
          { runs: [{ cancel: 1 }, {}, {}] },
        ),
      ],
      situations: {
        "a resumed run that succeeds, and then a wait for late starts": all(
          resumes,
          succeeded,
          waitsAfterResult,
        ),
        "a kept output that could pass for missing": all(
          resumes,
          atFirst(({ kept, output }) => kept && !output),
        ),
        "a resumed run that is resumed in turn": all(
          resumes,
          ({ script, scripted }) => runsOf(script).indexOf(scripted) > 1,
        ),
        "a run that resumes a cancelled one": [
          all(resumes, (run) => runBefore(run)?.cancel !== undefined),
          "cancel",
        ],
        "a reference to a kept output": [
          all(
            resumes,
            atStart(({ step }, state) =>
              referencesOf(step).some(({ source }) => stepOf(state, source)?.starts === 0),
            ),
          ),
          "refs",
        ],
        "further attempts in a resumed run": [
          all(
            resumes,
            atLast(({ starts }) => starts > 1),
          ),
          "attempts",
        ],
      },
    },
  ],
};
