import { expect, it } from "vitest";
import { unknownId } from "../src/model/order.js";
import { reference } from "./adapters/reference.js";
import { check } from "./index.js";

const failures = ({ requirements }) => requirements.filter(({ status }) => status === "failed");
const ids = (rows) => rows.map(({ id }) => id);

/** The reference with one profile's main function wrapped. */
function altered(profile, method, wrap) {
  const { name, version, [profile]: sound } = reference();
  return { name, version, [profile]: { ...sound, [method]: (...args) => wrap(sound[method], ...args) } };
}

it("passes a level-by-level runner on parallel, and fails it on eager alone, with three steps", async () => {
  const report = await check(reference({ levels: true }), {
    seed: 1,
    only: ["graph.eager", "graph.parallel", "graph.limit", "graph.attempts", "graph.resume"],
    runs: 1,
    timeout: 1000,
  });
  const [eager, ...others] = failures(report);
  expect([eager.id, eager.counterexample.size, others]).toEqual(["graph.eager", 3, []]);
  expect(eager.counterexample.timeline.map(({ event }) => event)).toEqual([
    "started",
    "started",
    "released",
    "awaited",
  ]);
  expect(report.requirements.find(({ id }) => id === "graph.parallel").status).toBe("passed");
});

it("reports a hang as a hang, with the steps that were awaited", async () => {
  const stopsAtJoins = altered("graph", "run", (run, graph, runStep) =>
    run(graph, (id, inputs) =>
      graph.steps.find((step) => step.id === id).depends_on.length > 1
        ? new Promise(() => {})
        : runStep(id, inputs),
    ),
  );
  const [{ counterexample }] = failures(
    await check(stopsAtJoins, { seed: 1, only: ["graph.finishes"], timeout: 500 }),
  );
  expect(counterexample).toMatchObject({
    size: 3,
    expected: expect.stringMatching(/a start of \["\w"\]/),
    actual: expect.stringContaining("a hang"),
  });
  expect(counterexample.hint ?? "").not.toContain("error-keys");
});

it("spells out the reason that a refusal should have given", async () => {
  const blamesCycles = altered("order", "sort", async (sort, nodes) => {
    const answer = await sort(nodes);
    return answer.reason === "duplicate" ? { refused: true, reason: "cycle" } : answer;
  });
  const [{ counterexample }] = failures(
    await check(blamesCycles, { seed: 1, only: ["order.reason-is-true"] }),
  );
  expect(counterexample).toMatchObject({ expected: '"duplicate"', actual: '"cycle"' });
});

it("finds one and the same race on every run", async () => {
  const lastReplyDecides = altered("graph", "run", async (run, graph, runStep) => {
    let ok = true;
    const result = await run(graph, async (id, inputs) => {
      const reply = await runStep(id, inputs);
      ok = !("error" in reply);
      return reply;
    });
    return { ...result, ok };
  });
  const found = new Set();
  for (let round = 0; round < 4; round++) {
    const [{ counterexample }] = failures(
      await check(lastReplyDecides, { seed: 9, only: ["graph.ok-tells-failure"] }),
    );
    found.add(JSON.stringify(counterexample));
  }
  expect([...found].map((text) => JSON.parse(text).size)).toEqual([2]);
});

it.each([
  ["no nodes", (nodes) => nodes.length === 0, "order.accepts-valid"],
  ["an unknown dependency", (nodes) => unknownId(nodes) !== undefined, "order.refuses-unknown"],
  ["a blank in an id", (nodes) => nodes.some(({ id }) => id.includes(" ")), "order.ids-are-exact"],
  ["a thousand nodes", (nodes) => nodes.length > 1000, "order.scale"],
])("blames a crash on %s on one requirement", async (_, crashes, blamed) => {
  const crashing = altered("order", "sort", (sort, nodes) =>
    crashes(nodes) ? Promise.reject(new Error("boom")) : sort(nodes),
  );
  const [failure, ...others] = failures(await check(crashing, { seed: 1, runs: 1 }));
  expect([failure.id, ids(others)]).toEqual([blamed, []]);
  expect(failure.counterexample.actual).toContain("boom");
});

it.each([
  ["crash", () => Promise.reject(new Error("boom"))],
  ["hang", () => new Promise(() => {})],
])("blames a %s on width alone on scale, and still passes the rest", async (_, breakDown) => {
  const narrow = altered("order", "sort", (sort, nodes) =>
    nodes.length > 1000 && nodes.length < 2000 ? breakDown() : sort(nodes),
  );
  const { requirements } = await check(narrow, { seed: 1, only: ["order"], timeout: 1000 });
  const unpassed = requirements.filter(({ status }) => status !== "passed");
  expect(unpassed.map(({ id, status }) => [id, status])).toEqual([["order.scale", "failed"]]);
});

it("does not blame scale for a crash that a few dozen nodes show too", async () => {
  const narrow = altered("order", "sort", (sort, nodes) =>
    nodes.some(({ depends_on }) => depends_on.length > 32) ? Promise.reject(new Error("boom")) : sort(nodes),
  );
  const report = await check(narrow, { seed: 1, runs: 1, only: ["order.accepts-valid", "order.scale"] });
  expect(ids(failures(report))).toEqual(["order.accepts-valid"]);
});

it("blames a crash on a table of a thousand rows on scale", async () => {
  const short = altered("tracker", "create", async (create) => {
    const tracker = await create();
    const render = async () => {
      if ((await tracker.list()).length > 1000) throw new Error("boom");
      return tracker.render();
    };
    return { ...tracker, render };
  });
  const report = await check(short, { seed: 1, runs: 1, only: ["tracker.render", "tracker.scale"] });
  expect(report.requirements.map(({ id, status }) => [id, status])).toEqual([
    ["tracker.render", "passed"],
    ["tracker.scale", "failed"],
  ]);
});

it("does not pass a requirement that another's fault kept from being tested", async () => {
  const refusing = altered("order", "sort", () => ({ refused: true }));
  expect(await check(refusing, { seed: 1, runs: 1, only: ["order.stable"] })).toMatchObject({
    verdict: "inconclusive",
    requirements: [{ id: "order.stable", status: "unjudged", seenFailing: ["order.accepts-valid"] }],
  });
});

it("rejects options that make no sense", async () => {
  await expect(check(reference(), { runs: 0 })).rejects.toThrow("runs");
  await expect(check(reference(), { only: ["nothing"] })).rejects.toThrow("matches no requirement");
});
