import type { CaseKind } from "../core/case-kind.js";
import type { Profile } from "../core/profile.js";
import type { Requirement } from "../core/requirement.js";
import { PROTOCOLS } from "./registry.js";

// TEMPORARY: leaves out the profiles that are not converted yet.
export const PROFILES: Profile[] = (await Promise.all(
  PROTOCOLS.map(async ({ load, ...protocol }) => ({ ...protocol, ...(await load().catch((error) => { if (process.env.DEBUG_PROFILE === protocol.name) throw error; return { suite: {} as Profile }; })).suite })),
)).map((profile) => profile.kinds ? profile : { ...profile, kinds: [], requirements: [] });

export const REQUIREMENTS: Requirement[] = PROFILES.flatMap(({ requirements }) => requirements);

export const KINDS: ReadonlyMap<string, CaseKind> = new Map(
  PROFILES.flatMap(({ kinds }) => kinds).map((kind) => [kind.name, kind]),
);
