import { setImmediate as quiet } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { begin, resume } from "../../../src/model/graph.js";
import { resultOf, runToResult } from "../../../src/model/graph-executor.js";
import { ancestorsIn } from "../../../src/model/order.js";
import { reference } from "../../adapters/reference.js";
import { schedule } from "./suite/arbitraries.js";

// With the clock stopped, a busy machine cannot make the engine put off a start until the event loop's next turn.
vi.useFakeTimers({ toFake: ["performance"] });

const holds = (...property) => fc.assert(fc.asyncProperty(...property), { seed: 1 });
const using = (...capabilities) => schedule({ capabilities, minNodes: 1, maxNodes: 7 });
const anyRun = using("limit", "refs", "attempts", "allow-failure", "always", "skips");

function model() {
  let [ended, controller] = [];
  return {
    async run(run, runStep) {
      controller = new AbortController();
      const reply = async (id, inputs) => {
        const given = await runStep(id, inputs);
        return given.skipped ? { skipped: true } : given;
      };
      ended = await runToResult(
        run.resumes ? resume(ended) : begin(run, ["eager", "continue"]),
        reply,
        controller.signal,
      );
      return resultOf(ended);
    },
    cancel: () => controller.abort(),
  };
}

const withSteps = (run, change) => ({
  ...run,
  steps: run.steps.map((step) => ({ ...step, ...change(step) })),
});
const lastReply = ({ replies, attempts = 1 }) =>
  replies.find(({ reply }, at) => !reply.error || at + 1 === attempts) ?? replies.at(-1);
const outcome = ({ ok, results }) => ({ ok, results });

