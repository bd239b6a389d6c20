import { expect, test } from "vitest";
import { REQUIREMENTS } from "../profiles/index.js";
import { defaultLanes } from "./lanes.js";

const claiming = (profiles) => new Map(Object.entries(profiles).map(([name, all]) => [name, new Set(all)]));
const SHARED = ["durable", "shared"];
const EVERY_PROFILE = claiming({
  order: [],
  plan: [],
  tracker: SHARED,
  board: ["durable"],
  graph: ["durable"],
});

const lanesTaking = (lanes, requirement) =>
  lanes.flatMap((lane, place) => (lane.has(requirement) ? place : []));
const named = (id) => REQUIREMENTS.find((requirement) => requirement.id === id);

test.each([
  ["does not claim shared", { order: [], tracker: ["durable"] }],
  ["has one profile", { tracker: SHARED }],
])("an adapter that %s gets one lane", (_, profiles) => {
  expect(defaultLanes(REQUIREMENTS, claiming(profiles), 8)).toHaveLength(1);
});

test.each([
  [1, 2],
  [2, 4],
  [64, 6],
])("on %i cores there are %i lanes, and each requirement is in exactly one", (cores, count) => {
  const lanes = defaultLanes(REQUIREMENTS, EVERY_PROFILE, cores);
  expect(lanes).toHaveLength(count);
  for (const requirement of REQUIREMENTS) expect(lanesTaking(lanes, requirement)).toHaveLength(1);
});

test("a profile is split only to put its storage apart, and only if it claims shared", () => {
  const lanes = defaultLanes(REQUIREMENTS, EVERY_PROFILE, 8);
  const laneOf = (id) => lanesTaking(lanes, named(id))[0];
  expect(laneOf("tracker.scale")).toBe(laneOf("tracker.failure-cascades"));
  expect(laneOf("tracker.reopens")).toBe(laneOf("tracker.shared-is-atomic"));
  expect(laneOf("tracker.reopens")).not.toBe(laneOf("tracker.scale"));
  for (const profile of ["board", "graph"]) {
    const own = REQUIREMENTS.filter(({ id }) => id.startsWith(`${profile}.`));
    expect(new Set(own.map(({ id }) => laneOf(id))).size).toBe(1);
  }
});

test("where profiles must share a lane, the two quickest do, whatever the order of the hello", () => {
  const claims = claiming({ graph: [], order: [], tracker: SHARED, plan: [] });
  const profilesIn = (lane) => [...new Set([...lane].map(({ id }) => id.split(".")[0]))];
  expect(defaultLanes(REQUIREMENTS, claims, 2).map(profilesIn)).toEqual([
    ["order", "plan"],
    ["tracker"],
    ["graph"],
    ["tracker"],
  ]);
});
