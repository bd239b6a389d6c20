import { describe, expect, it } from "vitest";
import { merge } from "../stored/merge.js";
import { byChance, never } from "./fixtures/chance.js";
import { checkSums, kind, sum } from "./fixtures/sums.js";

const check = async (add, options) => (await checkSums(add, options)).report;
const having = ({ requirements }, wanted) =>
  requirements.filter(({ status }) => status === wanted).map(({ id }) => id.slice(5));
const outcome = (report) => [report.verdict, ...having(report, "failed")];
const row = ({ requirements }, name) => requirements.find(({ id }) => id === `sums.${name}`);
const wrongIf = (condition) => (numbers) => sum(numbers) + Number(condition(numbers));
const hasNegative = (numbers) => numbers.some((number) => number < 0);
const saved = (name, data) => ({
  requirement: `sums.${name}`,
  testCase: { kind, data },
  path: "a.json",
  again: "",
});

/** Answers `count` requests, and then calls `stop` and hangs. */
const upTo =
  (count, stop = () => {}, add = sum) =>
  (numbers) => {
    if (count-- > 0) return add(numbers);
    stop();
    return never();
  };

function interruptedAfter(count, add, options) {
  const interrupt = new AbortController();
  return check(
    upTo(count, () => interrupt.abort(), add),
    { signal: interrupt.signal, ...options },
  );
}

async function casesSent(options) {
  const sent = [];
  await check((numbers) => sent.push(numbers.join()) && sum(numbers), options);
  return sent;
}

describe("a pass", () => {
  it("skips what is not claimed, what a limit rules out and what the adapter never does", async () => {
    const report = await check(
      wrongIf(({ length }) => length > 4),
      { limits: { nodes: 4 } },
    );
    expect([report.verdict, report.incomplete]).toEqual(["passed", undefined]);
    expect(report.requirements.map(({ status, note }) => note ?? status)).toEqual([
      ...["passed", "passed", "passed"],
      ...["limits.nodes is 4", "zeros not claimed", "it gives no count"],
    ]);
  });

  it("covers what is optional once the adapter does it", async () => {
    const report = await check((numbers) => ({ sum: sum(numbers), count: numbers.length }), {
      claims: ["zeros"],
    });
    expect(having(report, "passed")).toHaveLength(6);
  });

  it("needs only the opening, which is the same on every seed", async () => {
    const [one, other] = [await casesSent({ runs: 1 }), await casesSent({ seed: 2, runs: 50 })];
    expect(other.slice(0, one.length - 1)).toEqual(one.slice(0, -1));
    expect(one.length).toBeLessThan(8);
    expect((await check(sum, { runs: 1 })).verdict).toBe("passed");
  });

  it("stands when the budget cuts off the rest, and says so", async () => {
    const slow = (numbers) => new Promise((resolve) => setTimeout(resolve, 5, sum(numbers)));
    expect(await check(slow, { budget: 2, runs: 5000 })).toMatchObject({
      verdict: "passed",
      incomplete: "budget",
    });
  });

  it("is whole under a budget that is not used up", async () => {
    const report = await check(sum, { budget: 1000 });
    expect([report.incomplete, report.cases]).toEqual([undefined, (await check(sum)).cases]);
  });
});

describe("a run is inconclusive", () => {
  it("if the budget ends before every essential situation is met, and says what is missing", async () => {
    const slow = (numbers) => new Promise((resolve) => setTimeout(resolve, 400, sum(numbers)));
    const report = await check(slow, { budget: 1 });
    expect([report.verdict, report.incomplete]).toEqual(["inconclusive", "budget"]);
    expect(report.requirements.find(({ status }) => status === "unjudged").note).toMatch(/^still needs /);
    expect(report.budgetNeeded).toBeGreaterThanOrEqual(2);
  });

  it("if a hang outlasts the budget, though every requirement was judged", async () => {
    const report = await check(upTo(20), { budget: 2.5, timeout: 60_000 });
    expect([report.verdict, having(report, "unjudged")]).toEqual(["inconclusive", []]);
    expect(report.doubts).toEqual([expect.stringContaining("looks like a hang")]);
    expect(report.budgetNeeded).toBeGreaterThan(120);
  });

  it("after a lone time-out, whose case it shows", async () => {
    let calls = 0;
    const report = await check((numbers) => (++calls === 20 ? never() : sum(numbers)), { timeout: 500 });
    expect([report.verdict, having(report, "unjudged")]).toEqual(["inconclusive", ["ends"]]);
    expect(row(report, "ends").counterexample.lines).toHaveLength(1);
  });

  it("if it is interrupted, though every requirement was judged", async () => {
    const report = await interruptedAfter(20);
    expect([report.verdict, report.incomplete, having(report, "unjudged")]).toEqual([
      "inconclusive",
      "interrupted",
      [],
    ]);
  });

  it("if no requirement is in force", async () => {
    expect((await check(sum, { only: ["sums.zeros"] })).verdict).toBe("inconclusive");
  });

  it.each([
    ["claims", saved("right", [0, 1]), {}],
    ["limits", saved("right", [1, 2, 3, 4, 5]), { limits: { nodes: 4 } }],
  ])("if the %s keep a saved case from being sent, unless it is left out", async (_, one, options) => {
    for (const replay of [false, true]) {
      const all = { ...options, replay, saved: [one, saved("negative", [-1])] };
      const report = await check(sum, all);
      expect([report.verdict, report.doubts]).toEqual([
        "inconclusive",
        [expect.stringContaining("a.json was not sent")],
      ]);
      expect((await check(sum, { ...all, skip: ["sums.right"] })).verdict).toBe("passed");
      expect((await check(sum, { ...all, only: ["sums.negative"] })).verdict).toBe("passed");
    }
  });
});

