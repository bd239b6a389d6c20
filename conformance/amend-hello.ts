import { claimedWith } from "./adapters/module/claim.js";
import type { CheckOptions } from "./options.js";
import { PROFILE_NAMES } from "./profiles/registry.js";
import type { AmendedLaunch, Hello } from "./protocol/hello.js";
import type { Launch } from "./protocol/peer.js";

export type Amendments = Pick<CheckOptions, "claim" | "avoid" | "workers" | "nodes">;

/** The same adapter, as if its `hello` had also said this. Of two bounds, the lower holds. */
export function amended(
  launch: Launch,
  { claim = [], avoid = [], workers, nodes }: Amendments,
): AmendedLaunch {
  const amend = ({ profiles, limits, ...hello }: Hello): Hello => ({
    ...hello,
    profiles: claim.length > 0 ? withClaims(profiles, claim) : profiles,
    limits: {
      workers: lower(limits?.workers, workers),
      nodes: lower(limits?.nodes, nodes),
      avoid: [...(limits?.avoid ?? []), ...avoid],
    },
  });
  const start: Launch = (events) => launch(events);
  return Object.assign(start, { amend });
}

function withClaims(profiles: Hello["profiles"], changes: readonly string[]): Hello["profiles"] {
  const found = Object.entries(profiles).flatMap(([name, capabilities]) =>
    capabilities ? [[name, { capabilities }] as const] : [],
  );
  // An unknown profile stays, to be refused as it is without --claim.
  const unknown = Object.entries(profiles).filter(([name]) => !PROFILE_NAMES.some((known) => known === name));
  return { ...Object.fromEntries(unknown), ...claimedWith(Object.fromEntries(found), changes) };
}

function lower(given: number | null | undefined, added: number | undefined): number | undefined {
  return given && added ? Math.min(given, added) : (given ?? added);
}
