import { describe, expect, test } from "vitest";
import { runGraph } from "../../index.js";
import { fail, held, ok, pass, step } from "./fixtures/steps.js";

const unstamped = (output) => ({ status: "ok", output });
const throughJson = (value) => JSON.parse(JSON.stringify(value));

test("targets run with their direct and indirect dependencies, and nothing else does", async () => {
  const started = [];
  const steps = [step("a", pass), step("b", pass, "a"), step("c", pass, "b"), step("x", fail)];
  const cleanup = { id: "z", dependsOn: ["c"], always: true, run: pass };
  const result = await runGraph([...steps, cleanup], {
    targets: ["c", "c"],
    onStart: (id) => started.push(id),
  });
  expect([result.ok, started.join(""), Object.keys(result.results).join("")]).toEqual([true, "abc", "abc"]);
});

describe("a resumed run", () => {
  test("reads a kept step's output, and gives the failed step all its attempts", async () => {
    const stepsWith = (first, second) => [
      step("a", first),
      { id: "b", dependsOn: ["a"], inputMap: { n: "$a.n" }, attempts: 2, run: second },
      step("c", () => "done", "b"),
    ];
    const earlier = await runGraph(stepsWith(() => ({ n: 7 }), fail));
    const onSecondAttempt = ({ n }, { attempt }) => (attempt === 2 ? n : fail());
    expect(
      await runGraph(stepsWith(fail, onSecondAttempt), { resume: throughJson(earlier.results) }),
    ).toEqual({
      ok: true,
      results: { a: ok({ n: 7 }), b: ok(7), c: ok("done") },
    });
  });

  test("runs a cleanup again after the work that runs again", async () => {
    const resume = { a: { status: "error", error: "no" }, z: unstamped(1) };
    const run = held({ a: "", z: { on: "a", always: true } }, { resume });
    await run.release("a");
    expect(run.started()).toBe("az");
  });

  test("keeps an allowed failure, on which its dependents have already acted", async () => {
    const steps = [{ id: "a", allowFailure: true, run: fail }, step("b", pass, "a")];
    const resume = throughJson((await runGraph(steps)).results);
    const run = held({ a: { allowFailure: true }, b: "a" }, { resume });
    expect(run.started()).toBe("");
    expect(throughJson(await run.result)).toEqual({ ok: true, results: resume });
  });

  test("hands on and reports every kept result, even if it is aborted at once", async () => {
    const finished = [];
    const options = { signal: AbortSignal.abort(), onFinish: (id) => finished.push(id) };
    const run = held({ x: "", a: "", b: "a" }, { ...options, resume: { a: unstamped(1), b: unstamped(2) } });
    expect(await run.result).toMatchObject({ ok: false, results: { a: ok(1), b: ok(2) } });
    expect(finished).toEqual(["a", "b", "x"]);
  });

  test("ignores steps that are gone, and takes no built-in property for a result", async () => {
    const steps = [step("constructor", () => 1), step("__proto__", fail)];
    const resume = throughJson({ gone: unstamped(0), ["__proto__"]: unstamped(2) });
    const { results } = await runGraph(steps, { resume });
    expect(Object.entries(results)).toEqual([
      ["constructor", ok(1)],
      ["__proto__", ok(2)],
    ]);
  });
});
