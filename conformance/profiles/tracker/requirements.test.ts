import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { createTracker } from "../../../src/model/tracker-list.js";
import { adapterFor } from "../../adapters/implementation.js";
import { referenceTracker } from "../../adapters/reference-tracker.js";
import { drawFor } from "../../generators/random.js";
import { plainName } from "../../generators/shapes.js";
import { inProcess } from "../../protocol/in-process.js";
import { runSuite } from "../../runner/run-suite.js";
import { Builder } from "../histories/builder.js";
import { PROFILES } from "../index.js";
import { CAPABILITIES } from "../registry.js";
import { COMMANDS } from "./commands.js";
import { histories, rules } from "./rules.js";

const IN_MEMORY = CAPABILITIES.tracker.filter(
  (claim) => !["forced", "durable", "shared", "scale"].includes(claim),
);

const add = (name, on = []) => ({ op: "add", name, on });
const [start, succeed, fail] = ["IN_PROGRESS", "SUCCEEDED", "FAILED"].map((status) => (task) => ({
  op: "change",
  task,
  status,
}));

/** The rows that were not skipped for want of a claim, and the requests with how many were unanswered at each. */
async function checked(tracker, { limits, ...options } = {}) {
  const requests = [];
  let unanswered = 0;
  const wiretap = (direction, line) => {
    if (direction === "sent") requests.push({ ...JSON.parse(line), unanswered: unanswered++ });
    else unanswered--;
  };
  const launch = inProcess(adapterFor({ name: "tracker", version: "0", tracker, limits }), 5000);
  const { report } = await runSuite(PROFILES, launch, {
    seed: 1,
    runs: 1,
    only: ["tracker"],
    again: () => "",
    wiretap,
    ...options,
  });
  return { rows: report.requirements.filter(({ note }) => !note?.endsWith("not claimed")), requests };
}

const notPassed = (rows) => rows.filter(({ status }) => status !== "passed");
const model = (capabilities, alter = () => ({})) => ({
  capabilities,
  create() {
    const tracker = createTracker({ strict: capabilities.includes("strict") });
    return { ...tracker, ...alter(tracker) };
  },
});
/** Runs a case, shrinks its failure, and stops. */
function shrinking(requirement, steps) {
  const stop = new AbortController();
  return { ...replaying(requirement, steps), signal: stop.signal, onFinding: () => stop.abort() };
}
const replaying = (requirement, steps) => ({
  only: [requirement],
  saved: [{ requirement, testCase: { kind: histories, data: { steps, watch: "changes" } }, again: "" }],
});

it.each([[[]], [IN_MEMORY]])("the model passes every requirement of %j", async (capabilities) => {
  expect(notPassed((await checked(model(capabilities))).rows)).toEqual([]);
});

it("lets processes open a shared list one after another", async () => {
  const { rows, requests } = await checked(referenceTracker(false), { only: ["tracker.shared-*"] });
  const opens = requests.filter(({ method }) => method === "tracker.open");
  expect(notPassed(rows)).toEqual([]);
  expect(new Set(opens.map(({ unanswered }) => unanswered))).toEqual(new Set([0]));
});

it("keeps to the tightest limits, and still judges every requirement", async () => {
  const reference = referenceTracker(false);
  const capabilities = reference.capabilities.filter((capability) => capability !== "scale");
  let most = 0;
  const counting = (tracker) => ({
    ...tracker,
    add(task) {
      most = Math.max(most, tracker.list().length + 1);
      return tracker.add(task);
    },
  });
  const limited = {
    capabilities,
    create: () => counting(reference.create()),
    open: async (path) => counting(await reference.open(path)),
  };
  const { rows, requests } = await checked(limited, { runs: 5, limits: { nodes: 4, avoid: ["empty"] } });
  expect(notPassed(rows)).toEqual([]);
  expect(most).toBe(4);
  expect(requests.filter(({ params }) => params.description === "")).toEqual([]);
});

it("gives a slow adapter no backlog", async () => {
  const slow = model([], (tracker) => ({ add: (task) => sleep(20).then(() => tracker.add(task)) }));
  const steps = Array.from({ length: 30 }, (_, at) => add(`n${at}`));
  const { requests } = await checked(slow, { ...replaying("tracker.ids-count-up", steps), replay: true });
  expect(Math.max(...requests.slice(15).map(({ unanswered }) => unanswered))).toBeLessThanOrEqual(2);
});

it("blames the call that did the harm, though the list was not read right after it", async () => {
  const faulty = model([], (tracker) => ({
    get(id) {
      const task = tracker.get(id);
      if (!task) tracker.change(1, "FAILED");
      return task;
    },
  }));
  const steps = [add("a"), add("b"), { op: "get", task: 0 }, succeed("b")];
  const unshrunk = await checked(faulty, { ...replaying("tracker.unknown-id", steps), replay: true });
  expect(unshrunk.rows).toMatchObject([{ id: "tracker.unknown-id", status: "failed" }]);
  const { rows } = await checked(faulty, shrinking("tracker.unknown-id", steps));
  expect(rows[0].counterexample.lines.at(-1)).toMatch(/^get 0/);
});

it("shrinks 66 calls to 3 in few requests", async () => {
  const history = drawFor([1], (random) => {
    const builder = new Builder(rules, random, { claims: new Set(), limits: {} }, { name: plainName });
    builder.make(add("root"));
    builder.extend(63, [
      [2, COMMANDS.add],
      [1, COMMANDS.start],
      [1, COMMANDS.get],
    ]);
    return [...builder.calls, add("last", ["root"]), fail("root")];
  });
  const faulty = model([], (tracker) => ({
    list: () =>
      tracker
        .list()
        .map((task) =>
          task.status === "FAILED" && task.depends_on.length > 0 ? { ...task, status: "BLOCKED" } : task,
        ),
  }));
  const { rows, requests } = await checked(faulty, shrinking("tracker.failure-cascades", history));
  expect(rows.find(({ id }) => id === "tracker.failure-cascades").counterexample.size).toBe(3);
  expect(requests.length).toBeLessThan(250);
});

it("goes straight to the state before the failing call, however the history came there", async () => {
  const detours = Array.from({ length: 8 }, () => [fail("a"), { op: "retry", task: "a" }]).flat();
  // A failed task is shown as blocked while one of its dependencies is in progress.
  const faulty = model(["retry"], (tracker) => ({
    list: () =>
      tracker.list().map((task) => {
        const waits = task.depends_on.some((id) => tracker.get(id).status === "IN_PROGRESS");
        return waits ? { ...task, status: "BLOCKED" } : task;
      }),
  }));
  const steps = [add("a"), add("b"), add("c", ["a", "b"]), ...detours, fail("a"), start("b")];
  const { requests } = await checked(faulty, shrinking("tracker.never-stuck", steps));
  const runs = requests
    .map(({ method }) => method)
    .join(" ")
    .split("tracker.new")
    .slice(1);
  const sizes = runs.map((run) => run.match(/add|change|retry/g)?.length);
  expect(sizes.slice(0, 5)).toContain(5);
});
