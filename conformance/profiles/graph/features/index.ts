import { type GraphState, stepOf } from "../../../../src/model/graph.js";
import { Outlook } from "../outlook.js";
import { above } from "../run-record.js";
import type { Script, ScriptedStep } from "../script.js";
import { allowFailure } from "./allow-failure.js";
import { always } from "./always.js";
import { attempts } from "./attempts.js";
import { cancel } from "./cancel.js";
import { durable } from "./durable.js";
import { emptySteps } from "./empty-steps.js";
import { failFast } from "./fail-fast.js";
import { failures } from "./failures.js";
import type { GraphFeature } from "./feature.js";
import { joins } from "./joins.js";
import { limit, oneSlot } from "./limit.js";
import { literals } from "./literals.js";
import { errorKeys, oddOutputs } from "./outputs.js";
import { missingPaths, references } from "./references.js";
import { rerun } from "./rerun.js";
import { resume } from "./resume.js";
import { skips } from "./skips.js";
import { targets } from "./targets.js";
import { templates } from "./templates.js";

/** Each builds on those before it. So they are added in this order, and a later one is blamed before an earlier. */
export const FEATURES: Record<string, GraphFeature> = {
  failures,
  concurrency: limit,
  "one slot": oneSlot,
  "odd outputs": oddOutputs,
  "error-keys": errorKeys,
  literals,
  references,
  "missing paths": missingPaths,
  templates,
  "held error": failFast,
  attempts,
  "allow-failure": allowFailure,
  skips,
  always,
  joins,
  targets,
  "empty-steps": emptySteps,
  cancel,
  resume,
  rerun,
  durable,
};

const ALL = Object.values(FEATURES);

export function canMix(names: readonly string[]): boolean {
  return names.every((name) => !FEATURES[name]?.excludes?.some((other) => names.includes(other)));
}

/** The script with less that the spec leaves open, or nothing if it has nothing of the kind. */
export function lessOpen(data: Script): Script | undefined {
  const outlook = new Outlook(data);
  for (const feature of ALL.toReversed()) {
    const rest = feature.withoutOpen?.(data, outlook);
    if (rest) return rest;
  }
  return undefined;
}

export function withoutOpenParts(data: Script): Script {
  const rest = lessOpen(data);
  return rest ? withoutOpenParts(rest) : data;
}

export function marksOf(step: ScriptedStep): string[] {
  return ALL.flatMap(({ mark }) => mark?.(step) || []);
}

/** The features that a mismatch in this state, about this step, seems to be about. */
export function suspectsOf(state: GraphState, id = ""): string[] {
  const step = stepOf(state, id);
  const near = step ? [step, ...above(state, step)] : [];
  return Object.keys(FEATURES).filter((name) => FEATURES[name]?.isSuspect?.(state, near));
}
