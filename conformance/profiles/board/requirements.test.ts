import { expect, test } from "vitest";
import { adapterFor } from "../../adapters/implementation.js";
import { referenceBoard } from "../../adapters/reference-board.js";
import { drawFor } from "../../generators/random.js";
import { inProcess } from "../../protocol/in-process.js";
import { faultsOf } from "../../reporters/faults.js";
import { runSuite } from "../../runner/run-suite.js";
import { PROFILES } from "../index.js";
import { suite } from "./requirements.js";

async function checked(board, options = {}, limits = undefined) {
  const requests = [];
  let unanswered = 0;
  let mostUnanswered = 0;
  let untilJudged = Infinity;
  const wiretap = (direction, line) => {
    unanswered += direction === "sent" ? 1 : -1;
    mostUnanswered = Math.max(mostUnanswered, unanswered);
    if (direction === "sent") requests.push(JSON.parse(line));
  };
  const launch = inProcess(adapterFor({ name: "board", version: "0", limits, board }), 5000);
  const { report } = await runSuite(PROFILES, launch, {
    seed: 1,
    only: ["board"],
    again: () => "",
    wiretap,
    onCase({ judged, inForce }) {
      if (judged === inForce) untilJudged = Math.min(untilJudged, requests.length);
    },
    ...options,
  });
  const withStatus = (wanted) => report.requirements.filter(({ status }) => status === wanted);
  return { verdict: report.verdict, requests, untilJudged, mostUnanswered, withStatus };
}

/** The reference, with some of its methods replaced. */
function spoiled(spoil) {
  const sound = referenceBoard(false);
  return {
    ...sound,
    create() {
      const board = sound.create();
      return { ...board, ...spoil(board) };
    },
  };
}

test.each([
  ["cancel-frees", 1, "board.cancel-blocks"],
  ["cancel-blocks", 2, "board.cancel-frees"],
])(
  "the model is judged under %s within 300 requests, and passes in 3,000, sent one at a time",
  async (cancel, seed, other) => {
    const board = referenceBoard(cancel === "cancel-blocks");
    const { verdict, requests, untilJudged, mostUnanswered, withStatus } = await checked(board, { seed });
    const storage = ["reopens", "survives-kill", "shared-sees-all", "shared-is-atomic"].map(
      (id) => `board.${id}`,
    );
    expect(verdict).toBe("passed");
    expect(withStatus("skipped").map(({ id }) => id)).toEqual([other, ...storage]);
    expect(untilJudged).toBeLessThanOrEqual(300);
    expect(requests.length).toBeLessThanOrEqual(3000);
    expect(mostUnanswered).toBe(1);
  },
);

test("every requirement is judged within the lowest limit on tasks", async () => {
  const crowded = spoiled((board) => ({
    add: (...task) => (board.list().length < 4 ? board.add(...task) : { refused: true }),
  }));
  const { withStatus } = await checked(crowded, { runs: 10 }, { nodes: 4 });
  expect(withStatus("passed")).toHaveLength(24);
});

test("a counterexample is the fewest calls, with the wrong task drawn", async () => {
  const { withStatus } = await checked(
    spoiled(() => ({ unlink() {} })),
    { only: ["board.unlink"] },
  );
  expect(withStatus("failed")[0].counterexample).toMatchObject({
    size: 3,
    lines: [
      'add t1             → id "task-1"',
      'add t2 on [t1]     → id "task-2"',
      "unlink t2 from t1",
      "ready              → [t1]",
    ],
    nodes: [
      { id: "t1", expected: "ready", actual: "ready" },
      { id: "t2", expected: "ready", actual: "not ready" },
    ],
  });
});

test("a call that merely came last before the read is not blamed", async () => {
  const keepsRefusedLink = spoiled((board) => {
    const stuck = new Set();
    return {
      link(id, on) {
        const answer = board.link(id, on);
        if (answer?.refused) stuck.add(id);
        return answer;
      },
      ready: () => board.ready().filter((id) => !stuck.has(id)),
    };
  });
  const { withStatus } = await checked(keepsRefusedLink);
  for (const { counterexample } of withStatus("failed")) expect(counterexample.size).toBeLessThanOrEqual(5);
  expect(withStatus("failed").map(({ id }) => id)).toEqual(["board.refusal-changes-nothing"]);
});

test("a fault in list fails that requirement alone, and the others are still judged", async () => {
  const { withStatus } = await checked(
    spoiled(() => ({ list: () => [] })),
    { runs: 10 },
  );
  expect(withStatus("failed").map(({ id }) => id)).toEqual(["board.list"]);
  expect(withStatus("passed").map(({ id }) => id)).toEqual(
    expect.arrayContaining(["board.add", "board.remove"]),
  );
});

test("a board that `new` does not empty gets a counterexample that replays alone, and a short run", async () => {
  const sound = referenceBoard(false);
  const launch = (events) => {
    const board = sound.create();
    const adapter = adapterFor({ name: "board", version: "0", board: { ...sound, create: () => board } });
    return inProcess(adapter, 5000)(events);
  };
  const { report } = await runSuite(PROFILES, launch, {
    seed: 1,
    runs: 10,
    only: ["board"],
    again: () => "",
  });
  const [{ lead }] = faultsOf(report);
  expect(lead).toMatchObject({ id: "board.new-is-empty", counterexample: { size: 1, flaky: undefined } });
  expect(Math.max(...report.requirements.map(({ cases }) => cases))).toBeLessThan(60);
});

test("a part of the user's graph that fits is sent, and its nodes keep their names", () => {
  const graph = Array.from({ length: 30 }, (_, n) => ({
    id: `step ${n}`,
    depends_on: n ? [`step ${n - 1}`] : [],
  }));
  const terms = { claims: new Set(), limits: { nodes: 5 } };
  const { steps, names } = drawFor([1], (random) => suite.onGraph(random, graph, terms)).data;
  const added = steps
    .filter(({ op }) => op === "add")
    .map(({ id, on }) => [id, ...on].map((title) => names[title]));
  const first = graph.findIndex(({ id }) => id === added[0][0]);
  const part = graph.slice(first, first + 5).map(({ id, depends_on }, n) => (n ? [id, ...depends_on] : [id]));
  expect(added).toEqual(part);
});