describe("a failure", () => {
  it("is shrunk, and blamed on the feature that it needs", async () => {
    const report = await check(wrongIf(hasNegative));
    expect([outcome(report), having(report, "passed")]).toEqual([
      ["failed", "negative"],
      ["right", "ends", "long"],
    ]);
    expect(row(report, "negative").counterexample).toMatchObject({
      size: 1,
      flaky: undefined,
      shrinkingCutShort: undefined,
    });
  });

  it("stands with no time to shrink it, and is marked so", async () => {
    const wrong = wrongIf(() => true);
    for (const report of [
      await interruptedAfter(1, wrong),
      await check(upTo(1, undefined, wrong), { budget: 1 }),
    ]) {
      expect(outcome(report)).toEqual(["failed", "right"]);
      expect(row(report, "right").counterexample.shrinkingCutShort).toBe(true);
    }
  });

  it("stands if it comes only once", async () => {
    let calls = 0;
    const report = await check(wrongIf(() => ++calls === 20));
    expect(outcome(report)).toEqual(["failed", "right"]);
    expect(row(report, "right").counterexample.flaky).toBe(true);
  });

  it.each([1, 2, 3, 4, 5, 6, 7, 8])(
    "that comes by chance is flaky, and blames no feature (%i)",
    async (seed) => {
      const toss = byChance(0.5, seed);
      const report = await check(
        wrongIf(({ length }) => length > 1 && toss()),
        { seed },
      );
      expect(outcome(report)).toEqual(["failed", "right"]);
      expect(row(report, "right").counterexample.flaky).toBe(true);
    },
  );

  it("is a time-out that recurs, on its smallest case", async () => {
    const report = await check((numbers) => (hasNegative(numbers) ? never() : sum(numbers)), {
      timeout: 300,
    });
    expect(outcome(report)).toEqual(["failed", "negative"]);
    expect(row(report, "negative").counterexample.size).toBe(1);
  });

  it("is a time-out that recurs in another case", async () => {
    let calls = 0;
    const report = await check((numbers) => ([20, 40].includes(++calls) ? never() : sum(numbers)), {
      timeout: 300,
    });
    expect(outcome(report)).toEqual(["failed", "ends"]);
  });

  it("carries what the adapter logged during its smallest case, and no other", async () => {
    const report = await check((numbers) => {
      if (hasNegative(numbers)) throw new Error(`cannot add ${numbers.length} numbers.`);
      return sum(numbers);
    });
    expect(row(report, "negative").counterexample.stderr.match(/cannot add \d+/g)).toEqual(["cannot add 1"]);
  });

  it("on the simplest case ends the search", async () => {
    const report = await check(() => Promise.reject(new Error("no")));
    expect([outcome(report), report.cases]).toEqual([["failed", "right"], 1]);
    expect(report.problems).toEqual([expect.stringContaining("simplest")]);
  });

  it("hides no second fault", async () => {
    const both = (numbers) => ({
      sum: wrongIf(hasNegative)(numbers),
      count: numbers.length + Number(numbers.length > 6),
    });
    const report = await check(both);
    expect(outcome(report)).toEqual(["failed", "negative", "long"]);
    expect(["negative", "long"].map((name) => row(report, name).counterexample)).toMatchObject([
      { size: 1, sameFaultAs: undefined },
      { size: 7, sameFaultAs: undefined },
    ]);
  });

  it("is never taken back once it has been announced", async () => {
    const announced = [];
    const report = await check(wrongIf(hasNegative), { onRows: (rows) => announced.push(...rows) });
    const statuses = (rows) => rows.map(({ id, status }) => `${id} ${status}`).sort();
    expect(statuses(announced)).toEqual(statuses(report.requirements));
  });

  it.each([
    ["a feature", hasNegative],
    ["a rare value", (numbers) => numbers.some((number) => number > 985)],
    ["a rare value in a long list", (numbers) => numbers[6] > 700],
  ])("that needs %s is found again by its own command", async (_, condition) => {
    for (const seed of [1, 2, 3, 4, 5]) {
      const { id, counterexample } = (await check(wrongIf(condition), { seed })).requirements.find(
        (each) => each.status === "failed",
      );
      const again = await check(wrongIf(condition), { seed, only: counterexample.again.split(",") });
      expect(outcome(again)).toEqual(["failed", id.slice(5)]);
    }
  });
});

