import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { withoutImplied } from "./fewer-arrows.js";
import { IndexedGraph } from "./indexed-graph.js";
import { inspect } from "./inspect.js";
import { findLevels } from "./levels.js";
import { inspectionSvg } from "./picture.js";
import { inspectionText } from "./text.js";
import { typoFinder } from "./typos.js";
import { widestFailures } from "./widest-failures.js";

const file = (nodes) => ({
  name: "g",
  format: "plan",
  nodes,
  places: nodes.map((_, at) => ({ line: at + 1 })),
  ownerless: [],
  external: [],
  warnings: [],
});
const build = (size, dependencies) =>
  Array.from({ length: size }, (_, at) => ({
    id: `t${at}`,
    depends_on: dependencies(at).map((on) => `t${on}`),
  }));

const graphs = (most, acyclic) =>
  fc
    .array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: most, size: "max" })
    .map((lists) =>
      build(lists.length, (at) =>
        acyclic && at === 0 ? [] : lists[at].map((on) => on % (acyclic ? at : lists.length)),
      ),
    )
    .chain((nodes) => fc.shuffledSubarray(nodes, { minLength: nodes.length }));

function reached(nodes, id) {
  const found = new Set();
  const visit = (from) => {
    for (const node of nodes) {
      if (node.depends_on.includes(from) && !found.has(node.id)) visit(found.add(node.id) && node.id);
    }
  };
  visit(id);
  return found;
}

const dependsOn = (nodes, id, on) => nodes.find((node) => node.id === id).depends_on.includes(on);

describe("against brute force", () => {
  it("cycles are the strongly connected parts, each with a real path, and a failure reaches what it should", () => {
    fc.assert(
      fc.property(graphs(12, false), (nodes) => {
        const { cycles, failure } = inspect(file(nodes), ["t0"]).inspection;
        const ids = nodes.map(({ id }) => id);
        const parts = ids.map((a) =>
          ids.filter((b) => reached(nodes, a).has(b) && reached(nodes, b).has(a)).join(),
        );
        expect(cycles.map(({ members }) => members.join())).toEqual([...new Set(parts)].filter(Boolean));
        for (const { path } of cycles) {
          expect(new Set(path).size).toBe(path.length);
          expect(path.every((id, at) => dependsOn(nodes, id, path[(at + 1) % path.length]))).toBe(true);
        }
        const others = [...reached(nodes, "t0")].filter((id) => id !== "t0");
        expect(failure.takes_down.map(({ id }) => id).sort()).toEqual(others.sort());
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  it("the widest failures are exact, in one block of sources or in several", () => {
    fc.assert(
      fc.property(
        graphs(150, true),
        fc.constantFrom(1, 5, 200),
        fc.constantFrom(1, 2, 32),
        (nodes, most, words) => {
          const graph = new IndexedGraph(nodes);
          const all = nodes
            .map(({ id }) => ({ id, takes_down: reached(nodes, id).size }))
            .filter(({ takes_down }) => takes_down > 0)
            .sort((a, b) => b.takes_down - a.takes_down || (a.id < b.id ? -1 : 1));
          expect(widestFailures(graph, findLevels(graph).levels.flat(), most, words)).toEqual(
            all.slice(0, most),
          );
        },
      ),
      { seed: 2, numRuns: 100 },
    );
  });

  it("the longest chain is a longest path, and the widest level the fullest", () => {
    fc.assert(
      fc.property(graphs(14, true), (nodes) => {
        const level = (id) => Math.max(-1, ...nodes.find((node) => node.id === id).depends_on.map(level)) + 1;
        const levels = nodes.map(({ id }) => level(id));
        const { longest_chain: chain, widest_level } = inspect(file(nodes)).inspection;
        expect(chain.length).toBe(Math.max(...levels) + 1);
        expect(chain.slice(1).every((id, at) => dependsOn(nodes, id, chain[at]))).toBe(true);
        const widths = levels.map((own) => levels.filter((other) => other === own).length);
        expect(widest_level.tasks.map(level)).toEqual(Array(Math.max(...widths)).fill(widest_level.level));
      }),
      { seed: 3, numRuns: 100 },
    );
  });
});

it("every word of a block is counted", () => {
  const roots = 2100;
  const nodes = build(roots + 3, (at) =>
    at < roots ? [] : at === roots ? [...Array(roots).keys()] : [1023, 2047],
  );
  expect(inspect(file(nodes)).inspection.widest_failures.slice(0, 3)).toEqual([
    { id: "t1023", takes_down: 3 },
    { id: "t2047", takes_down: 3 },
    { id: "t0", takes_down: 1 },
  ]);
});

it.each([
  ["chain", (at) => (at ? [at - 1] : []), { longest_chain: 50_000, widest_failure: 49_999 }],
  [
    "ladder",
    (at) => [at - 1, at - 2].filter((on) => on >= 0),
    { longest_chain: 50_000, widest_failure: 49_999 },
  ],
  ["star", (at) => (at ? [0] : []), { longest_chain: 2, widest_failure: 49_999 }],
  ["ring", (at) => [(at + 1) % 50_000], { cycles: 1, longest_chain: null, widest_failure: null }],
])("a %s of 50,000 tasks is measured, and told and drawn in brief", (_, dependencies, summary) => {
  const { inspection, graph } = inspect(file(build(50_000, dependencies)));
  expect(inspection.summary).toMatchObject(summary);
  expect(inspectionText(inspection).length).toBeLessThan(1500);
  const svg = inspectionSvg(inspection, graph);
  const boxes = svg.match(/class="box/g).length;
  expect(boxes).toBeLessThanOrEqual(40);
  expect(svg).toContain(`Showing ${boxes} of 50,000 tasks`);
  expect(svg).toMatch(/\+[\d,]+ not shown/);
});

it("a crowded drawing loses only the arrows that others imply", () => {
  const arrows = ["01", "02", "12", "03", "23", "04"].map(([from, to]) => ({
    from: +from,
    to: +to,
    style: "solid",
  }));
  expect(withoutImplied(arrows).map(({ from, to }) => `${from}${to}`)).toEqual(["01", "12", "23", "04"]);
});

it.each([
  ["fecth", "fetch"],
  ["Load-Data ", "load_data"],
  ["$fetch", "fetch"],
  ["xx", "x"],
  ["7.0", "7"],
  ["orders", "model.shop.orders"],
  ["model.shop.odrer", undefined],
  ["model.shp.order", "model.shop.orders"],
  ["s3", undefined],
  ["y", undefined],
  ["deploy", undefined],
])("the likely id for %j is %j", (unknown, likely) => {
  expect(typoFinder(["fetch", "load_data", "x", "7", "model.shop.orders", "s1", "s2"])(unknown)).toBe(likely);
});

it("a task is not offered as its own dependency", () => {
  expect(
    inspect(file([{ id: "step1", depends_on: ["step0"] }])).inspection.dangling[0].suggestion,
  ).toBeUndefined();
});

it("a failure follows its own graph where the format has one, and so can deadlock", () => {
  const written = file(build(3, (at) => (at === 1 ? [0] : [])));
  const failing = (dependencies) =>
    inspect({ ...written, failsWith: build(3, dependencies) }, ["t0"]).inspection;
  expect(failing((at) => (at === 2 ? [0] : []))).toMatchObject({
    longest_chain: ["t0", "t1"],
    widest_failures: [{ id: "t0", takes_down: 1 }],
    failure: { takes_down: [{ id: "t2", distance: 1 }] },
  });
  expect(failing((at) => [(at + 1) % 2]).cycles[0].members).toEqual(["t0", "t1"]);
});
