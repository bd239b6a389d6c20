import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { TRACKER } from "../../cli/fixtures/checked.js";
import { ROOT, scratch } from "../../cli/fixtures/dagcheck.js";
import { adapterFor } from "../adapters/implementation.js";
import { reference } from "../adapters/reference.js";
import { child } from "../protocol/child.js";
import { inProcess } from "../protocol/in-process.js";
import { byChance, never } from "../runner/fixtures/chance.js";
import { runWithStored } from "./stored-run.js";

const { order } = reference();
const drawn = new Map();

async function run(launch, options) {
  const commands = {
    again: (ids, seed, baseline) => `${ids} ${seed} ${baseline}`,
    replayCommand: (path) => path,
  };
  const { report, notices, saves } = await runWithStored(launch, {
    runs: 10,
    withoutSmall: true,
    drawn,
    ...commands,
    ...options,
  });
  const said = [...notices];
  for (const save of saves) said.push(...(await save()));
  const having = (wanted) =>
    report.requirements.filter(({ status }) => status === wanted).map(({ id }) => id);
  return { ...report, said, failed: having("failed"), known: having("known") };
}

/** Checks the engine's sorter with these faults. Each gets the nodes and the answer, and may give another. */
function check(faults, { capabilities = ["stable", "validates"], limits, ...options } = {}) {
  const sort = async (nodes) => {
    let answer = await order.sort(nodes);
    for (const fault of faults) answer = (await fault(nodes, answer)) || answer;
    return answer;
  };
  const sorter = { name: "sorter", version: "1", limits, order: { capabilities, sort } };
  return run(inProcess(adapterFor(sorter), 0), options);
}

const dropsLastIf = (condition) => (nodes, answer) =>
  answer.order?.length > 0 && condition(nodes) && { order: answer.order.slice(0, -1) };
const dropsAtJoins = dropsLastIf((nodes) => nodes.some(({ depends_on }) => new Set(depends_on).size > 2));
const takesUnknown = (nodes, { reason }) => reason === "unknown" && { order: nodes.map(({ id }) => id) };
const ONCE = "order.every-node-once";

/** Writes a baseline for a sorter with these faults. */
async function baselined(faults, options) {
  const baseline = join(scratch(), "baseline.json");
  const update = (others, more) =>
    check(others, { seed: 1, ...options, ...more, baseline, updateBaseline: true });
  return {
    first: await update(faults),
    update,
    against: (others, more) => check(others, { ...options, ...more, baseline }),
    file: () => existsSync(baseline) && JSON.parse(readFileSync(baseline, "utf8")),
  };
}

describe("a baseline", () => {
  it("accepts its own failures, on its own seed and on others", async () => {
    const { first, against } = await baselined([dropsAtJoins, takesUnknown]);
    expect([first.verdict, first.known]).toEqual(["passed", [ONCE, "order.refuses-unknown"]]);
    for (const seed of [undefined, 2, 3]) {
      expect(await against([dropsAtJoins, takesUnknown], { seed })).toMatchObject({
        verdict: "passed",
        known: first.known,
        seed: seed ?? 1,
      });
    }
  });

  it("fails on a fault of another requirement, on a fix, and on narrower claims or limits", async () => {
    const { against } = await baselined([dropsAtJoins], { limits: { nodes: 20 } });
    const problem = (text) => ({ verdict: "failed", problems: [expect.stringContaining(text)] });
    expect((await against([dropsAtJoins, takesUnknown])).failed).toEqual(["order.refuses-unknown"]);
    expect(await against([])).toMatchObject(problem("known failure that now passes"));
    expect(await against([dropsAtJoins], { capabilities: ["validates"] })).toMatchObject(
      problem("order:stable"),
    );
    expect(await against([dropsAtJoins], { limits: { nodes: 10 } })).toMatchObject(
      problem("limits.nodes is 10"),
    );
    expect(await against([dropsAtJoins], { limits: { nodes: 20, avoid: ["empty"] } })).toMatchObject(
      problem('limits.avoid has "empty"'),
    );
    expect((await against([dropsAtJoins], { limits: { nodes: 30 } })).verdict).toBe("passed");
  });

  it.each([1, 2, 3])(
    "hides no new fault that looks like a known one and comes in 3 of 10 calls (%i)",
    async (seed) => {
      const { against } = await baselined([dropsAtJoins]);
      const report = await against([dropsAtJoins, dropsLastIf(byChance(0.3, seed))], { seed });
      expect(report.failed).toEqual([ONCE]);
      expect(report.requirements.find(({ id }) => id === ONCE).counterexample.again).toContain(
        "baseline.json",
      );
    },
  );

  it("fails on a case that used to pass, though the failure is just like the known one", async () => {
    const dropsFrom = (size) => dropsLastIf(({ length }) => length >= size);
    const { against } = await baselined([dropsFrom(6)]);
    const { failed, requirements } = await against([dropsFrom(3)]);
    expect(failed).toEqual([ONCE]);
    expect(requirements.find(({ id }) => id === ONCE).counterexample.hint).toContain(
      "passed when the baseline",
    );
  });

  it("hides no crash behind a wrong answer to the same case", async () => {
    const { against } = await baselined([takesUnknown]);
    const crashes = (_, { reason }) => reason === "unknown" && Promise.reject(new Error("no"));
    expect((await against([crashes])).failed).toEqual(["order.refuses-unknown"]);
  });

  it("stores no lone time-out", async () => {
    let calls = 0;
    const { first, file, against } = await baselined([() => ++calls === 30 && never()], { timeout: 500 });
    expect([first.verdict, file().known]).toEqual(["inconclusive", []]);
    expect((await against([dropsAtJoins])).failed).toEqual([ONCE]);
  });

  it.each([1, 2, 3])("accepts a fault of 3 in 100 calls, until it comes in every call (%i)", async (seed) => {
    const rare = (salt) => dropsLastIf(byChance(0.03, seed + salt));
    const { first, file, against } = await baselined([rare(0)], { runs: 30 });
    expect([first.known, file().known.map(({ flaky }) => flaky)]).toEqual([[ONCE], [true]]);
    expect((await against([rare(10)])).verdict).toBe("passed");
    expect((await against([dropsLastIf(() => true)])).failed).toEqual([ONCE]);
    expect((await against([rare(20), dropsAtJoins])).failed).toEqual([ONCE]);
    expect(await against([])).toMatchObject({
      verdict: "passed",
      said: [expect.stringContaining("flaky, and passed")],
    });
  });
});

