import type { Action, Case } from "./case.js";

export const PROFILES = ["tracker", "graph"] as const;
export type Profile = (typeof PROFILES)[number];

/** A part of a trial that is timed by itself. A tracker's trial has one, `calls`. */
export type Phase = "calls" | "build" | "cascade" | "control" | "leaf" | "root";

export interface Workload {
  profile: Profile;
  /** The capability that a subject must claim to run it. */
  needs?: string;
  /** What `--only` calls it. The runs of one shape share this name, also across profiles. */
  name: string;
  /** Each phase has a result of its own. */
  phases: { phase: Phase; name: string; title: string }[];
  /** What a case's `units` count. */
  unit: "edge" | "task";
  /** The exponent of the stated cost, in the size of the graph. */
  stated: 0 | 1;
  /** Whether its first phase is a failure cascade. Those are measured first. */
  isCascade?: boolean;
  /** The sizes that it can be made at, given those asked for. Default: the same. */
  sizes?(asked: number[]): number[];
  make(size: number, seed: number): Case;
}

/** What a workload times, which is the same at every size. */
export function actionOf({ make }: Workload): Action["kind"] {
  return make(10, 1).action.kind;
}

/** Whether some task has two dependents, which is the same at every size that has room for the shape. */
export function fansOut({ make, sizes }: Workload): boolean {
  const { dependencies } = make(sizes?.([100]).at(-1) ?? 100, 1);
  return new Set(dependencies).size < dependencies.length;
}
