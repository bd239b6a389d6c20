import { stepOf } from "../../../../src/model/graph.js";
import { example, lingers } from "../example.js";
import { Outlook } from "../outlook.js";
import { atLast, atWait, type RunTest, ran } from "../run-record.js";
import type { ScriptedStep } from "../script.js";
import type { GraphFeature } from "./feature.js";

/** The harness waited for late starts while a step like this was left out, and all that it needs had run. */
const waitsFor =
  (test: (step: ScriptedStep) => unknown): RunTest =>
  (run) =>
    run.script.targets &&
    atWait((_, state) =>
      run.script.nodes.some(
        (step) =>
          !stepOf(state, step.id) &&
          test(step) &&
          step.depends_on.every((id) => stepOf(state, id)?.status === "ok"),
      ),
    )(run);

export const targets: GraphFeature = {
  needs: "targets",
  excludes: ["resume"],
  isIn: ({ targets }) => targets !== undefined,
  add: (random, data) => ({
    ...data,
    targets: random.some(data.nodes, random.pick([1, 2, 2, 3, 4])).map(({ id }) => id),
  }),
  without({ targets = [], ...data }) {
    const outlook = new Outlook(data);
    const wanted = new Set(targets.flatMap((id) => outlook.lineOf(id)));
    return [{ ...data, nodes: data.nodes.filter((step) => wanted.has(step)) }];
  },
  withoutOpen(data, outlook) {
    const known = data.targets?.filter((id) => outlook.step(id));
    if (!known || (known.length > 0 && known.length === data.targets?.length)) return undefined;
    return { ...data, targets: known.length > 0 ? known : undefined };
  },
  isSuspect: ({ run }, near) => run.targets && near.length === 0,
  requirements: [
    {
      id: "graph.targets",
      sentence:
        "With `targets`, the run is that of those steps and their dependencies, and no other step starts.",
      needs: ["targets"],
      harm: "work",
      owns: ["targets"],
      examples: [
        example("a b:a c:b d:b", { c: lingers }, { targets: ["c"] }),
        example("a b c d:a,c", { c: lingers }, { targets: ["c", "a"] }),
      ],
      situations: {
        "a target with an indirect dependency": atLast(
          (step, { run }) => run.targets?.includes(step.step.id) && ran(step) && step.level > 1,
        ),
        "two targets, of which neither needs the other": ({ script, last }) =>
          script.targets && last.steps.filter((step) => ran(step) && step.dependents.length === 0).length > 1,
        "a target with a dependent that is left out": ({ script, last }) =>
          script.nodes.some(
            ({ id, depends_on }) =>
              !stepOf(last, id) &&
              depends_on.some((on) => script.targets?.includes(on)) &&
              depends_on.every((on) => stepOf(last, on)?.status === "ok"),
          ),
        "a wait for late starts with a step left out whose dependencies have run": [
          waitsFor(({ depends_on }) => depends_on.length > 0),
          "fan-out",
        ],
        "a wait for late starts with a step left out that needs nothing": waitsFor(
          ({ depends_on }) => depends_on.length === 0,
        ),
      },
    },
  ],
};
