// Kept apart from what they name, so that `--help` need not load it.

export const BASELINE_NAMES = ["reference", "brute-force", "map", "graphology", "python", "cpp"] as const;

export type BaselineName = (typeof BASELINE_NAMES)[number];

export const SIZES = [1000, 3000, 10_000, 30_000, 100_000, 300_000, 1_000_000];
