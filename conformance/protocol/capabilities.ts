/** Every profile, with the capabilities that an implementation may claim for it. */
export const CAPABILITIES = {
  order: ["stable", "validates", "scale"],
  plan: ["scale"],
  tracker: [
    "forced",
    "strict",
    "render",
    "retry",
    "causes",
    "edges",
    "queue",
    "subtasks",
    "durable",
    "shared",
    "scale",
  ],
  graph: ["validates", "parallel", "eager", "continue", "results", "limit", "refs", "scale"],
} as const;

export type ProfileName = keyof typeof CAPABILITIES;
export type Capability<P extends ProfileName = ProfileName> = (typeof CAPABILITIES)[P][number];

export const PROFILE_NAMES = Object.keys(CAPABILITIES) as ProfileName[];
