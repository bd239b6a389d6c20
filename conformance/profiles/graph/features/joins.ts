import { hasEnded, type StepState } from "../../../../src/model/graph.js";
import { example, fails, gives, lingers, skipping } from "../example.js";
import { referencesOf } from "../input-maps.js";
import { above, atLast, atWait, below, cutOff, type RunTest, ran, skipped } from "../run-record.js";
import { withSteps } from "../script.js";
import { anyStep, changeAny, changeSome, type GraphFeature, preferably } from "./feature.js";

const JOIN = { join: true };
const passedOver = (step: StepState): unknown => step.passedOver;

const aJoin = (
  test: (join: StepState, dependencies: StepState[], dependents: StepState[]) => unknown,
): RunTest => atLast((step, state) => step.step.join && test(step, above(state, step), below(state, step)));

export const joins: GraphFeature = {
  needs: "joins",
  excludes: ["resume"],
  isIn: anyStep(({ join }) => join !== undefined),
  add(random, given) {
    const meeting = preferably(given, ({ depends_on }) => depends_on.length > Number(random.chance(0.9)));
    const data = changeSome(random, given, 0.5, () => ({ join: true }), meeting);
    const branches = new Set(data.nodes.flatMap(({ join, depends_on }) => (join ? depends_on : [])));
    const branching = preferably(data, ({ id, reply }) => branches.has(id) && "output" in reply);
    return random.chance(0.7) ? changeSome(random, data, 0.15, () => skipping, branching) : data;
  },
  without: (data) => [withSteps(data, () => ({ join: undefined }))],
  withoutOpen: (data, outlook) =>
    changeAny(data, (step) => {
      const { join, always, allow_failure, depends_on } = step;
      if (!join) return undefined;
      const isBelowBoth = (id: string): boolean =>
        outlook.mayBePassedOver(id) && outlook.lineOf(id).some((step) => outlook.mayFail(step));
      // A join may wait for indirect dependencies, so no moment is fixed at which its missing path frees a dependent.
      const freesUnseen = allow_failure && outlook.mayMiss(step);
      const isOpen = always || depends_on.length === 0 || depends_on.some(isBelowBoth);
      return (isOpen || freesUnseen) && { join: undefined };
    }),
  mark: ({ join }) => join && "join",
  isSuspect: (_, near) => near.some(({ step }) => step.join),
  requirements: [
    {
      id: "graph.joins",
      sentence:
        "A join runs once each dependency has given an output or been passed over, if at least one gave an output.",
      needs: ["joins"],
      harm: "work",
      owns: ["joins"],
      examples: [
        example("a b c:a,b d:c", { a: skipping, b: lingers, c: JOIN }),
        example("a b c:a,b d:c", { a: skipping, c: JOIN, d: { always: true } }),
        example("a b c:b d:a,c", { b: skipping, d: JOIN }),
        example("a b c:a,b", { a: gives(null), b: skipping, c: { ...JOIN, input_map: { x: "$a" } } }),
        example("a b:a c d:b,c", { b: JOIN, c: skipping }),
        example("a b c d:a,b,c", { b: skipping, c: skipping, d: JOIN }),
        example("a b c:b d:a,c", { c: skipping, d: JOIN }, { concurrency: 1 }),
        example("a b c:a,b", { c: JOIN }),
        example("a b c:a,b d:c", { a: skipping, b: skipping, c: JOIN }),
        example("a b:a c d:b,c", { a: skipping, b: JOIN, d: JOIN }),
        example("a b c:a,b", { b: fails, c: JOIN }),
        example("a b c:b d:a,c", { b: fails, d: JOIN }),
        example("a b c:a,b", { a: { ...fails, allow_failure: true }, b: skipping, c: JOIN }),
      ],
      situations: {
        "a join after a skip and an output, with a dependent that runs": aJoin(
          (join, on, after) => ran(join) && on.some(skipped) && after.some(ran),
        ),
        "a join after a branch that was passed over whole": aJoin(
          (join, on) => ran(join) && on.some((each) => each.passedOver && each.starts === 0),
        ),
        "a join whose only output could pass for missing": aJoin(
          (join, on) => ran(join) && on.some(ran) && on.some(skipped) && on.every(({ output }) => !output),
        ),
        "a join with a reference, after a skip": [
          aJoin((join, on) => ran(join) && on.some(skipped) && referencesOf(join.step).length > 0),
          "refs",
        ],
        "a join that runs, with a dependent that another branch takes with it": aJoin(
          (join, _, after) => ran(join) && after.some((step) => step.passedOver && step.starts === 0),
        ),
        "a join after several skips": aJoin((join, on) => ran(join) && on.filter(skipped).length > 1),
        "a join after a join that was passed over": aJoin(
          (join, on) => ran(join) && on.some((each) => each.passedOver && each.step.join),
        ),
        "a join after a skip, under a concurrency": [
          (run) => run.script.concurrency && aJoin((join, on) => ran(join) && on.some(skipped))(run),
          "limit",
        ],
        "a join after several outputs": aJoin((join, on) => ran(join) && on.filter(ran).length > 1),
        "a join that is passed over, with a dependent": aJoin(
          (join, on, after) => join.passedOver && on.length > 1 && after.some(passedOver),
        ),
        "a join below a failure": aJoin((join, on) => cutOff(join) && on.length > 1),
        "a join below both a failure and an output": [
          aJoin((join, on) => cutOff(join) && on.some(ran)),
          "continue",
        ],
        "a join after an allowed failure, and no other output": [
          aJoin((join, on) => ran(join) && on.some(skipped) && !on.some(({ status }) => status === "ok")),
          "allow-failure",
        ],
        "an always step below a join that runs after a skip": [
          aJoin((join, on, after) => ran(join) && on.some(skipped) && after.some(({ step }) => step.always)),
          "always",
        ],
        "a wait for late starts while a join has one dependency left": [
          atWait((held, state) =>
            below(state, held).some(
              (join) => join.step.join && !hasEnded(join) && above(state, join).some(hasEnded),
            ),
          ),
          "parallel",
          "any number of workers",
        ],
      },
    },
  ],
};
