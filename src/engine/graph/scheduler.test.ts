import { describe, expect, test, vi } from "vitest";
import { runGraph } from "../../index.js";
import { fail, held, ok, pass, skipped, stamp, step } from "./fixtures/steps.js";

describe("attempts", () => {
  test("each get a fresh copy of the inputs, and only the last one is reported", async () => {
    const events = [];
    function run({ list }, { attempt }) {
      list.push(attempt);
      if (attempt < 3) throw new Error("not yet");
      return list;
    }
    const result = await runGraph([{ id: "a", attempts: 5, inputMap: { list: "$input" }, run }], {
      input: [],
      onStart: () => events.push("start"),
      onFinish: (_, { status }) => events.push(status),
    });
    expect(result).toEqual({ ok: true, results: { a: ok([3]) } });
    expect(events).toEqual(["start", "start", "start", "ok"]);
  });

  test("that are used up fail the step with the last error", async () => {
    const run = (_, { attempt }) => Promise.reject(attempt);
    expect(await runGraph([{ id: "a", attempts: 2, run }, step("b", pass, "a")])).toEqual({
      ok: false,
      results: { a: { status: "error", error: 2 }, b: skipped("a") },
    });
  });

  test("keep to the limit, and keep their level from ending", async () => {
    const run = held({ a: "", b: { attempts: 2 }, c: "", d: "a" }, { concurrency: 1, schedule: "levels" });
    await run.release("a");
    await run.fail("b");
    expect(run.started()).toBe("abb");
    await run.release("b");
    await run.release("c");
    expect(run.started()).toBe("abbcd");
  });

  test("are not spent on a missing path", async () => {
    const onStart = vi.fn();
    const steps = [{ id: "a", attempts: 3, inputMap: { x: "$input.x" }, run: pass }];
    expect((await runGraph(steps, { input: {}, onStart })).ok).toBe(false);
    expect(onStart).not.toHaveBeenCalled();
  });

  test("do not follow an abort", async () => {
    const controller = new AbortController();
    const run = held({ a: { attempts: 3, allowFailure: true } }, { signal: controller.signal });
    controller.abort("enough");
    await run.fail("a");
    expect(run.started()).toBe("a");
    expect(await run.result).toEqual({ ok: false, results: { a: { status: "error", error: "enough" } } });
  });
});

describe("an allowed failure", () => {
  test("lets dependents run, and gives their references undefined", async () => {
    const { ok, results } = await runGraph([
      { id: "a", allowFailure: true, run: fail },
      { id: "b", dependsOn: ["a"], inputMap: { x: "$a.x" }, run: (inputs) => inputs },
    ]);
    expect(ok).toBe(true);
    expect(results.a).toEqual({ status: "error", error: new Error("no"), allowed: true, stamp });
    expect(results.b.output).toStrictEqual({ x: undefined });
  });

  test("covers a missing path", async () => {
    const steps = [{ id: "a", allowFailure: true, inputMap: { x: "$input.x" }, run: pass }];
    expect(await runGraph(steps, { input: {} })).toMatchObject({
      ok: true,
      results: { a: { allowed: true } },
    });
  });

  test("is not the cause of a skip", async () => {
    const steps = [{ id: "a", allowFailure: true, run: fail }, step("b", fail), step("c", pass, "a", "b")];
    expect((await runGraph(steps)).results.c).toEqual(skipped("b"));
  });
});

describe("a step that runs always", () => {
  test("waits for every indirect dependency, and does not mend ok", async () => {
    const run = held({ a: "", b: "", c: "ab", z: { on: "c", always: true } });
    await run.fail("a");
    expect(run.started()).toBe("ab");
    await run.release("b");
    await run.release("z");
    expect(await run.result).toMatchObject({ ok: false, results: { c: skipped("a"), z: { status: "ok" } } });
  });

  test("runs behind a skip, and fails the run if it fails", async () => {
    const run = held({ a: "", z: { on: "a", always: true } });
    await run.skip("a");
    await run.fail("z");
    expect((await run.result).ok).toBe(false);
  });

  test("does not start after an abort", async () => {
    const controller = new AbortController();
    const run = held({ a: "", z: { on: "a", always: true } }, { signal: controller.signal });
    controller.abort();
    expect((await run.result).results.z).toEqual(skipped("a"));
  });
});

test("a step that returns SKIP is not tried again, and skips its dependents without failing the run", async () => {
  const run = held({ a: { attempts: 2, allowFailure: true }, b: "a", c: "b", x: "" });
  await run.skip("a");
  await run.release("x");
  expect(run.started()).toBe("ax");
  expect(await run.result).toEqual({
    ok: true,
    results: { a: skipped("a"), b: skipped("a"), c: skipped("a"), x: ok("x") },
  });
});

describe("a join", () => {
  const branches = { a: "", b: "", c: "a", j: { on: "cb", join: true }, k: "j" };

  test("runs once each branch has given an output or been passed over", async () => {
    const run = held(branches);
    await run.skip("a");
    expect(run.started()).toBe("ab");
    for (const id of "bjk") await run.release(id);
    expect(await run.result).toMatchObject({ ok: true, results: { c: skipped("a"), k: ok("k") } });
  });

  test("is passed over if every branch is, and a join below it can still run", async () => {
    const run = held({ ...branches, x: "", y: { on: "kx", join: true } });
    for (const id of "ab") await run.skip(id);
    for (const id of "xy") await run.release(id);
    expect(await run.result).toMatchObject({ ok: true, results: { j: skipped("a", "b"), y: ok("y") } });
  });

  test("is skipped below a failure, which alone is the cause", async () => {
    const run = held({ ...branches, x: "", y: { on: "kx", join: true } });
    await run.fail("a");
    await run.skip("b");
    await run.release("x");
    expect((await run.result).results).toMatchObject({ j: skipped("a"), y: skipped("a") });
  });

  test("takes an allowed failure for an output", async () => {
    const run = held({ ...branches, b: { allowFailure: true } });
    await run.skip("a");
    await run.fail("b");
    expect(run.started()).toBe("abj");
  });

  test("holds back an always step until it has ended", async () => {
    const run = held({ ...branches, k: { on: "j", always: true } });
    await run.skip("a");
    await run.release("b");
    expect(run.started()).toBe("abj");
    await run.fail("j");
    expect(run.started()).toBe("abjk");
  });
});

describe('onFailure: "stop"', () => {
  test("is not set off by a retry, an allowed failure or a skip", async () => {
    const graph = { a: { attempts: 2 }, b: { allowFailure: true }, c: "", d: "" };
    const run = held(graph, { onFailure: "stop", concurrency: 1 });
    await run.fail("a");
    await run.release("a");
    await run.fail("b");
    await run.skip("c");
    await run.release("d");
    expect([run.started(), (await run.result).ok]).toEqual(["aabcd", true]);
  });

  test("starts nothing in the freed slot, and no further attempt", async () => {
    const run = held({ a: "", b: { attempts: 2 }, c: "" }, { onFailure: "stop", concurrency: 2 });
    await run.fail("a");
    await run.fail("b");
    expect(run.started()).toBe("ab");
    expect((await run.result).results).toMatchObject({ b: { status: "error" }, c: skipped("a") });
  });
});
