import { expect, it } from "vitest";
import { quote } from "./excerpt.js";

it("quote takes no index for a length when it is mapped over a list", () => {
  expect(["duplicate", "cycle"].map(quote)).toEqual(['"duplicate"', '"cycle"']);
});