describe("updating a baseline", () => {
  it("under a budget keeps what it knew of the cases that were not run", async () => {
    const { update, file } = await baselined([dropsAtJoins], { runs: 40 });
    const before = file();
    const slowly = () => new Promise((resolve) => setTimeout(resolve, 15));
    const cut = await update([dropsAtJoins, slowly], { budget: 2.5 });
    expect([cut.incomplete, cut.said]).toEqual(["budget", [expect.stringMatching(/^wrote \S+$/)]]);
    expect(file().known).toEqual(before.known);
    expect(file().passedCases.order.match(/.{8}/g)).toEqual(
      expect.arrayContaining(before.passedCases.order.match(/.{8}/g)),
    );
  });

  it("with a filter keeps the other entries, and without one drops what is fixed", async () => {
    const { update, file } = await baselined([dropsAtJoins]);
    await update([takesUnknown], { only: ["order.refuses-unknown"] });
    expect(file().known.map(({ id }) => id)).toEqual([ONCE, "order.refuses-unknown"]);
    await update([]);
    expect(file()).toMatchObject({ known: [], passedCases: {} });
  });

  it("says when it accepts cases that used to pass", async () => {
    const { update } = await baselined([dropsAtJoins]);
    expect((await update([dropsAtJoins, takesUnknown])).said).toEqual([
      expect.stringContaining("used to pass"),
    ]);
  });

  it.each([
    ['{"baseline": 4}', "format version 4"],
    ['{"report": 1}', "not a dagcheck baseline"],
    ['{"baseline": 1, "seed": 1, "claims": {}, "known": [7]}', "at known.0"],
    ['{"baseline": 1,\n<<<<<<< HEAD', "line 2, column 1"],
  ])("refuses a file that reads %s, and leaves it as it is", async (text, message) => {
    const baseline = join(scratch(), "baseline.json");
    writeFileSync(baseline, text);
    await expect(check([], { baseline, updateBaseline: true })).rejects.toThrow(message);
    expect(readFileSync(baseline, "utf8")).toBe(text);
  });

  it("leaves the file alone after an interruption, and accepts nothing", async () => {
    const interrupt = new AbortController();
    let calls = 0;
    const stops = () => void (++calls === 60 && interrupt.abort());
    const { first, file } = await baselined([dropsAtJoins, stops], { signal: interrupt.signal });
    expect([first.verdict, first.failed, file()]).toEqual(["failed", [ONCE], false]);
  });
});

it.each([1, 2])(
  "a baseline of version %i accepts its failure and no other, and can be updated",
  async (version) => {
    const baseline = join(scratch(), "baseline.json");
    cpSync(join(ROOT, `cli/fixtures/version-${version}/baseline.json`), baseline);
    const options = { baseline, only: ["tracker.failure-cascades", "tracker.new-is-empty"], runs: 1 };
    const tracker = (faults, more) => run(child([...TRACKER, ...faults]), { ...options, ...more });
    const accepted = { verdict: "passed", known: ["tracker.failure-cascades"] };
    expect(await tracker(["shallow"])).toMatchObject({
      ...accepted,
      said: [expect.stringContaining("--update-baseline")],
    });
    expect((await tracker(["shallow", "newline"], { only: ["tracker.render"] })).failed).toEqual([
      "tracker.render",
    ]);
    expect((await tracker([])).problems).toEqual([expect.stringContaining("now passes")]);
    await tracker(["shallow"], { updateBaseline: true });
    expect(await tracker(["shallow"])).toMatchObject({ ...accepted, said: [] });
  },
);

it("a corpus gets each counterexample once, and no lone time-out", async () => {
  const corpus = scratch();
  let calls = 0;
  await check([() => ++calls === 30 && never()], { corpus, seed: 1, timeout: 500 });
  expect(readdirSync(corpus)).toEqual([]);
  await check([dropsAtJoins], { corpus, seed: 1 });
  const { requirements } = await check([dropsAtJoins], { corpus, seed: 2 });
  const { again } = requirements.find(({ id }) => id === ONCE).counterexample;
  expect(readdirSync(corpus).map((name) => join(corpus, name))).toEqual([again]);
});
