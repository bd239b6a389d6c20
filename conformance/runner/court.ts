import type { Capability } from "../protocol/capabilities.js";
import type { Claims } from "../protocol/hello.js";
import {
  brokeDown,
  type Mismatch,
  type Profile,
  type Requirement,
  type Specimen,
  type Trace,
  unclaimed,
} from "./requirement.js";
import type { Rig } from "./rig.js";

/** One run of one case, and the requirements that it broke. */
export interface Trial {
  specimen: Specimen;
  trace: Trace;
  broken: Map<Requirement, Mismatch>;
  /** The adapter broke down, and no judge could say why. */
  unexplained?: boolean;
}

export function timedOut({ trace }: Trial): boolean {
  return trace.stalled === true || trace.breakdown?.kind === "timeout";
}

/** Runs the cases of one profile, and decides which requirement each failure breaks. */
export class Court {
  /** How many waits have run to the full time-out. */
  timeouts = 0;
  readonly disproved = new Set<Capability>();
  readonly #inForce: Requirement[];

  constructor(
    readonly profile: Profile,
    readonly claims: Claims,
    readonly rig: Rig,
  ) {
    this.#inForce = profile.requirements.filter((requirement) => unclaimed(requirement, claims).length === 0);
  }

  /** The claims that have not been disproved, and those that the requirement is about. */
  standing(underTest: Requirement | undefined): Claims {
    if (this.disproved.size === 0) return this.claims;
    return new Set(
      [...this.claims].filter((claim) => !this.disproved.has(claim) || underTest?.needs?.includes(claim)),
    );
  }

  /** `timeout` is for shrinking, which has a budget of its own. */
  async try(underTest: Requirement, specimen: Specimen, timeout?: number): Promise<Trial> {
    const trial = await this.#run(underTest, specimen, timeout);
    const [mismatch] = trial.broken.values();
    if (!mismatch || !underTest.controls || specimen.kind !== underTest.kind) return trial;
    if (underTest.judge?.(trial.trace)) return trial;

    for (const control of underTest.controls(specimen.data)) {
      const controlled = await this.#run(undefined, control, timeout);
      if (controlled.broken.size > 0) return controlled;
    }
    const { disproves: _, ...plain } = mismatch;
    return { ...trial, broken: new Map([[underTest, plain]]), unexplained: false };
  }

  async #run(underTest: Requirement | undefined, specimen: Specimen, timeout?: number): Promise<Trial> {
    const { kind, data } = specimen;
    this.rig.begin(this.standing(underTest), (timeout ?? this.rig.timeout) * (kind.patience ?? 1));
    const trace = await kind.run(data, this.rig);
    // This also catches a breakdown just after the last reply, which no wait was left to see.
    const late = await this.rig.sweep();
    trace.breakdown ??= late;

    const broken = new Map<Requirement, Mismatch>();
    for (const requirement of this.#inForce) {
      const mismatch = requirement.kind === kind ? requirement.judge?.(trace) : undefined;
      if (mismatch) broken.set(requirement, mismatch);
    }
    const unowned = trace.mismatch ?? (trace.breakdown && brokeDown("the adapter", trace.breakdown));
    const unexplained = broken.size === 0 && trace.breakdown !== undefined;
    if (broken.size === 0 && unowned) {
      const concerned = underTest && (underTest.kind !== kind || !unexplained || underTest.reached(trace));
      broken.set(concerned ? underTest : this.profile.answersForCrashes, unowned);
    }

    const trial = { specimen, trace, broken, unexplained };
    if (timedOut(trial) && timeout === undefined) this.timeouts++;
    return trial;
  }
}
