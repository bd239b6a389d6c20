import { setImmediate as idle } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { runGraph } from "../../index.js";
import { fail, held, pass, step } from "./fixtures/steps.js";

const failLater = () => idle().then(fail);

test.each([
  ["onFinish", { onFinish: failLater }],
  ["onStart", { onStart: failLater }],
  ["onFinish of a kept step", { onFinish: failLater, resume: { a: { status: "ok" } } }],
])("a rejection of %s rejects the run, also at the last step", async (_, options) => {
  await expect(runGraph([step("a", pass)], options)).rejects.toThrow("no");
});

test("so does one for a step that a failure stopped", async () => {
  const onFinish = (id) => id === "b" && failLater();
  await expect(
    runGraph([step("a", fail), step("b", pass, "a")], { onFailure: "stop", onFinish }),
  ).rejects.toThrow("no");
});

test("no dependent starts on a result that could not be saved", async () => {
  const later = vi.fn();
  await expect(runGraph([step("a", pass), step("b", later, "a")], { onFinish: failLater })).rejects.toThrow(
    "no",
  );
  expect(later).not.toHaveBeenCalled();
});

test.each([
  ["eager", "axy", "axyb"],
  ["levels", "ax", "axyb"],
])("a slow save holds back what waits for its step, and no more: %s", async (schedule, before, after) => {
  const saves = [];
  const onFinish = (id) => id === "a" && new Promise((resolve) => saves.push(resolve));
  const run = held({ a: "", x: "", b: "a", y: "x" }, { schedule, onFinish });
  await run.release("a");
  await run.release("x");
  expect(run.started()).toBe(before);
  saves[0]();
  await idle();
  expect(run.started()).toBe(after);
});

test("an abort does not wait for a save, and the run is then not ok", async () => {
  const controller = new AbortController();
  const run = held({ a: "" }, { signal: controller.signal, onFinish: () => new Promise(pass) });
  await run.release("a");
  controller.abort();
  expect((await run.result).ok).toBe(false);
});
