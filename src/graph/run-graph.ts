import { stableOrder } from "../order/stable-order.js";
import { type Format, linkVertices } from "../order/vertices.js";
import { quote } from "../order/wording.js";
import { findReferences, type Inputs, resolveInputs } from "./references.js";
import { type GraphResult, type RunOptions, type StepContext, schedule } from "./schedule.js";

export interface GraphStep {
  id: string;
  dependsOn?: readonly string[];
  /** The step's inputs. `$input.query`, `$step.key` and `$step` are references; `$$` is a literal dollar. */
  inputMap?: Inputs;
  /** Sync or async. What it returns is the step's output; if it throws, the step fails. */
  run(inputs: Inputs, context: StepContext): unknown;
}

const STEPS: Format = { part: "step", whole: "graph", id: "id", dependencies: "dependsOn" };

/**
 * Runs every step once, after its dependencies and beside any others. A failed step is in the result.
 *
 * @throws {RefusalError} before any step starts, for a duplicate id, an unknown dependency, a cycle, or
 * a reference to anything but the input or a direct or indirect dependency.
 */
export async function runGraph(
  steps: readonly GraphStep[],
  options: RunOptions & { input?: unknown } = {},
): Promise<GraphResult> {
  const vertices = linkVertices(steps, STEPS);
  const order = stableOrder(vertices, STEPS);
  const references = findReferences(vertices, order);
  const idle = steps.find(({ run }) => typeof run !== "function");
  if (idle) throw new TypeError(`step ${quote(idle.id)} needs a run function`);
  const { input } = options;
  return schedule<GraphStep, Inputs>(
    order,
    {
      inputs(step, outcomes) {
        const own = references.get(step);
        if (!own) return {};
        return resolveInputs(step.node.inputMap as Inputs, own, (source) =>
          source === "input" ? input : outcomes.output(source),
        );
      },
      run: ({ node }, inputs, context) => node.run(inputs, context),
    },
    options,
  );
}
