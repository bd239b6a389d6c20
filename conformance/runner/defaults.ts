export const DEFAULT_RUNS = 100;
export const THOROUGH_RUNS = 1000;
export const DEFAULT_SETTLE = 100;
export const DEFAULT_TIMEOUT = 5000;
/** Ten times this still fits a timer. */
export const MAX_TIMEOUT = 86_400_000;
/** In seconds. It fits a timer too. */
export const MAX_BUDGET = 1_000_000;
export const MAX_JOBS = 64;
