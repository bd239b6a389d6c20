import { quote } from "../../../text/excerpt.js";
import { UsageError } from "../../../text/usage-error.js";
import { PROTOCOLS } from "../../profiles/registry.js";
import { flawIn } from "../../protocol/claims.js";
import type { Claimed, Description } from "./description.js";

/**
 * What a module claims after those that it `declared`, and then the changes of `--claim`. Each is `capability` or `profile:capability`. A minus before
 * it removes it, along with any that implies it, and `-profile` removes a whole profile.
 */
export function claimedWith(
  found: Description["profiles"],
  changes: readonly string[],
  declared: readonly string[] = [],
): Claimed {
  const profiles = PROTOCOLS.filter(({ name }) => name in found);
  const claimed = new Map(profiles.map(({ name }) => [name as string, new Set(found[name]?.capabilities)]));

  for (const [index, change] of [...declared, ...changes].entries()) {
    const source = index < declared.length ? "in CAPABILITIES," : "--claim";
    const removes = change.startsWith("-");
    const subject = change.replace(/^[+-]/, "");
    if (profiles.some(({ name }) => name === subject)) {
      if (removes) claimed.delete(subject);
      continue;
    }
    const meant = profiles.flatMap(({ name, capabilities, implies }) =>
      capabilities
        .filter((capability) => [capability, `${name}:${capability}`].includes(subject))
        .map((capability) => ({ name, capability, implies })),
    );
    if (meant.length === 0) {
      const choices = profiles.map(({ name, capabilities }) => `${name} has ${capabilities.join(", ")}`);
      throw new UsageError(
        `${source} ${quote(change)} is no capability of the profiles on offer: ${choices.join("; ")}\nto remove one, put a minus before it`,
      );
    }
    for (const { name, capability, implies = [] } of meant) {
      const needs = found[name]?.needs?.[capability];
      if (needs && !removes) throw new UsageError(`${source} ${subject} needs ${needs}`);
      const claims = claimed.get(name);
      for (const [stronger, weaker] of removes ? implies : []) {
        if (stronger === capability && claims?.has(stronger)) claims.add(weaker);
        if (weaker === capability) claims?.delete(stronger);
      }
      claims?.[removes ? "delete" : "add"](capability);
    }
  }

  if (claimed.size === 0) throw new UsageError("--claim leaves no profile to check");
  for (const profile of profiles) {
    const flaw = flawIn(claimed.get(profile.name) ?? new Set(), profile);
    if (flaw)
      throw new UsageError(`${changes.length > 0 ? "with --claim, " : ""}the implementation claims ${flaw}`);
  }
  return Object.fromEntries([...claimed].map(([name, capabilities]) => [name, [...capabilities]]));
}