describe("filters", () => {
  it("only keeps the cases that bear on what is chosen", async () => {
    const sent = await casesSent({ only: ["sums.negative"] });
    expect([sent.length > 10, sent.every((numbers) => numbers.includes("-"))]).toEqual([true, true]);
  });

  it("only names a failure of another requirement, which is no evidence and fails nothing", async () => {
    const report = await check(wrongIf(hasNegative), { only: ["sums.long"] });
    expect(report.verdict).toBe("passed");
    expect(report.requirements).toMatchObject([{ status: "passed", seenFailing: ["sums.negative"] }]);
  });

  it("only gives no pass to a requirement that another's failure keeps from being judged", async () => {
    const report = await check(
      wrongIf(() => true),
      { only: ["sums.long"] },
    );
    expect([report.verdict, row(report, "long").note]).toEqual([
      "inconclusive",
      "the failure of sums.right is in its way",
    ]);
  });

  it("only fails on a wrong answer that there was no time to blame", async () => {
    const report = await interruptedAfter(1, wrongIf(hasNegative), { only: ["sums.negative"] });
    expect(outcome(report)).toEqual(["failed", "negative"]);
  });

  it("skip keeps a requirement's feature out of every case", async () => {
    expect((await casesSent({ skip: ["sums.negative"] })).join()).not.toContain("-");
    expect((await check(wrongIf(hasNegative), { skip: ["sums.negative"] })).verdict).toBe("passed");
  });
});

describe("a replay", () => {
  it("runs the saved cases alone, each in a fresh process, and tells how each went", async () => {
    const cases = [saved("right", [1, 2]), saved("negative", [-1, 2]), saved("negative", [-1, -2])];
    let starts = 0;
    const { report, outcomes } = await checkSums(wrongIf(hasNegative), {
      saved: cases,
      replay: true,
      onStart: () => starts++,
    });
    expect([outcome(report), report.cases, starts]).toEqual([["failed", "negative"], 3, 3]);
    expect(cases.map((each) => outcomes.get(each)?.trial.testCase.data)).toEqual([
      undefined,
      [-1, 2],
      [-1, -2],
    ]);
  });

  it("fails on a wrong answer of any requirement", async () => {
    const report = await check(
      wrongIf(() => true),
      { saved: [saved("ends", [1, 2])], replay: true },
    );
    expect(outcome(report)).toEqual(["failed", "right"]);
  });
});

describe("sharing the work", () => {
  const shards = [1, 2, 3].map((index) => ({ index, count: 3 }));
  const merged = (reports) => merge(reports.map((report, at) => ({ path: `${at}.json`, report })));

  it("shards run the opening and, between them, every other case", async () => {
    const parts = await Promise.all(shards.map((shard) => casesSent({ shard })));
    const whole = await casesSent({});
    expect(new Set(parts.flat())).toEqual(new Set(whole));
    expect(parts[0].length).toBeLessThan(whole.length / 2);
  });

  it("merged shards fail if one did, and pass only if none is in doubt", async () => {
    const run = (add) => Promise.all(shards.map((shard) => check(add, { shard })));
    const [good, bad] = [await run(sum), await run(wrongIf(hasNegative))];
    const stopped = await interruptedAfter(20, sum, { shard: shards[2] });
    expect([good, good.with(1, bad[1]), good.with(2, stopped)].map(merged).map(outcome)).toEqual([
      ["passed"],
      ["failed", "negative"],
      ["inconclusive"],
    ]);
  });

  it("jobs start that many processes, run the same cases and find the same fault", async () => {
    let starts = 0;
    const sent = await casesSent({ jobs: 3, onStart: () => starts++ });
    expect([starts, (await casesSent({})).filter((each) => !sent.includes(each))]).toEqual([3, []]);
    const report = await check(wrongIf(hasNegative), { jobs: 3 });
    expect([outcome(report), having(report, "unjudged")]).toEqual([["failed", "negative"], []]);
    expect(row(report, "negative").counterexample.size).toBe(1);
  });

  it("jobs lose no evidence from a case that was in flight when the cases ran out", async () => {
    expect((await check(sum, { jobs: 8, runs: 1 })).verdict).toBe("passed");
  });
});