describe.each([
  ["the model", model],
  ["the engine", () => reference().graph],
])("%s", (_, create) => {
  /** Sends the replies in turn. `onQuiet` sees each moment at which the runner waits for one. */
  async function play(run, { runner = create(), onQuiet = () => {} } = {}) {
    const seen = { starts: [], held: [], answered: new Map() };
    let result = null;
    const runStep = (id, inputs) => {
      const { replies } = run.steps.find((step) => step.id === id);
      const scripted = replies[seen.starts.filter((start) => start.id === id).length] ?? replies.at(-1);
      seen.starts.push({ id, inputs: structuredClone(inputs), answered: new Map(seen.answered) });
      return new Promise((send) => seen.held.push({ id, send, ...scripted }));
    };
    runner.run({ run: 1, ...run }, runStep).then((given) => {
      result = given;
    });
    for (await quiet(); !result; await quiet()) {
      onQuiet(seen, runner);
      const { id, send, reply } = seen.held.sort((a, b) => b.turn - a.turn).pop();
      seen.answered.set(id, reply);
      send(reply);
    }
    return { ...result, ...seen, started: seen.starts.map(({ id }) => id) };
  }

  it("starts each step at most once, after its dependencies' outputs, and ends after the last reply", () =>
    holds(using("limit"), async (run) => {
      const { starts, started, held } = await play(run);
      expect([started, held]).toEqual([[...new Set(started)], []]);
      for (const { id, answered } of starts)
        for (const on of run.steps.find((step) => step.id === id).depends_on)
          expect(answered.get(on)).toHaveProperty("output");
    }));

  it("keeps as many steps in flight as are ready, up to the limit", () =>
    holds(using("limit"), async (run) => {
      const onQuiet = ({ held, answered }) => {
        const ready = run.steps.filter(
          ({ id, depends_on }) =>
            !answered.has(id) && depends_on.every((on) => "output" in (answered.get(on) ?? {})),
        );
        expect(held.length).toBe(Math.min(ready.length, run.concurrency ?? Infinity));
      };
      await play(run, { onQuiet });
    }));

  it("skips exactly what is below a skip or a failure that is not allowed, unless it always runs", () =>
    holds(using("allow-failure", "skips", "always"), async (run) => {
      const { ok, results, started } = await play(run);
      const fails = (step) => lastReply(step).reply.error && !step.allow_failure;
      const blocking = run.steps
        .filter((step) => fails(step) || lastReply(step).reply.skipped)
        .map(({ id }) => id);
      const ancestors = ancestorsIn(run.steps);
      const lost = run.steps.filter(
        ({ id, always }) => !always && ancestors(id).some((on) => blocking.includes(on)),
      );
      expect(run.steps.filter(({ id }) => !started.includes(id))).toEqual(lost);
      for (const { id } of lost) expect(results[id].status).toBe("skipped");
      expect(ok).toBe(!run.steps.some((step) => fails(step) && !lost.includes(step)));
    }));

  it("gives the same result under any order of replies and any limit", () =>
    holds(anyRun, async (run) => {
      const reversed = withSteps(run, ({ replies }) => ({
        replies: replies.map(({ reply, turn }) => ({ reply, turn: -turn })),
      }));
      expect(outcome(await play({ ...reversed, concurrency: undefined }))).toEqual(outcome(await play(run)));
    }));

  it("counts only a step's last reply, and gives each attempt the same inputs", () =>
    holds(anyRun, async (run) => {
      const once = await play(withSteps(run, (step) => ({ attempts: 1, replies: [lastReply(step)] })));
      const retried = await play(run);
      expect(outcome(retried)).toEqual(outcome(once));
      for (const { id, inputs } of retried.starts)
        expect(inputs).toEqual(once.starts.find((start) => start.id === id).inputs);
    }));

  it("runs targets as it runs the graph of those steps and their dependencies", () =>
    holds(anyRun, async (run) => {
      const target = run.steps[0].id;
      const needed = [target, ...ancestorsIn(run.steps)(target)];
      const cut = await play({ ...run, steps: run.steps.filter(({ id }) => needed.includes(id)) });
      const targeted = await play({ ...run, targets: [target] });
      expect(targeted).toMatchObject(outcome(cut));
      expect(targeted.started.toSorted()).toEqual(cut.started.toSorted());
    }));

  it("hands on any output through a reference, and fails a missing path without a start", () =>
    holds(fc.json(), async (text) => {
      const value = JSON.parse(text);
      const replies = [{ reply: { output: [value] }, turn: 0 }];
      const reading = (id, x) => ({ id, depends_on: ["a"], input_map: { x }, replies });
      const steps = [{ id: "a", depends_on: [], replies }, reading("b", "$a.0"), reading("c", "$a.1")];
      const { starts, results } = await play({ steps, input: {} });
      expect(starts.map(({ inputs }) => inputs)).toEqual([{}, { x: value }]);
      expect(results.c.status).toBe("error");
    }));

  it("starts nothing after a cancel, and is not ok if that leaves a step out", () =>
    holds(schedule({ capabilities: ["limit"], failures: false }), fc.nat(3), async (run, replies) => {
      let before = null;
      const onQuiet = ({ starts, answered }, runner) => {
        if (answered.size !== replies) return;
        before = starts.length;
        runner.cancel(1);
      };
      const { ok, started } = await play(run, { onQuiet });
      expect(started).toHaveLength(before ?? run.steps.length);
      if (started.length < run.steps.length) expect(ok).toBe(false);
    }));

  it("resumes with just the steps that gave no output, and ends as if nothing had failed", () =>
    holds(using("limit", "refs"), async (run) => {
      const mended = withSteps(run, ({ replies: [{ reply, turn }] }) => ({
        replies: [{ reply: reply.error ? { output: "mended" } : reply, turn }],
      }));
      const runner = create();
      const first = await play(run, { runner });
      fc.pre(!first.ok);
      const [second, whole] = [await play({ ...mended, run: 2, resumes: 1 }, { runner }), await play(mended)];
      expect(outcome(second)).toEqual(outcome(whole));
      expect(second.started.toSorted()).toEqual(
        whole.started.filter((id) => first.results[id].status !== "ok").sort(),
      );
    }));
});
