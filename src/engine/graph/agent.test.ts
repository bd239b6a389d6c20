import { setImmediate as idle } from "node:timers/promises";
import { expect, test } from "vitest";
import { Agent, DuplicateIdError, SKIP } from "../../index.js";
import { ok, stamp } from "./fixtures/steps.js";

const shouting = () =>
  new Agent()
    .step({ name: "shout", dependsOn: ["trim"], inputMap: { text: "$trim" } }, ({ text }) => `${text}!`)
    .step({ name: "trim" }, async ({ query }) => idle(query.trim()));

test("two runs of one agent at once do not touch each other", async () => {
  const agent = shouting();
  const runs = await Promise.all([agent.run({ query: " a" }), agent.run(), agent.run({ query: "b " })]);
  expect(runs.map(({ results }) => results.shout)).toEqual([
    ok("a!"),
    { status: "skipped", causes: ["trim"] },
    ok("b!"),
  ]);
});

test("a run takes the options of runGraph", async () => {
  const started = [];
  await shouting().run({ query: "" }, { onStart: (id) => started.push(id) });
  expect(started).toEqual(["trim", "shout"]);
});

test("executeStep runs one step alone, on a copy of its arguments", async () => {
  const agent = shouting().step({ name: "edit" }, ({ list }) => list.push(2));
  const args = { text: "$hi", list: [1] };
  expect(await agent.executeStep("shout", args)).toBe("$hi!");
  expect(await agent.executeStep("edit", args)).toBe(2);
  expect(args.list).toEqual([1]);
  await expect(agent.executeStep("trim")).rejects.toThrow(TypeError);
  await expect(agent.executeStep("shout", args, { signal: AbortSignal.abort("late") })).rejects.toBe("late");
});

test("a task runs steps together and yields its results", async () => {
  const events = [];
  const slow = async (_, { id }) => {
    events.push(`start ${id}`);
    await idle();
    events.push(`end ${id}`);
    return id;
  };
  const agent = new Agent().step({ name: "a" }, slow).step({ name: "b" }, slow);
  agent.task({ name: "both" }, async function* () {
    yield "working";
    yield await Promise.all([agent.executeStep("a"), agent.executeStep("b")]);
  });
  for await (const value of agent.executeTask("both")) events.push(value);
  expect(events).toEqual(["working", "start a", "start b", "end a", "end b", ["a", "b"]]);
});

test("a mistake in a name or a registration is explained", async () => {
  const agent = shouting();
  await expect(agent.executeStep("shuot")).rejects.toThrow('unknown step "shuot"; did you mean "shout"?');
  expect(() => agent.executeTask("x")).toThrow('unknown task "x"; there are no tasks');
  expect(() => agent.step({ name: "trim" }, () => {})).toThrow(DuplicateIdError);
  expect(() => agent.step("x", () => {})).toThrow('agent.step({ name: "…" }, function)');
  expect(() => agent.step({ name: "x", depends_on: [] }, () => {})).toThrow('did you mean "dependsOn"?');
});

test("a step takes the failure options, and a run takes targets and earlier results", async () => {
  const agent = new Agent()
    .step({ name: "kept" }, () => Promise.reject())
    .step({ name: "flaky", attempts: 2, allowFailure: true }, (_, { attempt }) => Promise.reject(attempt))
    .step({ name: "optional", dependsOn: ["kept", "flaky"] }, () => SKIP)
    .step({ name: "cleanup", dependsOn: ["optional"], always: true }, () => "clean")
    .step({ name: "unwanted" }, () => Promise.reject());
  const resume = { kept: { status: "ok", output: 1 } };
  expect(await agent.run({}, { targets: ["cleanup"], resume })).toEqual({
    ok: true,
    results: {
      kept: ok(1),
      flaky: { status: "error", error: 2, allowed: true, stamp },
      optional: { status: "skipped", causes: ["optional"] },
      cleanup: ok("clean"),
    },
  });
});
