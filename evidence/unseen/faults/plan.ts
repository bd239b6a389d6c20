import type { Entry } from "./fault.js";

export const PLAN = {
  "equal-calls-share-one-output": ["", "equal-calls-all-run runs-each-once"],
  "skipped-dependency-counts-as-ok": ["", "failure-skips-dependents"],
  "error-prefix-ignores-case": ["", "error-prefix"],
  "falsy-json-stays-text": ["", "outputs-parsed"],
  "references-are-replaced-step-by-step": ["", "no-second-scan"],
  "outputs-stay-from-an-earlier-plan": ["", "other-arguments-unchanged"],
  "skipped-steps-go-last-in-the-order": ["", "stable-order"],
  "self-dependency-is-dropped": ["", "refuses-cycles"],
} as const satisfies Record<string, Entry>;
