import type { Suite } from "../core/profile.js";
import type { ProfileProtocol } from "../protocol/profile-protocol.js";
import { board } from "./board/protocol.js";
import { graph } from "./graph/protocol.js";
import { order } from "./order/protocol.js";
import { plan } from "./plan/protocol.js";
import { tracker } from "./tracker/protocol.js";

/** One line for each profile. Its cases are loaded on demand, so that a process which only serves starts quickly. */
const REGISTRY = {
  order: { ...order, load: () => import("./order/suite.js") },
  plan: { ...plan, load: () => import("./plan/suite.js") },
  tracker: { ...tracker, load: () => import("./tracker/requirements.js") },
  board: { ...board, load: () => import("./board/requirements.js") },
  graph: { ...graph, load: () => import("./graph/suite/index.js") },
};

export type ProfileName = keyof typeof REGISTRY;

export type ProfileImplementations = {
  [Name in ProfileName]?: Parameters<(typeof REGISTRY)[Name]["serve"]>[0];
};

interface Registered extends ProfileProtocol {
  name: ProfileName;
  load(): Promise<{ suite: Suite }>;
}

export const PROTOCOLS = Object.values(REGISTRY) as Registered[];
export const PROFILE_NAMES = Object.keys(REGISTRY) as ProfileName[];

/** Every profile, with the capabilities that an implementation may claim for it. */
export const CAPABILITIES = Object.fromEntries(
  PROTOCOLS.map(({ name, capabilities }) => [name, capabilities]),
) as {
  [Name in ProfileName]: (typeof REGISTRY)[Name]["capabilities"];
};

export type Capability<Name extends ProfileName = ProfileName> = (typeof CAPABILITIES)[Name][number];
