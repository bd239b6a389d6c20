import { describe, expect, test, vi } from "vitest";
import { runGraph } from "../../index.js";
import { fail, held, ok, pass, skipped, step } from "./fixtures/steps.js";

describe("scheduling", () => {
  test("a step starts as soon as its own dependencies are done", async () => {
    const run = held({ a: "", b: "", c: "b" });
    await run.release("b");
    expect(run.started()).toBe("abc");
  });

  test("level by level, it waits for the whole level, also under a limit", async () => {
    const run = held({ a: "", b: "", c: "", d: "a", e: "c" }, { schedule: "levels", concurrency: 2 });
    await run.release("a");
    await run.fail("b");
    expect(run.started()).toBe("abc");
    await run.release("c");
    expect(run.started()).toBe("abcde");
  });

  test("a limit is kept to and used in full", async () => {
    const run = held({ a: "", b: "", c: "", d: "" }, { concurrency: 2 });
    expect(run.started()).toBe("ab");
    await run.fail("b");
    expect(run.started()).toBe("abc");
  });

  test("an uneven join of steps that return at once runs each step once", async () => {
    const calls = [];
    const note = (_, { id }) => calls.push(id);
    const { ok } = await runGraph([step("c", note, "a", "b", "a"), step("b", note, "a"), step("a", note)]);
    expect([ok, calls]).toEqual([true, ["a", "b", "c"]]);
  });

  test("no steps are a success", async () => {
    expect(await runGraph([])).toEqual({ ok: true, results: {} });
  });

  test("ids named like built-in properties have results of their own", async () => {
    const { results } = await runGraph([
      step("__proto__", () => 1),
      step("constructor", () => 2, "__proto__"),
    ]);
    expect(Object.keys(results)).toEqual(["__proto__", "constructor"]);
  });

  test("events come in the order in which things happen, and every step finishes", async () => {
    const events = [];
    await runGraph([step("a", pass), step("b", fail, "a"), step("c", pass, "b")], {
      onStart: (id) => events.push(`start ${id}`),
      onFinish: (id, { status }) => events.push(`${status} ${id}`),
    });
    expect(events).toEqual(["start a", "ok a", "start b", "error b", "skipped c"]);
  });

  test("a listener that throws rejects the run, and nothing more starts", async () => {
    const later = vi.fn();
    await expect(runGraph([step("a", pass), step("b", later, "a")], { onFinish: fail })).rejects.toThrow(
      "no",
    );
    expect(later).not.toHaveBeenCalled();
  });
});

describe("failure", () => {
  test("gives a result, not a hang or a refusal", async () => {
    expect(await runGraph([step("a", fail), step("b", pass, "a")])).toEqual({
      ok: false,
      results: { a: { status: "error", error: new Error("no") }, b: skipped("a") },
    });
  });

  test("is not forgotten when an unrelated step finishes last", async () => {
    const run = held({ a: "", b: "" });
    await run.fail("a");
    await run.release("b");
    expect(await run.result).toMatchObject({ ok: false, results: { b: { status: "ok", output: "b" } } });
  });

  test("is not read into an output", async () => {
    expect((await runGraph([step("a", () => ({ error: "x" })), step("b", () => "error: x")])).ok).toBe(true);
  });

  test("is named by each step that it skips, with every other cause", async () => {
    const run = held({ a: "", b: "", c: "b", d: "ca", e: "d" });
    await run.fail("b");
    await run.fail("a");
    expect((await run.result).results).toMatchObject({ c: skipped("b"), e: skipped("a", "b") });
  });

  test("with stop starts nothing more, and waits for the steps in flight", async () => {
    const run = held({ a: "", b: "", c: "b", x: "", y: "x" }, { onFailure: "stop" });
    await run.fail("a");
    await run.fail("x");
    await run.release("b");
    expect(run.started()).toBe("abx");
    expect((await run.result).results).toMatchObject({
      b: { status: "ok" },
      c: skipped("a"),
      y: skipped("x"),
    });
  });

  test("of 20,000 steps along a chain is named in full without a list for every link", async () => {
    const steps = [step("fine", pass), step("c0", pass)];
    for (let i = 1; i <= 20_000; i++) {
      steps.push(
        step(`f${i}`, () => Promise.reject()),
        step(`c${i}`, pass, `c${i - 1}`, `f${i}`, "fine"),
      );
    }
    const { results } = await runGraph(steps);
    expect(results.c20000.causes.join()).toBe(Array.from({ length: 20_000 }, (_, i) => `f${i + 1}`).join());
    expect(JSON.parse(JSON.stringify(results.c40)).causes).toHaveLength(40);
  });

  test("at the top of a ladder of 2^40 paths reaches the bottom", async () => {
    const steps = [step("j0", fail)];
    for (let i = 0; i < 40; i++) {
      steps.push(
        step(`l${i}`, pass, `j${i}`),
        step(`r${i}`, pass, `j${i}`),
        step(`j${i + 1}`, pass, `l${i}`, `r${i}`),
      );
    }
    expect((await runGraph(steps)).results.j40).toEqual(skipped("j0"));
  });
});

