import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { MAIN } from "../../cli/fixtures/dagcheck.js";
import { GRAPH_WORKLOADS } from "../workloads/graph-workloads.js";
import { overProtocol } from "./over-protocol.js";

const RUNNER = fileURLToPath(new URL("../fixtures/runner.py", import.meta.url));
const GOES_ON = ["continue", "results"];

/** A failing run and a control run on each shape. */
async function trials(options) {
  const subject = await overProtocol("runner", ["python3", RUNNER, JSON.stringify(options)]);
  onTestFinished(() => subject.stop());
  const all = [];
  for (const { make } of GRAPH_WORKLOADS.filter(({ needs }) => !needs))
    all.push(await subject.trial(make(30, 1)));
  return all;
}

test.each([
  ["serial", {}],
  ["serial and goes on", { claims: GOES_ON }],
  ["serial, and leaves the root until last", { claims: GOES_ON, schedule: "newest" }],
  ["fail-fast, and leaves steps in flight", { claims: ["eager", "fail-fast"], workers: 99 }],
  ["level by level", { claims: ["parallel", ...GOES_ON], workers: 99, schedule: "levels" }],
  ["a pool of two", { claims: ["eager", ...GOES_ON], workers: 2, limits: { workers: 2 } }],
])("a runner that is %s is right on every shape", async (_, options) => {
  const phases = (await trials(options)).flatMap(Object.keys);
  expect(phases).toEqual(Array(5).fill(["build", "cascade", "control"]).flat());
});

test.each([
  ["always ok", "ok is true, although a step failed"],
  ["no cascade", 'step "s2" started against the rule "dependencies"'],
  ["stops", /the result came while step "s(29|30)" was/],
  ["drops a step", 'the result came while step "s7" was waiting'],
  ["skipped as error", 'step "s2" in results: expected skipped'],
])("a runner with the fault %j is wrong", async (fault, message) => {
  await expect(trials({ claims: GOES_ON, fault })).rejects.toMatchObject({
    name: "WrongAnswer",
    message: expect.stringMatching(message),
  });
});

test("the engine's reruns are timed, and a runner that starts every step again is wrong", async () => {
  const built = GRAPH_WORKLOADS.at(-1).make(30, 1);
  const engine = await overProtocol("engine", [process.execPath, MAIN, "serve"]);
  const forgetful = await overProtocol("runner", [
    "python3",
    RUNNER,
    '{"claims": ["resume", "rerun", "durable"]}',
  ]);
  onTestFinished(() => Promise.all([engine.stop(), forgetful.stop()]));
  expect(Object.keys(await engine.trial(built))).toEqual(["leaf", "root"]);
  await expect(forgetful.trial(built)).rejects.toThrow('step "s1" started against the rule "once"');
});
