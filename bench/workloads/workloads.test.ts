import { expect, test } from "vitest";
import { TodoList } from "../../src/index.js";
import { timeList } from "../subjects/time-list.js";
import { dependenciesOf, expectedStatus } from "./case.js";
import { GRAPH_WORKLOADS } from "./graph-workloads.js";
import { checkTable } from "./list-outcome.js";
import { ownGraph } from "./own-graph.js";
import { TRACKER_WORKLOADS } from "./tracker-workloads.js";

const make = (name, size = 1000, seed = 1) =>
  TRACKER_WORKLOADS.find((workload) => workload.name === name).make(size, seed);
const ids = (built) => Array.from({ length: built.size }, (_, index) => index + 1);
const having = (built, status) => ids(built).filter((id) => expectedStatus(built, id) === status).length;

test.each([
  ["chain", 999, "FAILED", 1000],
  ["star", 999, "FAILED", 1000],
  ["tree", 999, "FAILED", 1000],
  ["ladder", 333 * 4, "FAILED", 1000],
  ["layered", 32 + 967 * 4, "FAILED", 1000],
  ["local", 450, "FAILED", 500],
  ["shared", 999, "FAILED", 1000],
  ["fan-out", 999, "READY_TO_EXECUTE", 999],
  ["fan-in", 999, "READY_TO_EXECUTE", 1],
  ["retry", 32 + 967 * 4, "BLOCKED", 999],
  ["link", 900, "BLOCKED", 900],
  ["add", 1000, "BLOCKED", 999],
  ["render", 1000, "BLOCKED", 999],
])("%s of 1,000 tasks does %i units of work, and ends with %s: %i", (name, units, status, tasks) => {
  const built = make(name);
  expect([built.units, having(built, status)]).toEqual([units, tasks]);
});

test.each([3, 4, 10, 30, 100])("the engine does every tracker workload right at %i tasks", (size) => {
  for (const { make } of TRACKER_WORKLOADS)
    expect(() => timeList(new TodoList(), make(size, 1))).not.toThrow();
});

test.each([3, 4, 10, 100])(
  "in a run of %i steps, a failure reaches all but two, or none in the control",
  (size) => {
    const failed = GRAPH_WORKLOADS.slice(0, -1).map(({ make }) => having(make(size, 1), "FAILED"));
    expect(failed).toEqual(
      Array(5)
        .fill([size - 2, 0])
        .flat(),
    );
  },
);

test("the local cascades do the same work in a list of any size", () => {
  expect(make("local", 30_000).units).toBe(450);
});

test("the ladder is diamonds, and a layered task has four dependencies in the layer above", () => {
  const ladder = make("ladder");
  expect([2, 3, 4, 5, 6, 7].map((id) => dependenciesOf(ladder, id))).toEqual([
    [1],
    [1],
    [2, 3],
    [4],
    [4],
    [5, 6],
  ]);
  const layered = make("layered", 10_000);
  const layer = (id) => Math.floor((id - 2) / 100);
  const fits = (id) =>
    new Set(dependenciesOf(layered, id).filter((on) => layer(on) === layer(id) - 1)).size === 4;
  expect(ids(layered).slice(101).every(fits)).toBe(true);
});

test("the seed fixes the graph", () => {
  expect(make("layered", 1000, 7)).toEqual(make("layered", 1000, 7));
  expect(make("layered", 1000, 7)).not.toEqual(make("layered", 1000, 8));
});

test("a user's graph is copied up to each size, and a wrong answer has the user's name for the task", () => {
  const nodes = [
    { id: "ship", depends_on: ["build"] },
    { id: "build", depends_on: [] },
    { id: "lint", depends_on: [] },
  ];
  const [workload, failingRun] = ownGraph("tasks.json", nodes);
  expect(failingRun.sizes([1000])).toEqual([6, 1005]);
  expect(having(failingRun.make(1005, 1), "FAILED")).toBe(1003);
  expect(workload.sizes([1000, 3000])).toEqual([3, 1002, 3000]);
  expect(having(workload.make(1002, 1), "FAILED")).toBe(668);
  expect(timeList(new TodoList(), workload.make(1002, 1)).elapsed).toBeGreaterThan(0);
  expect(() => timeList(new TodoList(), workload.make(2, 1))).not.toThrow();
  const idle = Object.assign(new TodoList(), { changeTaskStatus: () => true });
  expect(() => timeList(idle, workload.make(3, 1))).toThrow('task 1 ("build"): expected FAILED, got READY');
});

test("a table may spell a description another way, but not differ or go on", () => {
  const [built, todo] = [make("render"), new TodoList()];
  timeList(todo, built);
  const table = todo.renderForLlm();
  expect(() => checkTable(built, table.replace('"task"', '"\\u0074ask"'))).not.toThrow();
  expect(() => checkTable(built, table.replace("\n2\tBLOCKED", "\n2\tFAILED"))).toThrow(
    "line 4 of the table",
  );
  expect(() => checkTable(built, `${table}\n`)).toThrow("goes on after its last task");
});