describe("an abort", () => {
  test("ends the run at once and keeps what had finished", async () => {
    const controller = new AbortController();
    const run = held({ a: "", b: "", c: "b", d: "", e: "" }, { signal: controller.signal, concurrency: 2 });
    await run.release("a");
    controller.abort("enough");
    await run.release("b");
    expect(run.started()).toBe("abd");
    expect(await run.result).toEqual({
      ok: false,
      results: {
        a: ok("a"),
        b: { status: "error", error: "enough" },
        c: skipped("b"),
        d: { status: "error", error: "enough" },
        e: skipped(),
      },
    });
  });

  const busy = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 15);
  const hundred = Array.from({ length: 100 }, (_, n) => n);

  test.each([
    ["in a chain", hundred.map((n) => (n === 0 ? step("0", busy) : step(`${n}`, busy, `${n - 1}`)))],
    ["side by side", hundred.map((n) => step(`${n}`, busy))],
    ["that are tried again", [{ id: "a", attempts: 100, run: () => fail(busy()) }]],
  ])("by a timer stops synchronous steps %s", async (_, steps) => {
    const onStart = vi.fn();
    const { ok } = await runGraph(steps, { signal: AbortSignal.timeout(15), onStart });
    expect(ok).toBe(false);
    expect(onStart.mock.calls.length).toBeLessThan(5);
  });

  test("beforehand starts nothing", async () => {
    const { results } = await runGraph([step("a", fail)], { signal: AbortSignal.abort() });
    expect(results).toEqual({ a: skipped() });
  });

  test("reaches a running step through its context", async () => {
    const { signal } = new AbortController();
    const { results } = await runGraph([step("a", (_, context) => context.signal)], { signal });
    expect(results.a.output).toBe(signal);
  });
});

test.each([
  [[step("b", pass, "c"), step("c", pass, "b")], {}, "the graph has a cycle"],
  [[step("a", pass)], {}, 'step "a" is in the graph more than once'],
  [[step("b", pass, "ghost")], {}, 'depends on "ghost"'],
  [[{ id: "b" }], {}, 'step "b" needs a run function'],
  [[{ id: "b", run: pass, depends_on: ["a"] }], {}, 'did you mean "dependsOn"?'],
  [[{ id: "b", run: pass, inputMap: "$a" }], {}, 'inputMap of step "b" must be an object'],
  [[{ id: "b", run: pass, input_map: {} }], {}, 'did you mean "inputMap"?'],
  [[], { concurrency: 0 }, "concurrency must be a whole number of 1 or more, not 0"],
  [[], { concurency: 1 }, 'unknown option "concurency"; did you mean "concurrency"?'],
  [[], { schedule: "level" }, 'schedule must be "eager" or "levels"'],
  [[], { onFailure: "halt" }, 'onFailure must be "continue" or "stop"'],
  [[], { signal: new AbortController() }, "signal must be an AbortSignal"],
  [[], { onFinish: "log" }, "onFinish must be a function, not 'log'"],
  [[], { targets: [] }, "targets must be an array of one or more ids, not []"],
  [[], { targets: "a" }, "targets must be an array"],
  [[step("build", pass)], { targets: ["biuld"] }, 'unknown target "biuld"; did you mean "build"?'],
  [[], { changed: "a" }, "changed must be an array of ids"],
  [[step("build", pass)], { changed: ["biuld"] }, 'unknown changed step "biuld"; did you mean "build"?'],
  [[{ id: "b", run: pass, join: "any" }], {}, 'join of "b" must be true or false'],
  [[], { resume: { a: { status: "ok", stamp: 1 } } }, "is not a step's result"],
  [[], { resume: "{}" }, "resume must be the `results` of an earlier run"],
  [[], { resume: { ok: false, results: {} } }, 'its entry "ok" is not a step\'s result'],
  [[{ id: "b", run: pass, attempts: 0 }], {}, 'attempts of "b" must be a whole number of 1 or more, not 0'],
  [[{ id: "b", run: pass, attempts: "2" }], {}, "not '2'"],
  [[{ id: "b", run: pass, attempts: Infinity }], {}, "not Infinity"],
  [[{ id: "b", run: pass, allowFailure: "no" }], {}, 'allowFailure of "b" must be true or false'],
  [[{ id: "b", run: pass, always: 1 }], {}, 'always of "b" must be true or false'],
  [[{ id: "b", run: pass, always: true }], { onFailure: "stop" }, "remove one of them"],
])("bad input %# is rejected before any step starts", async (steps, options, message) => {
  const first = vi.fn();
  await expect(runGraph([step("a", first), ...steps], options)).rejects.toThrow(message);
  expect(first).not.toHaveBeenCalled();
});
