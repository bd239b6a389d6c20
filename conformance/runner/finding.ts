import { featuresOf, type TestCase } from "../core/case-kind.js";
import type { Requirement } from "../core/requirement.js";
import type { Symptom } from "./blame.js";
import type { Failure } from "./case-runner.js";

/** How often a case failed when it was repeated. */
export interface Rate {
  failed: number;
  of: number;
}

/** A case from a corpus or a baseline. */
export interface SavedCase {
  requirement: string;
  testCase: TestCase;
  /** The file that holds it. */
  path: string;
  /** The command that runs it again. */
  again: string;
  /** It did not fail every time, so it is tried several times. */
  flaky?: boolean;
  /** Set for the case of a failure that the baseline accepts. Baselines before version 3 give neither field. */
  known?: { symptom?: Symptom; rate?: Rate };
}

/** A fault, from the first case that showed it to its counterexample. */
export interface Finding {
  /** The smallest failing case so far. */
  trial: Failure;
  /** The features that the failure has been shown to need. */
  needs: string[];
  requirement: Requirement;
  foundBy: Requirement;
  /** Whether shrinking has finished. */
  shrunk: boolean;
  /** False for a time-out that has not recurred. */
  confirmed: boolean;
  /** A baseline accepts it. */
  known: boolean;
  /** Set if its case does not fail every time. */
  rate?: Rate;
  /** An earlier finding that its smallest case turns into when any more is taken away. */
  sameFaultAs?: Finding;
  saved?: SavedCase;
  /** Why the baseline does not accept it, where it looks like a known failure. */
  worse?: string;
  /** How many more cases have failed like it. */
  recurrences: number;
}

export function symptomOf({ trial, needs }: Finding): Symptom {
  return { aspect: trial.trace.mismatch.aspect, needs, breakdown: breakdownIn(trial) };
}

function breakdownIn({ trace: { breakdown } }: Failure): Symptom["breakdown"] {
  return breakdown && (breakdown.kind === "timeout" ? "hang" : "crash");
}

/** Whether a case failed in the same way, and has all that such a failure needs. */
export function shows(trial: Failure, { aspect, needs, breakdown }: Symptom): boolean {
  if (trial.trace.mismatch.aspect !== aspect || breakdownIn(trial) !== breakdown) return false;
  const features = needs.length > 0 ? featuresOf(trial.testCase) : [];
  return needs.every((feature) => features.includes(feature));
}
