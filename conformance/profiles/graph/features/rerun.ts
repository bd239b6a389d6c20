import { type GraphState, type StepState, stepOf } from "../../../../src/model/graph.js";
import { example } from "../example.js";
import { referencesOf } from "../input-maps.js";
import {
  above,
  all,
  atFirst,
  atLast,
  atStart,
  below,
  hasDependent,
  type RunTest,
  ran,
  runBefore,
  succeeded,
} from "../run-record.js";
import { FAILED, runsOf } from "../script.js";
import { changeSome, errors, type GraphFeature, leavesOf, preferably } from "./feature.js";
import { NOT_RESUMED, someMoment, withoutField } from "./series.js";

const isKept = ({ kept, starts }: StepState): unknown => kept && starts === 0;

const aChanged =
  (test: (step: StepState, state: GraphState) => unknown): RunTest =>
  (run) =>
    atLast((step, state) => run.scripted.changed?.includes(step.step.id) && test(step, state))(run);

export const rerun: GraphFeature = {
  needs: "rerun",
  excludes: NOT_RESUMED,
  isIn: (data) => runsOf(data).some(({ changed }) => changed),
  add(random, data, { claims }) {
    // A change to a step that nothing depends on has nowhere to spread.
    const leaves = new Set(random.chance(0.7) ? leavesOf(data) : []);
    const among = preferably(data, (step) => !leaves.has(step));
    const some = (...counts: number[]): string[] =>
      random.some(among, random.pick(counts)).map(({ id }) => id);
    const changed = some(1, 1, 2, 3);
    const before = data.runs?.slice(0, random.int(1, 2)) ?? [{}];
    const end = random.pick(["success", "success", "failure", claims.has("cancel") ? "cancel" : "failure"]);
    if (end === "success") {
      const runs = [{ changed }, ...(random.chance(0.6) ? [{ changed: some(0, 0, 1) }] : [])];
      return { ...data, runs: [...before, ...random.shuffle(runs)] };
    }
    // The rerun stops early, and the run that resumes it is seldom told of a change.
    const next = random.chance(0.8) ? {} : { changed: some(1) };
    if (end === "cancel") {
      const cancel = random.pick([0, someMoment(random, data)]);
      return { ...data, runs: [...before, { changed, cancel }, next] };
    }
    const failing = changeSome(
      random,
      data,
      0.5,
      ({ attempts = 1, before = [], reply, turn }) => ({
        before: [...before, { reply, turn }, ...errors(random, attempts, data)],
      }),
      data.nodes.filter(({ id, depends_on }) => [id, ...depends_on].some((each) => changed.includes(each))),
    );
    return { ...failing, runs: [...before, { changed }, next] };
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
            d: { input_map: { x: "$c" } },
          },
          { runs: [{}, { changed: ["c", "a"] }, {}, { changed: [] }, { changed: ["b"] }] },
        ),
        example("a b c:a,b", {}, { concurrency: 1, runs: [{}, { changed: ["a", "b"], cancel: 0 }, {}] }),
      ],
      situations: {
        "a rerun with nothing changed": ({ scripted, first }) =>
          scripted.changed && first.steps.every(({ kept }) => kept),
        "a rerun with several steps changed": ({ scripted }) => (scripted.changed?.length ?? 0) > 1,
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
        "a reference to an output that a change has replaced": [
          all(
            ({ scripted }) => scripted.changed,
            atStart(({ step }, state) =>
              referencesOf(step).some(({ source }) => stepOf(state, source)?.starts),
            ),
          ),
          "refs",
        ],
        "a run that resumes a rerun which was cancelled before it reached a changed step": [
          (run) => {
            const { changed = [], cancel } = runBefore(run) ?? {};
            return (
              cancel === 0 &&
              changed.length > (run.script.concurrency ?? Infinity) &&
              !run.scripted.changed &&
              succeeded(run)
            );
          },
          "cancel",
          "limit",
        ],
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
