import { EventEmitter } from "node:events";
import { describe, expect, test } from "vitest";
import { runGraph, runTasks } from "../../index.js";
import { fail, pass, step } from "./fixtures/steps.js";

/** Runs that save each result over the last one of that step. Each tells which steps it started. */
function series(saved = {}) {
  async function run(steps, { killedAt, ...options } = {}) {
    let started = "";
    await runGraph(steps, {
      ...options,
      resume: { ...saved },
      onStart(id) {
        started += id;
        if (id === killedAt) throw "killed";
      },
      onFinish(id, result) {
        saved[id] = JSON.parse(JSON.stringify(result));
      },
    }).catch((error) => expect(error).toBe("killed"));
    return started;
  }
  return { saved, run };
}

const chain = [step("x", pass), step("a", pass), step("b", pass, "a"), step("c", pass, "b")];
const reading = (text) => [{ id: "a", inputMap: { value: text }, run: pass }, ...chain.slice(2), chain[0]];

test("after a success, nothing starts", async () => {
  const { run } = series();
  expect([await run(chain), await run(chain), await run(chain.toReversed())]).toEqual(["xabc", "", ""]);
});

test("a report on a failure is not kept once the step has succeeded", async () => {
  const { run } = series();
  const report = { ...step("r", pass, "b"), always: true };
  await run([step("b", fail), report]);
  await run([step("b", pass), report], { killedAt: "r" });
  expect(await run([step("b", pass), report])).toBe("r");
});

test("a step that is run again as a target makes its dependents run again later", async () => {
  const { run, saved } = series();
  await run(chain);
  delete saved.a;
  expect([await run(chain, { targets: ["a"] }), await run(chain)]).toEqual(["a", "bc"]);
});

test("a new dependency, a new inputMap or a withdrawn allowance makes a step run again", async () => {
  const { run } = series();
  await run(chain);
  expect(await run(chain.with(3, step("c", pass, "b", "x")))).toBe("c");
  expect(await run(chain.with(3, step("c", pass, "x", "b", "x")))).toBe("");
  expect(await run(reading("text"))).toBe("abc");
  await run([{ id: "f", allowFailure: true, run: fail }]);
  expect(await run([step("f", pass)])).toBe("f");
});

test("an output that is given by hand makes its dependents run again", async () => {
  const { run, saved } = series();
  await run(chain);
  saved.a = { status: "ok", output: 1 };
  expect(await run(chain)).toBe("bc");
});

describe("changed steps", () => {
  test("run again with their dependents, once", async () => {
    const { run } = series();
    await run(chain);
    expect([await run(chain, { changed: ["b"] }), await run(chain)]).toEqual(["bc", ""]);
  });

  test("leave no dependent with a result of the old output, if the rerun fails at them", async () => {
    const { run } = series();
    await run(chain);
    expect([await run(chain.with(1, step("a", fail)), { changed: ["a"] }), await run(chain)]).toEqual([
      "a",
      "abc",
    ]);
  });

  test.each([
    ["fails", { onFailure: "stop", concurrency: 1 }, fail, "xabc"],
    ["is killed", { killedAt: "x" }, pass, "xabc"],
    ["is aborted", { signal: AbortSignal.abort() }, pass, "xabc"],
    ["has other targets", { targets: ["x"] }, pass, "abc"],
  ])("lose their outputs even if the run %s before it reaches them", async (_, options, first, rest) => {
    const { run } = series();
    await run(chain);
    await run(chain.with(0, step("x", first)), { ...options, changed: ["x", "a"] });
    expect(await run(chain)).toBe(rest);
  });
});

describe("the input", () => {
  class Query {
    constructor(text) {
      this.text = text;
    }
  }
  const cyclic = (n) => {
    const value = { n };
    return Object.assign(value, { value });
  };
  const deep = (n) => Array.from({ length: 20_000 }).reduce((inner) => [inner], n);

  test("counts only for the steps that read the part that changed, and is not saved", async () => {
    const { run, saved } = series();
    const steps = reading("$input.key");
    await run(steps, { input: { key: { p: "secret", q: 1 }, other: 1 } });
    expect(JSON.stringify(saved)).not.toContain("secret");
    expect(await run(steps, { input: { key: { q: 1, p: "secret" }, other: 2 } })).toBe("");
    expect(await run(steps, { input: { key: { p: "new", q: 1 } } })).toBe("abc");
    await run(steps, { input: {} });
    expect(saved.a.status).toBe("error");
  });

  test.each([
    ["a type", (n) => (n === 1 ? 1 : "1")],
    ["a bigint", BigInt],
    ["a date", (n) => new Date(n)],
    ["a map", (n) => new Map([["k", n]])],
    ["a set", (n) => new Set([n])],
    ["bytes", (n) => Buffer.of(n)],
    ["a buffer", (n) => Uint8Array.of(n).buffer],
    ["a URL", (n) => new URL(`file:///${n}`)],
    ["a pattern", (n) => new RegExp(n)],
    ["an instance", (n) => new Query(n)],
    ["a cycle", cyclic],
    ["a deep value", deep],
  ])("is compared by its contents: %s", async (_, make) => {
    const { run } = series();
    const started = [];
    for (const n of [1, 1, 2]) started.push(await run(reading("$input"), { input: make(n) }));
    expect(started).toEqual(["axbc", "", "abc"]);
  });

  test("may hold a connection, whose state does not count", async () => {
    const { run } = series();
    await run(reading("$input"), { input: Object.assign(new EventEmitter(), { queries: 1 }) });
    expect(await run(reading("$input"), { input: new EventEmitter() })).toBe("");
  });
});

test("a planner's task runs again when it is reworded", async () => {
  const planned = (description) => ({ tasks: [{ task_id: "1", description }] });
  const { results: resume } = await runTasks(planned("old"), () => "first");
  expect((await runTasks(planned("old"), () => "second", { resume })).results[1].output).toBe("first");
  expect((await runTasks(planned("new"), () => "second", { resume })).results[1].output).toBe("second");
});

describe("results without stamps, as 0.1.0 saved them", () => {
  const old = () => Object.fromEntries([..."xabc"].map((id) => [id, { status: "ok", output: id }]));

  test("are kept, also a part at a time, and from then on follow the input", async () => {
    const { run } = series(old());
    expect(await run(reading("$input"), { input: 1, targets: ["a"] })).toBe("");
    expect(await run(reading("$input"), { input: 1 })).toBe("");
    expect(await run(reading("$input"), { input: 2 })).toBe("abc");
  });

  test("are not kept below a step that has run since", async () => {
    const { run } = series(old());
    await run(chain, { changed: ["a"], killedAt: "b" });
    expect(await run(chain)).toBe("bc");
  });
});
