import type { z } from "zod";
import type { AdapterPool } from "../protocol/adapter-pool.js";
import { Breakdown } from "../protocol/breakdown.js";
import type { Claims } from "../protocol/claims.js";
import type { LimitName, Limits } from "../protocol/limits.js";
import type { Counterexample } from "./report.js";
import type { Terms } from "./requirement.js";
import { Stopped } from "./stopped.js";

/** How an answer differed from the spec, in words. */
export interface Difference {
  subject: string;
  expected: string;
  actual: string;
  hint?: string;
}

export interface Mismatch<Aspect extends string = string> extends Difference {
  /** The sort of difference, which some requirement `owns`. Baselines store it, so it never changes. */
  aspect: Aspect;
  /** Features that it seems to be about. They take the blame if there is no time to shrink the case. */
  suspects?: string[];
  /** Claims that this shows to be false. Waiting on them again would cost a time-out in every case. */
  disproves?: string[];
}

/** What happened when a case was run. */
export interface Trace {
  /** The first difference from the model. A breakdown without one gets the aspect `hang` or `crash`. */
  mismatch?: Mismatch;
  breakdown?: Breakdown;
  /** A wait ran to its time-out, and the run went on. */
  stalled?: boolean;
}

export type Exhibit = Pick<Counterexample, "size" | "lines" | "nodes" | "timeline">;

/** What a case would show and cost, by the model alone. The best value for its cost is sent first. */
export interface Coverage {
  /**
   * The situations that it would meet, each as a phrase that names no particular node. Some are essential to a
   * requirement, and the rest only steer the order of the cases. One that must be met several times may be repeated.
   */
  situations: string[];
  /** In proportion to the time that a real system would take over it, where one request is about 1. */
  cost: number;
}

/** A kind of case, and how to run, shrink and show one. Cases are plain JSON. */
export interface CaseKind<Case = unknown, T extends Trace = Trace> {
  /** Stored in saved cases, so it never changes. */
  name: string;
  schema: z.ZodType<Case>;
  /** Whether the spec settles the outcome for an implementation with these claims. Nothing else is sent. */
  sendable(data: Case, claims: Claims): boolean;

  /**
   * What the case uses that a case can do without, such as retries, odd ids or a call. Shrinking finds out which of
   * them a failure needs. The first of those that a requirement `owns` takes the blame, and the search goes on
   * without the first of all, so the most particular come first. A feature that is named after a value of
   * `limits.avoid` is taken out of the cases for an adapter with that limit, and gives a failure its hint.
   */
  features(data: Case): string[];
  /** The nearest cases that lack one of its features, best first. They may be of another kind. */
  without(data: Case, feature: string): TestCase[];
  /** A limit that forbids sending the case, other than one that is named by a feature. */
  brokenLimit?(data: Case, limits: Limits): LimitName | undefined;
  /** The case changed to suit such limits, where that is possible. */
  fitted?(data: Case, limits: Limits): Case;

  coverage(data: Case, terms: Terms): Coverage;
  run(data: Case, pool: AdapterPool): Promise<T>;
  /** The situations that a run with no mismatch did meet, where that is up to the implementation or to timing. */
  met?(trace: T, terms: Terms, predicted: string[]): string[];

  /** The case without all that its trace shows to have had no part in the failure. Shrinking tries these first. */
  relevant?(data: Case, trace: T): Iterable<Case>;
  /** Simpler cases, boldest first. They need not be sendable. */
  smaller?(data: Case, trace: T): Iterable<Case>;
  /** The same case under plainer names. Shrinking tries these last. */
  renamed?(data: Case): Iterable<Case>;
  exhibit(trace: T): Exhibit;

  /** Whether luck decides what the case shows, as with a kill or a race. A baseline does not rely on its pass. */
  dependsOnTiming?(data: Case): boolean;
  /** Multiplies the time-out. */
  timeoutFactor?(data: Case): number;
}

/** A case together with its kind. */
export interface TestCase {
  kind: CaseKind;
  data: unknown;
}

export function testCase<Case, T extends Trace>(kind: CaseKind<Case, T>, data: Case): TestCase {
  return { kind, data };
}

/** The same for equal cases. */
export function keyOf({ kind, data }: TestCase): string {
  return `${kind.name} ${JSON.stringify(data)}`;
}

export function featuresOf({ kind, data }: TestCase): string[] {
  return kind.features(data);
}

/** Runs an exchange that fills in `trace`. A mismatch that it has seen stands even if the run is stopped meanwhile. */
export async function traced<T extends Trace>(trace: T, exchange: () => Promise<unknown>): Promise<T> {
  try {
    await exchange();
  } catch (error) {
    if (error instanceof Breakdown) trace.breakdown = error;
    else if (!(error instanceof Stopped && trace.mismatch)) throw error;
  }
  return trace;
}

export function brokeDown(subject: string, { message, hint }: Breakdown): Difference {
  return { subject, expected: "an answer", actual: message, hint };
}

/** A trace's mismatch, or else its breakdown as one. */
export function mismatchOf({ mismatch, breakdown }: Trace): Mismatch | undefined {
  if (mismatch || !breakdown) return mismatch;
  return { aspect: breakdown.kind === "timeout" ? "hang" : "crash", ...brokeDown("the adapter", breakdown) };
}
