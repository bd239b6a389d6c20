import { expect, it } from "vitest";
import { chain, ladder, named } from "../../generators/shapes.js";
import { shapeSituations } from "./situations.js";

it.each([
  ["a diamond", ladder(1), [[], [], [0, 1]]],
  ["a dependency that is also an indirect one", [[], [0], [0, 1]], ladder(1)],
  ["a dependency listed after its dependent", [[1], []], chain(2)],
  ["a lone repeated dependency", [[], [0, 0]], chain(2)],
  ["3 nodes on cycles", [[1], [2], [0]], [[1], [2], [1]]],
  ["a node beside a cycle, listed first", [[], [1]], [[1], [1]]],
])("%s tells one graph from its neighbour", (situation, shown, notShown) => {
  expect(shapeSituations(named(shown))).toContain(situation);
  expect(shapeSituations(named(notShown))).not.toContain(situation);
});

it("situations name no particular node", () => {
  expect(shapeSituations(named(ladder(2), (position) => `n${position}`))).toEqual(
    shapeSituations(named(ladder(2))),
  );
});
