import { expect, test } from "vitest";
import { CAPABILITIES } from "../../conformance/profiles/registry.js";
import { threadedRunner } from "./threaded-runner.js";

const CLAIMS = CAPABILITIES.graph.filter((claim) => claim !== "fail-fast");

/** Steps are given as `{ b: "a" }`, or with options. A step answers with its `reply`, or else with the same text. */
async function run(graph, { runner = threadedRunner(0, CLAIMS), ...params } = {}) {
  const listed = Object.entries(graph).map(([id, given]) => [
    id,
    typeof given === "string" ? { on: given } : given,
  ]);
  const steps = listed.map(([id, { on = "", reply, ...options }]) => ({
    id,
    depends_on: [...on],
    ...options,
  }));
  return runner.run(
    { run: 1, steps, input: {}, ...params },
    async (id) => graph[id].reply ?? { output: "out" },
  );
}

const [skips, fails] = [{ reply: { skipped: true, output: null } }, { reply: { error: "failed" } }];
const reading = (on, ...parts) => ({ on, templates: { text: parts } });

test.each([
  ["a join with `always` or with no dependency", { a: { join: true } }],
  ["a branch below both a skip and a failure", { a: skips, b: fails, c: "ab", d: { on: "c", join: true } }],
  [
    "an open reference from a join",
    { a: "", b: { on: "a", join: true }, c: { on: "b", input_map: { x: "$a" } } },
  ],
  ["an option on an empty step", { a: { empty: true, attempts: 2 }, b: "" }],
  ["nothing but empty steps", { a: { empty: true } }],
  ["a step that may fail or is empty", { a: { empty: true }, b: reading("a", "use ", { output: "a" }) }],
  ["an empty step in a graph that must be refused", { a: { on: "b", empty: true }, b: "a" }],
  ["bad targets", { a: { empty: true }, b: "" }, { targets: ["a"] }],
  ["a template without a literal", { a: "", b: reading("a", { output: "a" }) }],
  ['the part "s" of a template', { a: "", b: reading("a", { output: "a" }, "s") }],
  ["other than a string", { a: { reply: { output: 1 } }, b: reading("a", "use ", { output: "a" }) }],
  ["a bad `changed`", { a: "" }, { changed: ["a"] }],
])("the lawful runner crashes with: %s", (message, graph, params) =>
  expect(run(graph, params)).rejects.toThrow(message),
);

test.each([
  ["the same output twice", CLAIMS, { a: "" }],
  ["a resumed run that is open", CLAIMS, { a: "", b: { on: "a", join: true } }],
  ["a field of rerun", ["resume"], { a: "" }],
])("after a success, the lawful runner crashes with: %s", async (message, claims, graph) => {
  const runner = threadedRunner(0, claims);
  expect((await run(graph, { runner })).ok).toBe(true);
  await expect(run(graph, { runner, run: 2, resumes: 1, changed: ["a"] })).rejects.toThrow(message);
});

test.each([
  ["self-loops", "a self-loop", { a: "a" }],
  ["partial-cycles", "a cycle beside a node with no dependency", { a: "b", b: "a", c: "" }],
  ["repeats", "a repeated dependency", { a: "", b: "aa" }],
  ["unknown", "an unknown dependency", { a: "x" }],
  ["fan-out", "a second dependent", { a: "", b: "a", c: "a" }],
  ["error-keys", "the key `error`", { a: { reply: { output: [{ error: 0 }] } } }],
])("the lawful runner crashes on what %s rules out, and only then", async (name, message, graph) => {
  await expect(run(graph, { runner: threadedRunner(0, CLAIMS, { avoid: [name] }) })).rejects.toThrow(message);
  await expect(run(graph)).resolves.toBeDefined();
});

test("under handled-failures, the lawful runner may call a run with a failure and an always step ok", async () => {
  const oks = async (avoid) => {
    const graph = { a: fails, b: { on: "a", always: true } };
    const runs = [0, 1, 2, 3, 4, 5].map((seed) =>
      run(graph, { runner: threadedRunner(seed, CLAIMS, { avoid }) }),
    );
    return new Set((await Promise.all(runs)).map(({ ok }) => ok));
  };
  expect([await oks([]), await oks(["handled-failures"])]).toEqual([
    new Set([false]),
    new Set([false, true]),
  ]);
});
