import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ancestorsIn, sort } from "../../../src/model/order.js";
import { executePlan } from "../../../src/model/plan.js";
import { reference } from "../../adapters/reference.js";
import { cyclicGraph } from "../nodes/arbitraries.js";
import { plan } from "./arbitraries.js";
import { passingOn } from "./listed.js";
import { barePlan } from "./plan-case.js";

const holds = (...property) => fc.assert(fc.asyncProperty(...property), { seed: 1 });

describe.each([
  ["the model", executePlan],
  ["the engine", reference().plan.execute],
])("%s", (_, execute) => {
  async function run(steps) {
    const calls = [];
    const answer = await execute(steps, async (tool, args) => {
      const { id, output } = steps.find((step) => step.tool === tool);
      calls.push({ id, args });
      return output;
    });
    return { ...answer, calls };
  }

  it("calls, once each and in the stable order, the steps that it does not skip", () =>
    holds(plan(), async (steps) => {
      const { order, results, calls } = await run(steps);
      expect(order).toEqual(sort(steps).order);
      expect(calls.map(({ id }) => id)).toEqual(order.filter((id) => results[id].status !== "skipped"));
    }));

  it("skips exactly the steps below a failure, and reports the others' outputs as they were given", () =>
    holds(plan({ minFailures: 1 }), async (steps) => {
      const { results } = await run(steps);
      const failing = steps.filter(({ output }) => output.startsWith("error:")).map(({ id }) => id);
      const ancestors = ancestorsIn(steps);
      for (const { id, output } of steps) {
        expect(results[id]).toEqual(
          ancestors(id).some((ancestor) => failing.includes(ancestor))
            ? { status: "skipped", output: null }
            : { status: failing.includes(id) ? "error" : "ok", output },
        );
      }
    }));

  it("replaces each reference with the output of the step that it names", () =>
    holds(plan(), async (steps) => {
      const stepOf = (id) => steps.find((step) => step.id === id);
      for (const { id, args } of (await run(steps)).calls) {
        const due = Object.entries(stepOf(id).arguments).map(([name, to]) => [
          name,
          stepOf(to.slice(1)).output,
        ]);
        expect(args).toEqual(Object.fromEntries(due));
      }
    }));

  it("hands on any JSON value that an output spells", () =>
    holds(fc.json(), async (output) => {
      // The spec leaves open what parsers read differently.
      fc.pre(!/\d{16}/.test(output));
      const { calls } = await run(passingOn(output).nodes);
      expect(calls[1].args).toEqual({ x1: JSON.parse(output) });
    }));

  it("refuses a cycle before any call", () =>
    holds(cyclicGraph(), async (nodes) => {
      expect(await run(barePlan(nodes).nodes)).toMatchObject({ refused: true, reason: "cycle", calls: [] });
    }));
});
