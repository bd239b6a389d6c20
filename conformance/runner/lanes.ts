import { availableParallelism } from "node:os";
import { profileOf, type Requirement } from "../core/requirement.js";
import type { Claims } from "../protocol/claims.js";

/** A lane spends about half of its time waiting for the harness. More would only bring time-outs nearer. */
const LANES_PER_CORE = 2;

/** The requirements that one pool of processes works on. All lanes of a run go on at once. */
export type Lane = ReadonlySet<Requirement>;

/** How many of the lanes divide a requirement's work between them. */
export function lanesSharing(lanes: readonly Lane[], requirement: Requirement): number {
  return lanes.filter((lane) => lane.has(requirement)).length;
}

/** Lanes that each take whatever comes next. */
export function openLanes(requirements: readonly Requirement[], count: number): Lane[] {
  return Array.from({ length: count }, () => new Set(requirements));
}

/**
 * The lanes for an adapter with these claims, by profile. It gets several only if it has several profiles, and says
 * with `shared` that it can be run more than once. Even then each profile keeps to one lane, since an adapter may
 * keep all its unstored lists in one place. The last lane is for the requirements on storage, whose cases have
 * folders of their own and spend their time waiting for disks and new processes.
 */
export function defaultLanes(
  requirements: readonly Requirement[],
  claims: ReadonlyMap<string, Claims>,
  cores = availableParallelism(),
): Lane[] {
  const claimed = requirements.filter((requirement) => claims.has(profileOf(requirement)));
  const profiles = [...new Set(claimed.map(profileOf))];
  const sharing = profiles.filter((profile) => claims.get(profile)?.has("shared"));
  if (profiles.length < 2 || sharing.length === 0) return openLanes(claimed, 1);

  const last = Math.min(profiles.length, cores * LANES_PER_CORE - 1);
  const laneOf = (requirement: Requirement): number => {
    const profile = profileOf(requirement);
    const isStored = requirement.needs?.some((claim) => claim === "durable" || claim === "shared");
    if (isStored && sharing.includes(profile)) return last;
    // The earlier a profile is in the spec, the quicker it is checked, so those are the first to share a lane.
    return Math.floor((profiles.indexOf(profile) * last) / profiles.length);
  };
  return Array.from(
    { length: last + 1 },
    (_, lane) => new Set(claimed.filter((requirement) => laneOf(requirement) === lane)),
  );
}
