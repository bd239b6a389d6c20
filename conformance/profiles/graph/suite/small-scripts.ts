// The small cases of `graph` that are run in full.
import type { Terms } from "../../../core/requirement.js";
import { VALUES } from "../../../generators/awkward.js";
import { acyclicGraphs, subsets } from "../../../generators/exhaustive.js";
import { fanIn, fanOut, named, range, type Shape } from "../../../generators/shapes.js";
import type { Json, Node } from "../../../protocol/messages.js";
import { mostNodes } from "../../nodes/limits.js";
import { withoutOpenParts } from "../features/index.js";
import { WRONG_PARTS } from "../features/references.js";
import { predict } from "../prediction.js";
import { bareScript, type Script, type ScriptedStep, withSteps } from "../script.js";

/** How many values share one case, beside the step that they all meet in. */
const BATCH = 11;

function* topologicalOrders(left: Node[]): Generator<string[]> {
  if (left.length === 0) yield [];
  for (const next of left.filter(({ depends_on }) => !left.some(({ id }) => depends_on.includes(id)))) {
    for (const rest of topologicalOrders(left.filter((node) => node !== next))) yield [next.id, ...rest];
  }
}

/** Every DAG of up to `size` steps, with every set of failures and every order in which its steps can finish. */
export function* everyRun(size: number): Generator<Script> {
  const terms = { claims: new Set(["eager", "continue"]), limits: {} };
  for (const nodes of acyclicGraphs(size)) {
    const seen = new Set<string>();
    for (const failing of subsets(nodes.map(({ id }) => id))) {
      for (const order of topologicalOrders(nodes)) {
        const data = withSteps(bareScript(nodes, failing), ({ id }) => ({ turn: order.indexOf(id) }));
        // Some scripts differ only in replies that are never sent.
        const key = JSON.stringify(predict(data, terms)[0]?.moments.map(({ event }) => event));
        if (!seen.has(key)) yield data;
        seen.add(key);
      }
    }
  }
}

function instantly(shape: Shape, change: (position: number) => Partial<ScriptedStep>): Script {
  return withoutOpenParts(
    withSteps(bareScript(named(shape)), ({ turn }) => ({ pace: "instant", ...change(turn) })),
  );
}

function inBatches<T>(items: T[], most: number, { limits }: Terms): T[][] {
  const size = Math.min(most, mostNodes(limits) - 1);
  return range(Math.ceil(items.length / size)).map((batch) => items.slice(batch * size, (batch + 1) * size));
}

/** Each awkward value as the output of a step that has a dependent. */
export function everyOutput(terms: Terms): Script[] {
  return inBatches(VALUES, BATCH, terms).map((outputs) =>
    instantly(fanIn(outputs.length + 1), (at) =>
      at < outputs.length ? { reply: { output: outputs[at] as Json } } : {},
    ),
  );
}

/** The script with a reference to each dependency of each step. */
export function reading(data: Script): Script {
  return withoutOpenParts(
    withSteps(data, ({ depends_on }) =>
      depends_on.length > 0
        ? { input_map: Object.fromEntries(depends_on.map((id, at) => [`v${at}`, `$${id}`])) }
        : {},
    ),
  );
}

/** Each doubtful part of a path on each kind of value. Only `results` tells several missing paths apart. */
export function everyDoubtfulPath(terms: Terms): Script[] {
  const outputs: Json[] = [{ x: 1, 1: 2 }, [10, 11], '{"x":1}', "[10]", null, 5];
  const batches = inBatches(["x", ...WRONG_PARTS], terms.claims.has("results") ? BATCH : 1, terms);
  return outputs.flatMap((output) =>
    batches.map((parts) =>
      instantly(fanOut(parts.length + 1), (at) =>
        at === 0 ? { reply: { output } } : { input_map: { x: `$a.${parts[at - 1]}` } },
      ),
    ),
  );
}
