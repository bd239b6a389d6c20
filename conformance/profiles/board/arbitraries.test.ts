import fc from "fast-check";
import { expect, test } from "vitest";
import { WatchfulBoard } from "../../../evidence/conforming/board/watchful-board.js";
import { boardHistory } from "./arbitraries.js";

const capabilities = ["hold", "reopen", "link", "unlink", "remove"];

/** Gives the writes that are refused, and throws on one that may not be sent. */
function play(writes, maxTasks, claims = capabilities) {
  const board = new WatchfulBoard(claims, { nodes: maxTasks });
  const ids = new Map([["unknown", board.unknownId()]]);
  return writes.filter(({ op, id, on, state, parent }) => {
    if (op !== "add") return board[op](ids.get(id), state ?? ids.get(on));
    const task = [id, on.map((title) => ids.get(title)), ids.get(parent)];
    board.checkAdd(...task);
    return ids.set(id, board.add(...task)).get(id).refused;
  });
}

test("histories keep to the claims and the limits, also while they shrink", () => {
  const tried = [];
  const hasNoUnlink = (writes) => tried.push(writes) > 0 && writes.every(({ op }) => op !== "unlink");
  const { counterexample } = fc.check(fc.property(boardHistory({ capabilities, maxTasks: 3 }), hasNoUnlink), {
    seed: 1,
  });
  for (const writes of tried) play(writes, 3);
  expect(counterexample[0]).toEqual([
    { op: "add", id: "t1", on: [] },
    { op: "add", id: "t2", on: ["t1"] },
    { op: "unlink", id: "t2", on: "t1" },
  ]);
});

test("histories try each guard, and have subtasks", () => {
  const claims = [
    "start",
    "link",
    "guards-start",
    "guards-done",
    "refuses-unknown",
    "refuses-unknown-links",
    "subtasks",
  ];
  const histories = fc.sample(boardHistory({ capabilities: claims }), { seed: 1, numRuns: 60 });
  const refused = histories.flatMap((writes) => play(writes, 8, claims)).map(({ op, state }) => state ?? op);
  expect(new Set(refused)).toEqual(new Set(["active", "done", "add", "link"]));
  expect(histories.flat().some(({ parent }) => parent)).toBe(true);
});

test("bad options are named", () => {
  expect(() => boardHistory({ capabilities: ["refuses-cycles"] })).toThrow("refuses-cycles without link");
  expect(() => boardHistory({ maxTasks: 9 })).toThrow("maxTasks");
});
