import type { Avoidable } from "../protocol/limits.js";

/** What a system may do by design, for each feature that a limit keeps from being sent. */
const CONVENTIONS: Partial<Record<Avoidable, string>> = {
  cycles: "takes cycles",
  "self-loops": "drops a dependency of a node on itself",
  "partial-cycles": "refuses a cycle only on reaching it",
  empty: "turns down empty input",
  "odd-ids": "restricts ids",
  repeats: "turns down a repeated dependency",
  duplicates: "keeps one node for each id",
  unknown: "lets a dependency name what does not exist yet",
  "fan-out": "takes only trees, in which nothing has two dependents,",
  "error-keys": 'takes an object with the key "error" for a failure',
  "bad-moves": "trusts its caller to make only the moves that are allowed",
};

/** Most graphs have a node with two dependents. Only in a case this small is that all that sets it apart. */
const SMALLEST_FAN_OUT = 3;

/** Names the narrowest limit that would explain a failure which needs these features, if there is one. */
export function limitHint(needs: readonly string[], size: number): string | undefined {
  const telling = needs.filter(
    (feature) => feature !== "fan-out" || (size <= SMALLEST_FAN_OUT && needs.length === 1),
  );
  const name = telling.find((feature) => Object.hasOwn(CONVENTIONS, feature)) as Avoidable | undefined;
  return (
    name &&
    `If it ${CONVENTIONS[name]} by design, add "${name}" to limits.avoid, or check with --avoid ${name}.`
  );
}
