import type { Entry } from "./fault.js";

export const ORDER = {
  "ready-nodes-wait-in-a-queue": ["stable", "stable"],
  "positions-are-compared-as-text": ["stable validates", "stable"],
  "nodes-without-edges-are-lost": ["", "every-node-once"],
  "nodes-are-sorted-by-shortest-depth": ["validates", "dependencies-first"],
  "diamond-is-taken-for-a-cycle": ["", "accepts-valid reason-is-true cycle-is-real"],
  "cycle-is-listed-backward": ["stable validates", "cycle-is-real"],
  "duplicates-are-found-without-regard-to-case": ["validates", "ids-are-exact accepts-valid reason-is-true"],
  "ids-stay-known-from-earlier-graphs": ["validates", "refuses-unknown"],
} as const satisfies Record<string, Entry>;
