import { featuresOf, keyOf, type TestCase } from "../core/case-kind.js";
import type { AdapterPool } from "../protocol/adapter-pool.js";
import type { Avoidable } from "../protocol/limits.js";
import { type CaseRunner, type Failure, failed, timedOut } from "./case-runner.js";
import { type Finding, shows, symptomOf } from "./finding.js";
import { fitted } from "./fitting.js";

/** Shrinking gives up once it has used both parts of one of these, so a slow adapter still gets far on a small case. */
const EFFORTS = [
  { ms: 10_000, runs: 500 },
  { ms: 30_000, runs: 150 },
];
/** Counted and not timed, so that a busy machine arrives at the same counterexample. */
const MOST_TIMEOUTS = 60;
const ODD_IDS: Avoidable = "odd-ids";

export interface Shrinking {
  runner: CaseRunner;
  pool: AdapterPool;
  /** When to stop, by `performance.now()`. */
  deadline: number;
  /** The faults that have been found before. A smaller case that shows one of those is not taken. */
  earlier: readonly Finding[];
  /** How often each candidate is tried: once by default. */
  attempts?: number;
  /** Whether each candidate is run in a fresh process. */
  isolated?: boolean;
  /** The ids may be the user's own, and so are to stay. */
  keepsIds?: boolean;
}

/** A simpler case, and the feature that it tries to do without. */
type Simpler = [testCase: TestCase, feature?: string];

/** A wrong answer, a hang and each kind of crash are kept apart. A mere stall may turn out to be a wrong answer. */
function failsAlike(trial: Failure, best: Failure): boolean {
  if (timedOut(trial)) return timedOut(best);
  return trial.trace.breakdown?.kind === best.trace.breakdown?.kind;
}

/** First what the trace shows to be irrelevant goes, then each feature, and then steps and values. */
function* simplerThan({ testCase, trace }: Failure, keepsIds: boolean): Generator<Simpler> {
  const { kind, data } = testCase;
  for (const part of kind.relevant?.(data, trace) ?? []) yield [{ kind, data: part }];
  for (const feature of featuresOf(testCase).filter((each) => !keepsIds || each !== ODD_IDS))
    for (const other of kind.without(data, feature)) yield [other, feature];
  for (const smaller of kind.smaller?.(data, trace) ?? []) yield [{ kind, data: smaller }];
}

function* renamings({ testCase }: Failure): Generator<Simpler> {
  const { kind, data } = testCase;
  for (const other of kind.renamed?.(data) ?? []) yield [{ kind, data: other }];
}

/**
 * Replaces a finding's case with the smallest that fails in the same way, and notes the features that it needs.
 * It works on the case's data, because saved cases and users' graphs have no generator.
 */
export async function shrink(shrinking: Shrinking, finding: Finding): Promise<void> {
  const { runner, pool, deadline, earlier, attempts = 1, isolated, keepsIds = false } = shrinking;
  const found = finding.trial;
  const hangs = timedOut(found);
  const started = performance.now();
  const tried = new Set([keyOf(found.testCase)]);
  /** The features without which a case has passed. */
  const needed = new Set<string>();
  let [runs, timeouts] = [0, 0];

  function mustStop(): boolean {
    const now = performance.now();
    return (
      now > deadline ||
      timeouts >= MOST_TIMEOUTS ||
      EFFORTS.some((effort) => runs >= effort.runs && now - started > effort.ms)
    );
  }

  async function stillFails(testCase: TestCase): Promise<boolean> {
    for (let attempt = 0; attempt < attempts; attempt++) {
      if (isolated) await pool.restart();
      // A wait that is cut short could pass for a case that needs its feature, so none is until a hang has shown.
      const brief = hangs || timeouts > 0 || earlier.some(({ trial }) => timedOut(trial));
      const trial = await runner.run(pool, testCase, { brief });
      runs++;
      if (timedOut(trial)) timeouts++;
      if (!failed(trial) || !failsAlike(trial, finding.trial)) continue;
      const other = earlier.find((each) => !each.rate && shows(trial, symptomOf(each)));
      finding.sameFaultAs = other;
      if (other) return false;
      finding.trial = trial;
      return true;
    }
    return false;
  }

  /** Takes the simpler cases that fail until none does. It gives false if it had to stop before that. */
  async function descend(candidates: (trial: Failure) => Iterable<Simpler>, from = 0): Promise<boolean> {
    const features = featuresOf(finding.trial.testCase);
    let position = -1;
    for (const [simpler, feature] of candidates(finding.trial)) {
      if (++position < from) continue;
      const testCase = fitted(simpler, runner.terms);
      if (!testCase || tried.has(keyOf(testCase))) continue;
      // A case that gains a feature could fail for a new reason.
      if (feature === undefined && featuresOf(testCase).some((each) => !features.includes(each))) continue;
      if (mustStop()) return false;
      tried.add(keyOf(testCase));
      const fails = await stillFails(testCase);
      if (feature !== undefined && !fails) needed.add(feature);
      finding.needs = featuresOf(finding.trial.testCase).filter((each) => needed.has(each));
      // Bolder cases than the one that just failed are unlikely to fail now, so they are tried last.
      if (fails) return descend(candidates, position);
    }
    return from === 0 || descend(candidates);
  }

  Object.assign(finding, { needs: [], shrunk: false });
  if (!(await descend((trial) => simplerThan(trial, keepsIds)))) return;
  const { trial, sameFaultAs } = finding;
  // Ids that are to stay are changed all the same, to learn whether the failure needs them.
  finding.shrunk = await descend(renamings);
  if (finding.shrunk) finding.needs = featuresOf(finding.trial.testCase);
  finding.sameFaultAs ??= sameFaultAs;
  if (keepsIds) finding.trial = trial;
}
