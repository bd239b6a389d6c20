import fc from "fast-check";
import { expect, it } from "vitest";
import { schedule } from "./arbitraries.js";

const EVERYTHING = ["limit", "refs", "attempts", "allow-failure", "always", "skips", "targets"];
const fieldsIn = (options) =>
  new Set(JSON.stringify(fc.sample(schedule(options), { seed: 1 })).match(/(?<=")\w+(?=":)/g));

it("a property that fails on any retried dependency ends at two plain steps", () => {
  const noneRetried = fc.property(schedule({ capabilities: EVERYTHING }), ({ steps }) =>
    steps.every(
      ({ id, replies }) => replies.length === 1 || !steps.some(({ depends_on }) => depends_on.includes(id)),
    ),
  );
  for (let seed = 1; seed <= 10; seed++) {
    const [{ steps, ...run }] = fc.check(noneRetried, { seed }).counterexample;
    expect(run).toEqual({ input: {} });
    expect(steps.map(({ depends_on, replies }) => [depends_on.length, replies.length]).sort()).toEqual([
      [0, 2],
      [1, 1],
    ]);
  }
});

it("uses the capabilities that it is given, and no others", () => {
  const optional = [
    "concurrency",
    "input_map",
    "attempts",
    "allow_failure",
    "always",
    "skipped",
    "targets",
    "error",
  ];
  const used = (options) => optional.filter((field) => fieldsIn(options).has(field));
  expect(used({ capabilities: EVERYTHING })).toEqual(optional);
  expect(used({})).toEqual(["error"]);
  expect(used({ capabilities: ["limit"], failures: false })).toEqual(["concurrency"]);
});

it.each([
  ["joins", "join"],
  ["empty-steps", "empty"],
  ["templates", "templates"],
  ["rerun", "changed"],
])("%s brings in the field %s", (capability, field) => {
  expect(fieldsIn({ capabilities: [capability] })).toContain(field);
  expect(fieldsIn({})).not.toContain(field);
});

it("refuses a capability that is not about one run", () =>
  expect(() => schedule({ capabilities: ["resume"] })).toThrow(
    "bad options for schedule(): capabilities[0]",
  ));
