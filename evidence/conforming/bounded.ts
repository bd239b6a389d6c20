import type { Implementation } from "../../conformance/adapters/implementation.js";
import type { Capability } from "../../conformance/profiles/registry.js";
import { AVOIDABLE } from "../../conformance/protocol/limits.js";
import { pick } from "./choices.js";
import { contrary } from "./contrary.js";

const ALWAYS_CLAIMED = [
  "validates",
  "limit",
  "refs",
  "attempts",
  "allow-failure",
  "skips",
  "targets",
  "cancel",
  "resume",
  "durable",
  "joins",
  "empty-steps",
  "rerun",
  "templates",
] as const;

/** A sorter, a planner and a runner on a small pool, with limits that the seed chooses. They claim all that goes together. */
export function bounded(seed: number): Implementation {
  const limits = {
    workers: pick([2, 3, 8], seed, "workers"),
    nodes: pick([4, 6, 50, undefined], seed, "nodes"),
    avoid: AVOIDABLE.filter((name) => pick([true, false], seed, name)),
  };
  const claims: Capability<"graph">[] = [
    ...ALWAYS_CLAIMED,
    ...pick([["eager"], ["parallel"], []] as const, seed, "pace"),
    ...pick([["continue", "results", "always"], ["fail-fast"], []] as const, seed, "failure"),
  ];
  return {
    ...contrary("order", seed, { claims: ["stable", "validates"], limits }),
    ...contrary("plan", seed, { claims: [], limits }),
    ...contrary("graph", seed, { claims, limits }),
    name: "bounded",
  };
}
