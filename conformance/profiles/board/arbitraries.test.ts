import fc from "fast-check";
import { expect, test } from "vitest";
import { WatchfulBoard } from "../../../evidence/conforming/board/watchful-board.js";
import { boardHistory } from "./arbitraries.js";

const capabilities = ["hold", "reopen", "link", "unlink", "remove"];

/** Throws on a write that may not be sent. */
function play(writes, maxTasks) {
  const board = new WatchfulBoard(capabilities, { nodes: maxTasks });
  const ids = new Map();
  for (const { op, id, on, state } of writes) {
    if (op !== "add") board[op](ids.get(id), state ?? ids.get(on));
    else {
      const dependsOn = on.map((title) => ids.get(title));
      board.checkAdd(id, dependsOn);
      ids.set(id, board.add(id, dependsOn));
    }
  }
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

test("bad options are named", () => {
  expect(() => boardHistory({ capabilities: ["refuses-cycles"] })).toThrow("refuses-cycles without link");
  expect(() => boardHistory({ maxTasks: 9 })).toThrow("maxTasks");
});
