import { setTimeout } from "node:timers/promises";
import toposort from "toposort";
import { describe, expect, it } from "vitest";
import { unstable } from "../../evidence/faulty/order/ordering.js";
import { List } from "../../evidence/sound/list.js";
import { Sorter } from "../../evidence/sound/sorter.js";
import { duplicateId, hasCycle, refusalOf, sort, unknownId } from "../../src/model/order.js";
import { executePlan } from "../../src/model/plan.js";
import { adapterFor } from "../adapters/implementation.js";
import { reference } from "../adapters/reference.js";
import { check } from "../check.js";
import { inProcess } from "../protocol/in-process.js";
import { probe } from "./probe.js";

async function probed(parts, settle = 20) {
  const implementation = { name: "small", version: "1", ...parts };
  const findings = [];
  const onFinding = (finding) => findings.push(finding);
  const result = await probe(inProcess(adapterFor(implementation), 200), {
    timeout: 1000,
    settle,
    onFinding,
  });
  expect(result.runs).toBeLessThanOrEqual(30);
  const warned = findings.filter(({ warning }) => warning).map(({ conclusion }) => conclusion);
  const verdict = async () => {
    const report = await check(implementation, { ...result.changes, seed: 1, runs: 2, settle });
    return [report.verdict, ...report.requirements.filter((row) => row.counterexample).map(({ id }) => id)];
  };
  return { ...result.proposal, findings, warned, verdict };
}

/** A runner that waits for whole `levels` or not, on a pool of `workers`, whose steps take `lag` ms to start. */
function runner(
  { workers = Infinity, levels, stops, lag = 0, fails = (reply) => "error" in reply, judge },
  claims = [],
) {
  async function run({ steps }, runStep) {
    const refusal = refusalOf(steps);
    if (refusal) return refusal;
    const [status, flying, waiting] = [new Map(), new Set(), new Set(steps)];
    const failed = () => [...status.values()].includes("error");
    const isReady = ({ depends_on }) => depends_on.every((id) => status.get(id) === "ok");
    let ready = [];
    async function perform({ id }) {
      if (lag) await setTimeout(lag);
      const reply = await runStep(id, {});
      status.set(id, fails(reply) ? "error" : reply.skipped ? "skipped" : "ok");
    }
    do {
      if (flying.size > 0) await Promise.race(flying);
      if (!levels || ready.length + flying.size === 0) ready = [...waiting].filter(isReady);
      for (const step of stops && failed() ? [] : ready.splice(0, workers - flying.size)) {
        const flight = perform(step).then(() => flying.delete(flight));
        waiting.delete(step);
        flying.add(flight);
      }
    } while (flying.size > 0);
    return { ok: judge?.([...status.values()]) ?? !failed() };
  }
  return { graph: { capabilities: claims, run } };
}

const EAGER = ["continue", "eager", "parallel", "validates"];
const BY_LEVEL = ["continue", "parallel", "validates"];

describe.concurrent("what it proposes for a runner passes a check", () => {
  it.for([
    [{}, [], EAGER, {}],
    [{ workers: 2 }, [], EAGER, { workers: 2 }],
    [{ workers: 4 }, [], EAGER, { workers: 4 }],
    [{ workers: 36 }, ["eager"], EAGER, { workers: 36 }],
    [{ levels: true }, ["eager"], BY_LEVEL, {}],
    [{ levels: true, workers: 5 }, [], BY_LEVEL, { workers: 5 }],
    [{ workers: 1 }, ["eager"], ["continue", "validates"], {}],
    [{ workers: 1, stops: true }, [], ["fail-fast", "validates"], {}],
    [{ stops: true }, ["continue", "results"], ["eager", "fail-fast", "parallel", "validates"], {}],
    [{ lag: 30, workers: 3 }, ["fail-fast"], EAGER, { workers: 3 }],
    [
      { fails: (reply) => "error" in reply || Object.hasOwn(Object(reply.output), "error") },
      [],
      EAGER,
      { avoid: ["error-keys"] },
    ],
    [
      { judge: (all) => all.includes("skipped") || undefined },
      ["skips"],
      [...EAGER, "skips"].sort(),
      { avoid: ["handled-failures"] },
    ],
  ])("%j that claims %j", async ([design, claims, expected, expectedLimits], { expect }) => {
    const { profiles, limits, verdict } = await probed(runner(design, claims), 60);
    expect([profiles.graph.sort(), limits]).toEqual([expected, expectedLimits]);
    expect(await verdict()).toEqual(["passed"]);
  });
});

const sorter = (instead, capabilities = []) => ({
  order: { capabilities, sort: (nodes) => instead(nodes) ?? sort(nodes) },
});
const refuses = (test) => (nodes) => (test(nodes) ? { refused: true } : undefined);
const accepts = (test) => (nodes) => (test(nodes) ? { order: [] } : undefined);
const edges = (nodes) => nodes.flatMap(({ depends_on }) => [...new Set(depends_on)]);
const repeats = (items) => new Set(items).size < items.length;

