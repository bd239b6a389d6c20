import { stepOf } from "../../../../src/model/graph.js";
import { example } from "../example.js";
import { Outlook } from "../outlook.js";
import { all, atLast, type RunTest, ran, waitsAfterResult } from "../run-record.js";
import type { ScriptedStep } from "../script.js";
import type { GraphFeature } from "./feature.js";

/** A step like this was left out of a run. */
const leavesOut =
  (test: (step: ScriptedStep, isInRun: (id: string) => boolean) => unknown): RunTest =>
  ({ script, last }) => {
    const isInRun = (id: string): boolean => stepOf(last, id)?.status === "ok";
    return script.targets && script.nodes.some((step) => !stepOf(last, step.id) && test(step, isInRun));
  };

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
        example("a b:a c:b d:c", {}, { targets: ["c"] }),
        example("a b c d:a,c", {}, { targets: ["c", "a"] }),
      ],
      situations: {
        "a target with an indirect dependency": atLast(
          (step, { run }) => run.targets?.includes(step.step.id) && ran(step) && step.level > 1,
        ),
        "two targets, of which neither needs the other": ({ script, last }) =>
          script.targets && last.steps.filter((step) => ran(step) && step.dependents.length === 0).length > 1,
        "a step that is left out, though all that it needs has run": all(
          waitsAfterResult,
          leavesOut(({ depends_on }, isInRun) => depends_on.length > 0 && depends_on.every(isInRun)),
        ),
        "a step that is left out, and needs nothing": leavesOut(({ depends_on }) => depends_on.length === 0),
      },
    },
  ],
};
