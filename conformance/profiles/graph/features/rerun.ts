import type { GraphState, StepState } from "../../../../src/model/graph.js";
import { example } from "../example.js";
import {
  above,
  all,
  atFirst,
  atLast,
  below,
  hasDependent,
  type RunTest,
  ran,
  runBefore,
  succeeded,
} from "../run-record.js";
import { FAILED, runsOf, withSteps } from "../script.js";
import { errors, type GraphFeature } from "./feature.js";
import { NOT_RESUMED, withoutField } from "./series.js";

const isKept = ({ kept, starts }: StepState): unknown => kept && starts === 0;

const aChanged =
  (test: (step: StepState, state: GraphState) => unknown): RunTest =>
  (run) =>
    atLast((step, state) => run.scripted.changed?.includes(step.step.id) && test(step, state))(run);

export const rerun: GraphFeature = {
  needs: "rerun",
  excludes: NOT_RESUMED,
  isIn: (data) => runsOf(data).some(({ changed }) => changed),
  add(random, data) {
    const some = (count: number): string[] => random.some(data.nodes, count).map(({ id }) => id);
    const changed = some(random.pick([1, 1, 2, 3]));
    const before = data.runs?.slice(0, random.int(1, 2)) ?? [{}];
    if (random.chance(0.6)) {
      const runs = [{ changed }, ...(random.chance(0.5) ? [{ changed: some(random.pick([0, 0, 1])) }] : [])];
      return { ...data, runs: [...before, ...random.shuffle(runs)] };
    }
    // The rerun fails at a changed step, and the run that resumes it is told of no change.
    const failing = withSteps(data, ({ id, attempts = 1, before = [], reply, turn }) =>
      id === changed[0] ? { before: [...before, { reply, turn }, ...errors(random, attempts, data)] } : {},
    );
    return { ...failing, runs: [...before, { changed }, {}] };
  },
  without: (data) => withoutField(data, "changed"),
  withoutOpen(data, outlook) {
    const known = (ids: string[] | undefined, run: number): string[] | undefined =>
      run > 0 ? ids?.filter((id) => outlook.step(id)) : undefined;
    if (runsOf(data).every(({ changed }, run) => known(changed, run)?.length === changed?.length))
      return undefined;
    return {
      ...data,
      runs: runsOf(data).map((run, index) => ({ ...run, changed: known(run.changed, index) })),
    };
  },
  isSuspect: ({ resumes }) => resumes,
  requirements: [
    {
      id: "graph.rerun",
      sentence:
        "A run that follows a success starts exactly the changed steps and their direct and indirect dependents.",
      needs: ["rerun"],
      harm: "work",
      owns: ["rerun"],
      examples: [
        example(
          "a b c:a,b d:c",
          {
            c: {
              before: [
                { reply: { output: "out" }, turn: 2 },
                { reply: FAILED, turn: 2 },
              ],
            },
          },
          { runs: [{}, { changed: ["c"] }, {}, { changed: [] }, { changed: ["b"] }] },
        ),
      ],
      situations: {
        "a rerun with nothing changed": ({ scripted, first }) =>
          scripted.changed && first.steps.every(({ kept }) => kept),
        "a changed step with a kept dependency": aChanged(
          (step, state) => step.starts > 0 && above(state, step).some(isKept),
        ),
        "a changed step with an indirect dependent": all(
          succeeded,
          aChanged((step, state) =>
            below(state, step).some((next) =>
              below(state, next).some((last) => !above(state, last).includes(step)),
            ),
          ),
        ),
        "a step that runs again after one dependency, and not after another": all(
          ({ scripted }) => scripted.changed,
          atLast(
            (step, state) => ran(step) && above(state, step).some(ran) && above(state, step).some(isKept),
          ),
        ),
        "a run that resumes a rerun which failed before it reached a dependent": (run) => {
          const changed = run.scripted.changed ? [] : (runBefore(run)?.changed ?? []);
          return (
            succeeded(run) &&
            atFirst(
              (step) => changed.includes(step.step.id) && step.status === "waiting" && hasDependent(step),
            )(run)
          );
        },
      },
    },
  ],
};
