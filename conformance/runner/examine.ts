import { type CaseSettings, casesOf } from "./cases.js";
import { type Court, type Trial, timedOut } from "./court.js";
import type { Requirement } from "./requirement.js";

/** After this many cases that cost a new process for another requirement's fault, the rest are left. */
const MAX_RESTARTS = 5;

export interface Finding {
  requirement: Requirement;
  foundBy: Requirement;
  trial: Trial;
  /** Set for a saved case. */
  again?: string;
}

export interface Examination {
  cases: number;
  tally: number;
  exhausted?: string;
  /** The first failure of each requirement that these cases broke. */
  findings: Finding[];
  /** Other requirements' faults kept this one from being tested in full. */
  masked: boolean;
}

/** Runs a requirement's cases until one breaks it. */
export async function examine(
  court: Court,
  requirement: Requirement,
  settings: CaseSettings,
  onCase: (cases: number) => void,
): Promise<Examination> {
  const progress: { reached: boolean; exhausted?: string } = { reached: false };
  const findings = new Map<Requirement, Finding>();
  let cases = 0;
  let tally = 0;
  let restarts = 0;
  let cutShort = false;

  for (const { specimen, again } of casesOf(requirement, court.claims, settings, progress)) {
    const lost = court.rig.lost;
    let trial: Trial;
    let disproved: number;
    do {
      disproved = court.disproved.size;
      trial = await court.try(requirement, specimen);
      for (const [broken, mismatch] of trial.broken) {
        if (!findings.has(broken))
          findings.set(broken, { requirement: broken, foundBy: requirement, trial, again });
        for (const claim of mismatch.disproves ?? []) court.disproved.add(claim);
      }
      // Without the disproved claim, the same case can still test this requirement.
    } while (court.disproved.size > disproved && !trial.broken.has(requirement));

    onCase(++cases);
    if (trial.broken.has(requirement)) break;
    if (trial.broken.size === 0 && specimen.kind === requirement.kind) {
      progress.reached ||= requirement.reached(trial.trace);
      tally += requirement.tally?.count(trial.trace) ?? 0;
    }
    cutShort =
      timedOut(trial) || (trial.broken.size > 0 && court.rig.lost > lost && ++restarts >= MAX_RESTARTS);
    if (cutShort) break;
  }

  if (!progress.reached && findings.size === 0 && !settings.replay) {
    throw new Error(
      `the suite is at fault: no case of ${requirement.id} reached the situation that it is about`,
    );
  }
  const masked = !findings.has(requirement) && findings.size > 0 && (cutShort || !progress.reached);
  return { cases, tally, exhausted: progress.exhausted, findings: [...findings.values()], masked };
}
