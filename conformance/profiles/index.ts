import type { CaseKind } from "../core/case-kind.js";
import type { Profile } from "../core/profile.js";
import type { Requirement } from "../core/requirement.js";
import { PROTOCOLS } from "./registry.js";

export const PROFILES: Profile[] = await Promise.all(
  PROTOCOLS.map(async ({ load, ...protocol }) => ({ ...protocol, ...(await load()).suite })),
);

export const REQUIREMENTS: Requirement[] = PROFILES.flatMap(({ requirements }) => requirements);

export const KINDS: ReadonlyMap<string, CaseKind> = new Map(
  PROFILES.flatMap(({ kinds }) => kinds).map((kind) => [kind.name, kind]),
);
