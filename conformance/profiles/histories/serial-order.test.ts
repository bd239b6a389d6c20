import { expect, it } from "vitest";
import { serialOutcomes } from "./serial-order.js";

/** A counter. A number is an increment that answered with that value, and a doubling tells nothing of the order. */
const outcomes = (...bursts) =>
  serialOutcomes([0], bursts, (value, call) =>
    call === "double" ? [2 * value] : call === value + 1 ? [call] : [],
  );

it("finds the order that the answers tell", () => expect(outcomes([1, 3], [2])).toEqual([3]));

it("finds none for an update that was lost", () => expect(outcomes([1], [1])).toEqual([]));

it("keeps each process's own order", () => expect(outcomes([2, 1], [])).toEqual([]));

it("gives each outcome once where several orders fit", () =>
  expect(outcomes(["double"], ["double"], [1]).toSorted()).toEqual([1, 2, 4]));
