import { BOARD } from "./board.js";
import type { Entry } from "./fault.js";
import { GRAPH } from "./graph.js";
import { ORDER } from "./order.js";
import { PLAN } from "./plan.js";
import { TRACKER } from "./tracker.js";

const ENTRIES = { graph: GRAPH, tracker: TRACKER, board: BOARD, plan: PLAN, order: ORDER };

export type Profile = keyof typeof ENTRIES;

export interface Fault {
  profile: Profile;
  name: string;
  claims: string[];
  breaks: string[];
}

export const PROFILES = Object.keys(ENTRIES) as Profile[];

export const FAULTS: Fault[] = PROFILES.flatMap((profile) =>
  Object.entries<Entry>(ENTRIES[profile]).map(([name, [claims, breaks]]) => ({
    profile,
    name,
    claims: claims.split(" ").filter(Boolean),
    breaks: breaks.split(" ").map((id) => `${profile}.${id}`),
  })),
);
