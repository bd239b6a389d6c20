import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { dagcheck, scratch } from "../../cli/fixtures/dagcheck.js";
import { check } from "../check.js";
import { reference } from "./reference.js";

test("the adapter overwrites each step's inputs once they are sent, and no other step sees it", async () => {
  const input_map = { whole: "$a", part: "$a.list" };
  const steps = ["a", "b", "c"].map((id) =>
    id === "a" ? { id, depends_on: [] } : { id, depends_on: ["a"], input_map },
  );
  const sent = new Map();
  const { results } = await reference().graph.run({ steps, input: null }, async (id, inputs) => {
    sent.set(id, { text: JSON.stringify(inputs), part: inputs.part });
    return { output: { list: [1] } };
  });
  expect(sent.get("b").part).toEqual(["overwritten", "added"]);
  expect(sent.get("c").text).toBe('{"whole":{"list":[1]},"part":[1]}');
  expect(results.a).toEqual({ status: "ok", output: { list: [1] } });
});

test("order holds through an empty step, and an output in a template is not scanned again", async () => {
  const steps = [
    { id: "c", depends_on: ["b"] },
    { id: "b", depends_on: ["a"], empty: true },
    { id: "a", depends_on: [] },
    { id: "15", depends_on: ["c"] },
    {
      id: "d",
      depends_on: ["a", "15"],
      templates: { text: ["it ", { output: "a" }, " or ", { output: "15" }] },
    },
  ];
  const started = new Map();
  await reference().graph.run({ steps, input: {} }, async (id, inputs) => {
    started.set(id, inputs);
    return { output: id === "a" ? "costs $15" : "less" };
  });
  expect([...started.keys()]).toEqual(["a", "c", "15", "d"]);
  expect(started.get("d")).toEqual({ text: "it costs $15 or less" });
});

test("a reference to no step is refused without a reason, since none of the protocol's is true", async () => {
  const steps = [{ id: "a", depends_on: [], input_map: { x: "$ghost" } }];
  expect(await reference().graph.run({ steps, input: null }, async () => ({ output: 1 }))).toEqual({
    refused: true,
  });
});

test("level by level it passes parallel, and fails eager alone with at most 3 steps", async () => {
  const options = { only: ["graph.parallel", "graph.eager"], seed: 1, runs: 20, timeout: 300 };
  const { requirements } = await check(reference({ levels: true }), options);
  const rows = Object.fromEntries(requirements.map((row) => [row.id, row]));
  expect(rows["graph.parallel"].status).toBe("passed");
  expect(requirements.filter(({ status }) => status === "failed")).toEqual([rows["graph.eager"]]);
  expect(rows["graph.eager"].counterexample.size).toBeLessThanOrEqual(3);
});

const chain = {
  input: {},
  steps: [
    { id: "a", depends_on: [] },
    { id: "b", depends_on: ["a"], input_map: { from: "$a" } },
  ],
};

/** Gives `a` an output, and resolves once `b` is in flight. `b` never gets a reply. */
async function runUntilB(graph, params) {
  const reached = [];
  const result = graph.run({ ...chain, ...params }, async (id) => {
    reached.push(id);
    return id === "a" ? { output: "first" } : new Promise(() => {});
  });
  await vi.waitUntil(() => reached.includes("b"), { timeout: 30_000 });
  return { result };
}

async function expectOnlyBToRun(graph, params) {
  const starts = [];
  const { ok } = await graph.run({ ...chain, ...params }, async (...start) => {
    starts.push(JSON.stringify(start));
    return { output: "second" };
  });
  expect([ok, starts]).toEqual([true, ['["b",{"from":"first"}]']]);
}

test("a cancelled run ends without its replies, and only the next run can resume it", async () => {
  const { graph } = reference();
  const { result } = await runUntilB(graph, { run: 1 });
  graph.cancel(1);
  expect((await result).ok).toBe(false);
  await expectOnlyBToRun(graph, { run: 2, resumes: 1 });
  await expect(graph.run({ ...chain, run: 3, resumes: 1 })).rejects.toThrow("run 1 cannot be resumed");
});

test("a run with a path resumes in a new implementation, twice over and after half a line", async () => {
  const path = scratch();
  await runUntilB(reference().graph, { run: 2, resumes: 1, path });
  appendFileSync(join(path, "run-2.jsonl"), '["b",{"sta');
  await runUntilB(reference().graph, { run: 3, resumes: 2, path });
  await expectOnlyBToRun(reference().graph, { run: 4, resumes: 3, path });
});

test("serve --fail-fast trades continue, and what needs it, for fail-fast", async () => {
  const input = '{"jsonrpc":"2.0","id":1,"method":"hello","params":{"protocol":1}}\n';
  const claims = async (...flags) =>
    JSON.parse((await dagcheck(["serve", ...flags], { input })).stdout).result.profiles.graph;
  const [usual, failFast] = [await claims(), await claims("--fail-fast")];
  expect(usual.filter((name) => !failFast.includes(name))).toEqual(["continue", "results", "always"]);
  expect(failFast.filter((name) => !usual.includes(name))).toEqual(["fail-fast"]);
});