it.each([
  ["empty", refuses((nodes) => nodes.length === 0)],
  ["odd-ids", refuses((nodes) => nodes.some(({ id }) => /\W/.test(id)))],
  ["odd-ids", refuses((nodes) => nodes.some(({ id }) => id.includes("|")))],
  ["repeats", refuses((nodes) => nodes.some(({ depends_on }) => repeats(depends_on)))],
  ["fan-out", refuses((nodes) => repeats(edges(nodes)))],
  ["cycles", accepts(hasCycle)],
  ["self-loops", accepts((nodes) => nodes.some(({ id, depends_on }) => depends_on.includes(id)))],
  ["partial-cycles", accepts((nodes) => hasCycle(nodes) && nodes.some((node) => !node.depends_on[0]))],
  ["duplicates", accepts(duplicateId)],
  ["unknown", (nodes) => unknownId(nodes) && new Promise(() => {})],
])("it proposes to avoid only %s, and warns that this may be a fault", async (name, instead) => {
  const { profiles, limits, warned, verdict } = await probed(sorter(instead));
  expect([profiles, limits]).toEqual([{ order: ["stable", "validates"] }, { avoid: [name] }]);
  expect(warned).toEqual([`avoid ${name}`]);
  expect(await verdict()).toEqual(["passed"]);
});

it.each([
  "first-in-first-out",
  "last-in-first-out",
  "ties-by-id",
  "level-by-level",
  "sweeps-without-going-back",
])("it takes back stable from a sorter that is %s", async (name) => {
  const sorts = (nodes) => Object.assign(new Sorter(), unstable[name]).sort(nodes);
  const { profiles, warned } = await probed(sorter(sorts, ["stable", "scale"]));
  expect([profiles.order, warned]).toEqual([["scale", "validates"], ["order: not stable"]]);
});

it("it does not take toposort, which is stable on trees, for stable", async () => {
  const pairs = (nodes) => nodes.flatMap(({ id, depends_on }) => depends_on.map((on) => [on, id]));
  const sorts = (nodes) =>
    refusalOf(nodes) ?? {
      order: toposort.array(
        nodes.map(({ id }) => id),
        pairs(nodes),
      ),
    };
  expect((await probed(sorter(sorts))).profiles.order).toEqual(["validates"]);
});

it("an implementation that checks no id needs no limit, unless it is a plan executor", async () => {
  const lax = (nodes) => duplicateId(nodes) ?? unknownId(nodes);
  expect(await probed(sorter(accepts(lax)))).toMatchObject({ profiles: { order: ["stable"] }, warned: [] });
  const execute = (steps, callTool) =>
    lax(steps) ? { order: [], results: {} } : executePlan(steps, callTool);
  const { limits, verdict } = await probed({ plan: { capabilities: [], execute } });
  expect([limits, await verdict()]).toEqual([{ avoid: ["duplicates", "unknown"] }, ["passed"]]);
});

it("it keeps the limits that were given, and sends nothing that they rule out", async () => {
  const limits = { nodes: 4, avoid: ["cycles", "odd-ids"] };
  const crashes = (nodes) => {
    if (nodes.length > 4 || hasCycle(nodes) || nodes.some(({ id }) => !/^\w\d+$/.test(id)))
      throw new Error("no");
  };
  expect(await probed({ ...sorter(crashes), limits })).toMatchObject({ limits, warned: [] });
});

it("a fault on plain input is shown as one, and gets no limit", async () => {
  const { profiles, limits, warned } = await probed(sorter(() => ({ order: [] }), ["stable"]));
  expect([profiles, limits, warned]).toEqual([{ order: ["stable"] }, {}, ["order: a fault"]]);
});

const tracker = (changes, capabilities) => ({
  tracker: { capabilities, create: () => Object.assign(new List(), changes) },
});

it.each([
  ["strict", { strict: true }, ["forced"], {}],
  ["forced", { strict: false }, [], {}],
  [
    "forced",
    {
      change(id, status) {
        return List.prototype.change.call(this, id, status) || true;
      },
    },
    [],
    { avoid: ["bad-moves"] },
  ],
])("it finds a tracker %s (%#)", async (claim, changes, claims, expected) => {
  const { profiles, limits, verdict } = await probed(tracker(changes, claims));
  expect([profiles, limits, await verdict()]).toEqual([{ tracker: [claim] }, expected, ["passed"]]);
});

it("thirty runs are enough for all five profiles, and the engine keeps its claims", async () => {
  const { profiles, limits, findings, warned } = await probed(reference());
  for (const [name, claims] of Object.entries(profiles))
    expect(claims).toEqual(expect.arrayContaining([...reference()[name].capabilities]));
  expect([limits, warned]).toEqual([{}, []]);
  expect(findings.map(({ conclusion }) => conclusion)).not.toContain("not finished");
});
