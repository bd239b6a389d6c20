import { hasFailed } from "../../../../src/model/graph.js";
import {
  above,
  all,
  atFirst,
  atLast,
  below,
  type RunTest,
  ran,
  succeeded,
  waitsAfterResult,
} from "../run-record.js";
import { runsOf, type ScriptedRun, withSteps } from "../script.js";
import { errors, type GraphFeature } from "./feature.js";
import { NOT_RESUMED, withoutField } from "./series.js";

const hasChange: RunTest = ({ scripted }) => scripted.changed?.length;
const isChanged = ({ changed }: ScriptedRun, id: string): unknown => changed?.includes(id);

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
      situations: {
        "a rerun with nothing changed": ({ scripted, first }) =>
          scripted.changed && first.steps.every(({ kept }) => kept),
        "a changed step with a kept dependency and an indirect dependent": (run) =>
          all(succeeded, waitsAfterResult)(run) &&
          atLast(
            (step, state) =>
              isChanged(run.scripted, step.step.id) &&
              above(state, step).some(({ starts }) => starts === 0) &&
              below(state, step).some((next) =>
                below(state, next).some(
                  ({ dependencies }) =>
                    !dependencies.some((on) => isChanged(run.scripted, state.steps[on]?.step.id ?? "")),
                ),
              ),
          )(run),
        "a step that runs again after one dependency, and not after another": all(
          hasChange,
          atLast(
            (step, state) =>
              ran(step) &&
              above(state, step).some(ran) &&
              above(state, step).some(({ starts }) => starts === 0),
          ),
        ),
        "a run that resumes a rerun which failed before it reached a dependent": (run) => {
          const runs = runsOf(run.script);
          const followsChange =
            !run.scripted.changed && runs[runs.indexOf(run.scripted) - 1]?.changed?.length;
          const lost = atFirst(
            (step, state) =>
              step.status === "waiting" &&
              above(state, step).some(
                ({ step, status }) => status === "waiting" && runs.some((each) => isChanged(each, step.id)),
              ),
          );
          return followsChange && !hasFailed(run.last) && runs.indexOf(run.scripted) === 2 && lost(run);
        },
      },
    },
  ],
};
