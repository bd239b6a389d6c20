import type { Requirement } from "../core/requirement.js";

/** What a failure comes down to: the aspect of its mismatch, and the features that its case cannot do without. */
export interface Symptom {
  aspect: string;
  needs: string[];
  /** One aspect may cover a wrong answer, a crash and a hang, as where a refusal is due. They are not one failure. */
  breakdown?: "crash" | "hang";
}

/**
 * The one place where a failure is put down to a requirement. If it needs a feature that a requirement answers
 * for, it is that requirement's, whatever it looked like. Otherwise it goes to the owner of its aspect. A
 * requirement can also own one aspect together with one feature, as in `crash with refs`. Of two owners,
 * the first is blamed.
 */
export function blame(claimed: readonly Requirement[], { aspect, needs }: Symptom): Requirement {
  const ownerOf = (cause: string): Requirement | undefined =>
    claimed.find(({ owns }) => owns.includes(cause));
  const plain = ownerOf(aspect);
  const features = needs.filter((feature) => !plain?.despite?.includes(feature));
  const owners = features.map((feature) => ownerOf(`${aspect} with ${feature}`) ?? ownerOf(feature));
  return owners.find(Boolean) ?? plain ?? (ownerOf("crash") as Requirement);
}
