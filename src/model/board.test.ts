import fc from "fast-check";
import { expect, test } from "vitest";
import { boardHistory } from "../../conformance/arbitraries.js";
import { apply, mayRefuse, maySend, mustRefuse, ready, UNKNOWN } from "./board.js";
import { reasonsToRefuse } from "./order.js";

const CAPABILITIES = [
  "start",
  "hold",
  "cancel-frees",
  "reopen",
  "link",
  "refuses-cycles",
  "unlink",
  "remove",
];
const ALL = new Set(CAPABILITIES);
const task = (id, state, ...depends_on) => ({ id, state, depends_on });
const idsOf = (tasks) => tasks.map(({ id }) => id);

function forEveryWrite(law) {
  const holds = (writes) => {
    let board = [];
    for (const write of writes) {
      const after = mustRefuse(board, write) ? board : apply(board, write);
      law(board, write, after);
      board = after;
    }
  };
  fc.assert(fc.property(boardHistory({ capabilities: CAPABILITIES }), holds), { seed: 1, numRuns: 40 });
}

test("a board is always a valid graph", () =>
  forEveryWrite((_, __, after) => expect(reasonsToRefuse(after)).toEqual([])));

test("a call changes the state of no task but its own", () =>
  forEveryWrite((before, write, after) => {
    const others = (board) => board.filter(({ id }) => id !== write.id).map(({ id, state }) => [id, state]);
    expect(others(after)).toEqual(others(before));
  }));

test("a cancelled dependency is satisfied only under cancel-frees", () => {
  const board = [task("a", "cancelled"), task("b", "open", "a")];
  expect(idsOf(ready(board, new Set(["cancel-frees"])))).toEqual(["b"]);
  expect(idsOf(ready(board, new Set(["cancel-blocks"])))).toEqual([]);
});

test("only direct dependencies decide whether a task is ready", () => {
  const board = [task("a", "open"), task("b", "done", "a"), task("c", "open", "b")];
  expect(idsOf(ready(board, ALL))).toEqual(["a", "c"]);
});

test("a link that closes a cycle is sent only if some such cycle is all open", () => {
  const link = { op: "link", id: "a", on: "c" };
  const throughHeld = [task("a", "open"), task("b", "held", "a"), task("c", "open", "b")];
  const alsoDirect = throughHeld.with(2, task("c", "open", "b", "a"));
  expect(maySend(throughHeld, link, ALL)).toBe(false);
  expect(maySend(alsoDirect, link, ALL)).toBe(true);
  expect(maySend(alsoDirect, link, new Set(["link"]))).toBe(false);
});

test("a blocked task with a dependent is neither cancelled nor removed", () => {
  const board = [task("a", "open"), task("b", "open", "a"), task("c", "done", "b")];
  for (const write of [{ op: "remove" }, { op: "set", state: "cancelled" }]) {
    expect(maySend(board, { ...write, id: "b" }, ALL)).toBe(false);
    expect(maySend(board.with(0, task("a", "done")), { ...write, id: "b" }, ALL)).toBe(true);
  }
});

test("a remove may be refused for a task that has ended or has a dependent", () => {
  const board = [task("a", "open"), task("b", "held", "a"), task("c", "done"), task("d", "cancelled")];
  expect(idsOf(board.filter(({ id }) => mayRefuse(board, { op: "remove", id })))).toEqual(["a", "c", "d"]);
});

test.each([
  ["guards-start", { op: "set", id: "t2", state: "active" }],
  ["guards-done", { op: "set", id: "t2", state: "done" }],
  ["refuses-unknown", { op: "add", id: "t3", on: ["t1", UNKNOWN] }],
  ["refuses-unknown-links", { op: "link", id: "t2", on: UNKNOWN }],
])("%s has a call sent that must be refused, and that is otherwise never sent", (guard, write) => {
  const board = [task("t1", "active"), task("t2", "open", "t1")];
  const claims = new Set([...ALL, guard]);
  expect([maySend(board, write, claims), mustRefuse(board, write, claims)]).toEqual([true, true]);
  expect(maySend(board, write, ALL)).toBe(false);
});

test("a finished subtask frees its dependent, and its parent is named only as a parent", () => {
  const claims = new Set([...ALL, "subtasks"]);
  const sibling = { op: "add", id: "t4", on: [], parent: "t1" };
  const board = [
    { op: "add", id: "t1", on: [] },
    { op: "add", id: "t2", on: [], parent: "t1" },
    { op: "add", id: "t3", on: ["t2"] },
  ].reduce(apply, []);
  const finished = apply(board, { op: "set", id: "t2", state: "done" });
  expect(idsOf(ready(board, claims))).not.toContain("t3");
  expect(idsOf(ready(finished, claims))).toContain("t3");
  expect([maySend(board, sibling, claims), maySend(finished, sibling, claims)]).toEqual([true, false]);
  const open = [
    { op: "set", id: "t1", state: "done" },
    { op: "add", id: "t4", on: ["t1"] },
    { op: "add", id: "t4", on: [], parent: "t2" },
    { op: "add", id: "t4", on: ["t2"], parent: "t1" },
  ];
  expect(open.filter((write) => maySend(board, write, claims))).toEqual([]);
});
