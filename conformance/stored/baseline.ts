import { existsSync, statSync } from "node:fs";
import { z } from "zod";
import { UsageError } from "../../text/usage-error.js";
import { type Report, reportSchema, storedCase } from "../core/report.js";
import { limitInWords } from "../protocol/limits.js";
import { withoutLinks } from "./prepare-outputs.js";
import { readStored } from "./read-stored.js";
import { jsonText, replaceFile } from "./write-file.js";

const knownFailure = z.object({
  id: z.string(),
  /** What a failure must be like to be accepted as this one. Without it, any failure of the requirement is. */
  like: z
    .object({
      aspect: z.string(),
      needs: z.array(z.string()),
      breakdown: z.enum(["crash", "hang"]).optional(),
    })
    .optional(),
  flaky: z.boolean().optional(),
  /** How often its case failed when it was repeated, if that was not every time. */
  rate: z.object({ failed: z.int().min(0), of: z.int().min(1) }).optional(),
  /** It runs first, so that whether the failure is still there does not depend on the seed. */
  case: storedCase.optional(),
});
export type KnownFailure = z.infer<typeof knownFailure>;

export const baselineFile = z.object({
  /** Versions 1 and 2 have no `like`, `rate` or `passedCases`. The `passed` of version 2 names cases that are no longer made. */
  baseline: z.literal([1, 2, 3]),
  /** Used where no `--seed` is given, so that a build turns red by a change to the code and not by luck. */
  seed: z.int(),
  claims: z.record(z.string(), z.array(z.string())),
  limits: reportSchema.shape.limits,
  known: z.array(knownFailure),
  /** For each profile with a known failure, the digests of the cases that passed. */
  passedCases: z.record(z.string(), z.string().regex(/^([\da-f]{8})*$/)).optional(),
});
export type Baseline = z.infer<typeof baselineFile>;

function readBaseline(path: string): Promise<Baseline> {
  return readStored(path, "baseline", baselineFile, 3);
}

export async function existingBaseline(path: string): Promise<Baseline> {
  if (existsSync(path)) return readBaseline(path);
  throw new UsageError(`there is no baseline ${path}; a check with --update-baseline creates it`);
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

/** The ways in which a run is narrower than its baseline says. Each fails the run. */
export function narrowings(report: Report, baseline: Baseline): string[] {
  const narrower = [...droppedClaims(report, baseline), ...tighterLimits(report, baseline)];
  return narrower.map((what) => `${what}. If that is meant, run with --update-baseline.`);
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
