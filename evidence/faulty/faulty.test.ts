import { expect, test } from "vitest";
import { helloOf } from "../../conformance/adapters/implementation.js";
import { REQUIREMENTS } from "../../conformance/profiles/index.js";
import { PROFILE_NAMES } from "../../conformance/profiles/registry.js";
import { checkFault, failedIds } from "../checking/check-fault.js";
import { choice } from "../conforming/choices.js";
import { countDistinct, FAULTS, faultsMatching, withEveryProfile } from "./index.js";
import { needsKillOrRace } from "./needs.js";

test("each requirement has a fault that breaks it, and each fault breaks a requirement", () => {
  expect(new Set(FAULTS.map(({ blame }) => blame))).toEqual(new Set(REQUIREMENTS.map(({ id }) => id)));
});

test("no two faults share a name", () => {
  expect(new Set(FAULTS.map(({ name }) => name)).size).toBe(FAULTS.length);
});

test("a fault that order, plan and graph share counts once", () => {
  const planted = faultsMatching(["/diamond-is-cycle$"]);
  expect(planted.map(({ profile }) => profile)).toEqual(["order", "plan", "graph"]);
  expect(countDistinct(planted)).toBe(1);
});

test("a fault that is checked among all profiles has an adapter that claims them all", () => {
  for (const fault of FAULTS)
    expect(Object.keys(helloOf(withEveryProfile(fault)).profiles), fault.name).toEqual([...PROFILE_NAMES]);
});

// The proofs check them all.
const SAMPLE = FAULTS.filter(
  (fault) =>
    !needsKillOrRace(fault) &&
    !fault.blame.endsWith(".scale") &&
    !fault.hangs &&
    choice(50, fault.name) === 0,
);
const drawn = new Map();

test.concurrent.for(SAMPLE)("$name is blamed on $blame", async (fault, { expect }) => {
  expect(failedIds(await checkFault(fault, { seed: 1, drawn }))).toContain(fault.blame);
});
