// Kept apart from what they name, so that `--help` need not load it.

export const BASELINE_NAMES = ["map", "python", "reference", "brute-force", "graphology", "cpp"] as const;
export type BaselineName = (typeof BASELINE_NAMES)[number];
