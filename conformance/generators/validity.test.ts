import fc from "fast-check";
import { expect, test } from "vitest";
import { reasonsToRefuse } from "../../src/model/order.js";
import { reasonsOf } from "./validity.js";

const id = fc.constantFrom("a", "b", "c", "constructor");
const node = fc.record({ id, depends_on: fc.array(id, { maxLength: 2 }) });

test("the reasons to refuse a graph are the model's, whichever way they are worked out", () => {
  const seen = new Set();
  fc.assert(
    fc.property(fc.array(node, { maxLength: 4 }), (nodes) => {
      seen.add(reasonsOf(nodes).join());
      expect(reasonsOf(nodes)).toEqual(reasonsToRefuse(nodes));
    }),
    { seed: 1, numRuns: 2000 },
  );
  expect(seen.size).toBe(8);
});
