import { statSync } from "node:fs";
import { z } from "zod";
import { UsageError } from "../../text/usage-error.js";
import { type Report, reportSchema, storedCase } from "../core/report.js";
import { limitInWords } from "../protocol/limits.js";
import { type PassedCases, passedCases } from "./passed-cases.js";
import { withoutLinks } from "./prepare-outputs.js";
import { readStored } from "./read-stored.js";
import { jsonText, replaceFile } from "./write-file.js";

export const baselineFile = z.object({
  /** Version 1 has no `limits`, `flaky` or `passed`. */
  baseline: z.literal([1, 2]),
  /** Used where no `--seed` is given, so that a build turns red by a change to the code and not by luck. */
  seed: z.int(),
  claims: z.record(z.string(), z.array(z.string())),
  limits: reportSchema.shape.limits,
  /** A failure keeps its case, so that whether it still fails does not depend on the seed. */
  known: z.array(z.object({ id: z.string(), flaky: z.boolean().optional(), case: storedCase.optional() })),
  /** The cases that passed, in the profiles that have a known failure. */
  passed: z.array(passedCases).optional(),
});
export type Baseline = z.infer<typeof baselineFile>;

export function readBaseline(path: string): Promise<Baseline> {
  return readStored(path, "baseline", baselineFile, 2);
}

/** Nothing if the file is missing or empty. */
export async function baselineIfAny(path: string): Promise<Baseline | undefined> {
  return statSync(path, { throwIfNoEntry: false })?.size ? readBaseline(path) : undefined;
}

/** The wait outlasts the ten seconds after which the lock of a killed process is taken over. */
const LOCK_RETRIES = { retries: 300, factor: 1, minTimeout: 100 };

/** Reads the file again under a lock, so that what another run has written meanwhile is kept. */
export async function changeBaseline(path: string, change: (current?: Baseline) => Baseline): Promise<void> {
  const { lock } = await import("proper-lockfile");
  const file = withoutLinks(path);
  const release = await lock(file, { realpath: false, retries: LOCK_RETRIES }).catch((error: Error) => {
    throw new UsageError(`cannot write ${path}: ${error.message}`);
  });
  try {
    replaceFile(file, jsonText(change(await baselineIfAny(path))));
  } finally {
    await release();
  }
}

/** `tracker` and `tracker:retry`, for each profile and capability. */
export function claimNames(profiles: Readonly<Record<string, readonly string[]>>): string[] {
  return Object.entries(profiles).flatMap(([profile, claimed]) => [
    profile,
    ...claimed.map((name) => `${profile}:${name}`),
  ]);
}

/** A run's failures, and those of `former` that it did not test. */
export function knownAfter({ requirements, incomplete }: Report, former?: Baseline): Baseline["known"] {
  const failing = requirements.flatMap(({ id, counterexample }) =>
    counterexample ? [{ id, flaky: counterexample.flaky, case: counterexample.case }] : [],
  );
  const untested = (former?.known ?? []).filter(({ id }) => {
    const row = requirements.find((other) => other.id === id);
    return !row || (row.status === "skipped" && (row.cases > 0 || incomplete));
  });
  return [...failing, ...untested].sort((a, b) => (a.id < b.id ? -1 : 1));
}

export function baselineOf(report: Report, known: Baseline["known"], passed: PassedCases[]): Baseline {
  const { seed, implementation, limits } = report;
  return { baseline: 2, seed, claims: implementation.profiles, limits, known, passed };
}

/** The ways in which a run is better or narrower than its baseline says. Each fails the run. */
export function departures(report: Report, baseline: Baseline): string[] {
  const narrower = [...droppedClaims(report, baseline), ...tighterLimits(report, baseline)];
  // A flaky failure can pass by chance, however often it is tried.
  const fixed = report.requirements.filter(
    ({ id, status }) =>
      status === "passed" && baseline.known.some((known) => known.id === id && !known.flaky),
  );
  return [
    ...narrower.map((what) => `${what}. If that is meant, run with --update-baseline.`),
    ...fixed.map(
      ({ id }) => `${id} is a known failure that now passes. Run with --update-baseline to keep it that way.`,
    ),
  ];
}

function droppedClaims({ implementation }: Report, baseline: Baseline): string[] {
  const claimed = claimNames(implementation.profiles);
  const dropped = claimNames(baseline.claims).filter((name) => !claimed.includes(name));
  return dropped
    .filter((name) => !name.includes(":") || !dropped.includes(name.split(":")[0] as string))
    .map((name) => `${name} is claimed in the baseline, and no longer by the adapter`);
}

function tighterLimits({ limits: now = {} }: Report, { limits: then = {} }: Baseline): string[] {
  const lower = (["workers", "nodes"] as const).filter(
    (name) => (now[name] ?? Infinity) < (then[name] ?? Infinity),
  );
  const avoided = (now.avoid ?? []).filter((name) => !then.avoid?.includes(name));
  return [...lower, ...avoided].map(
    (name) => `${limitInWords(now, name)}, which is a tighter limit than the baseline has`,
  );
}
