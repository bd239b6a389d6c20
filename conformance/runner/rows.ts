import type { ProfileName } from "../protocol/capabilities.js";
import type { Counterexample, RequirementResult } from "./report.js";
import type { Requirement } from "./requirement.js";

export function skipped({ id, sentence }: Requirement, note?: string): RequirementResult {
  return { id, profile: id.split(".")[0] as ProfileName, sentence, status: "skipped", cases: 0, ms: 0, note };
}

export function convicted(row: RequirementResult, counterexample: Counterexample): RequirementResult {
  return { ...row, status: "failed", note: undefined, counterexample };
}
