import { Dag, type Format } from "../order/dag.js";
import { quote } from "../order/wording.js";
import { checkOptionNames, RUN_OPTIONS, type RunOptions, STEP_OPTIONS, type StepOptions } from "./options.js";
import { findReferences, type Inputs, ownInputs, resolveInputs } from "./references.js";
import type { GraphResult, StepResult } from "./results.js";
import { Scheduler, type StepContext } from "./scheduler.js";

export interface GraphStep extends StepOptions {
  id: string;
  dependsOn?: readonly string[];
  /** The step's inputs. `$input.query`, `$step.key` and `$step` are references; `$$` is a literal dollar. */
  inputMap?: Inputs;
  /** Sync or async. What it returns is the step's output, or `SKIP`; if it throws, the step fails. */
  run(inputs: Inputs, context: StepContext): unknown;
}

const STEPS: Format = {
  part: "step",
  whole: "graph",
  id: "id",
  dependencies: "dependsOn",
  optional: ["inputMap", ...STEP_OPTIONS],
};

/**
 * Runs each step after its dependencies and beside any others. A failed step is in the result.
 *
 * @throws {RefusalError} before any step starts, for a duplicate id, an unknown dependency, a cycle, or
 * a reference to anything but the input or a direct or indirect dependency.
 */
export async function runGraph(
  steps: readonly GraphStep[],
  options: RunOptions & { input?: unknown } = {},
): Promise<GraphResult> {
  const dag = new Dag(steps, STEPS);
  const references = findReferences(dag);
  const withoutRun = steps.find(({ run }) => typeof run !== "function");
  if (withoutRun) throw new TypeError(`step ${quote(withoutRun.id)} needs a run function`);
  checkOptionNames(options, RUN_OPTIONS);
  const input: StepResult = { status: "ok", output: options.input };
  return new Scheduler<Inputs>(
    dag,
    {
      stepOptions: (step) => dag.node(step),
      ownInputs(step) {
        const own = references.get(step);
        return own && ownInputs(dag.node(step).inputMap as Inputs, own, input);
      },
      inputs(step, outcomes) {
        const own = references.get(step);
        if (!own) return {};
        return resolveInputs(dag.id(step), dag.node(step).inputMap as Inputs, own, (source) =>
          source === "input" ? input : (outcomes.get(source) as StepResult),
        );
      },
      run: (step, inputs, context) => dag.node(step).run(inputs, context),
    },
    options,
  ).run();
}
