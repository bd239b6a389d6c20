import type { TestCase } from "../core/case-kind.js";
import { failed, timedOut } from "./case-runner.js";
import type { Finding, Rate } from "./finding.js";
import { type Shrinking, shrink } from "./shrink.js";

/** A case is repeated `most` times if that takes under `ms`, and `least` times if that takes under `atMostMs`. */
const REPEATS = { most: 10, ms: 1500, least: 4, atMostMs: 3000 };
/** A case that is flaky gets more repeats, so that a baseline can tell when it has got worse. */
const REPEATS_FOR_A_RATE = 100;
const MOST_ATTEMPTS = 10;

type Rig = Pick<Shrinking, "runner" | "pool">;

/** Shrinks a finding, and learns whether it recurs. If this is stopped, the finding stays valid. */
export async function refine(shrinking: Shrinking, finding: Finding): Promise<void> {
  const found = finding.trial;
  if (timedOut(found)) return refineHang(shrinking, finding);
  // A crash may be the work of earlier cases, and then no smaller one says anything.
  // After a kill or in a race it is more likely to be luck, and then only shrinking tells what it needs.
  const mayBeLeftOver = found.trace.breakdown && !found.testCase.kind.dependsOnTiming?.(found.testCase.data);
  if (mayBeLeftOver && !(await repeats(shrinking, finding, { untilFailure: true })).includes(true)) {
    Object.assign(finding, { rate: { failed: 0, of: REPEATS.least }, shrunk: true });
    return;
  }

  await shrink(shrinking, finding);
  const outcomes = await repeats(shrinking, finding);
  if (outcomes.every(Boolean)) return;
  // Where one case leaves something behind for the next, shrinking drops the calls that leave it.
  if (!outcomes[0] && new Set(outcomes.slice(1)).size <= 1 && (await failsAlone(shrinking, found.testCase))) {
    finding.trial = found;
    return shrink({ ...shrinking, isolated: true }, finding);
  }

  finding.rate = rateOf(outcomes);
  const attempts = Math.min(Math.ceil((3 * finding.rate.of) / finding.rate.failed), MOST_ATTEMPTS);
  if (finding.rate.failed > 0) await shrink({ ...shrinking, attempts }, finding);
  const { kind, data } = finding.trial.testCase;
  if (kind.dependsOnTiming?.(data)) return;
  const rate = await measureRate(shrinking, finding);
  finding.rate = rate.failed < rate.of || finding.trial === found ? rate : undefined;
  // A case that passes by chance without a feature does not show that the feature is needed.
  if (finding.rate) finding.needs = [];
}

/** A time-out counts once it has recurred. Shrinking waits briefly, and then its result gets the full time-out. */
async function refineHang(shrinking: Shrinking, finding: Finding): Promise<void> {
  const { runner, pool } = shrinking;
  const { testCase } = finding.trial;
  const smallest = { ...finding };
  if (performance.now() < shrinking.deadline) {
    if (!failed(await runner.run(pool, testCase, { brief: true }))) return;
    await shrink(shrinking, smallest);
  }
  for (const each of smallest.trial === finding.trial ? [smallest] : [smallest, finding]) {
    const trial = await runner.run(pool, each.trial.testCase);
    if (failed(trial)) return void Object.assign(finding, each, { trial, confirmed: true });
  }
}

async function failsAlone({ runner, pool }: Rig, testCase: TestCase): Promise<boolean> {
  for (let repeat = 0; repeat < REPEATS.least; repeat++) {
    await pool.restart();
    if (!failed(await runner.run(pool, testCase))) return false;
  }
  return true;
}

export async function measureRate(rig: Rig, finding: Finding): Promise<Rate> {
  return rateOf(await repeats(rig, finding, { most: REPEATS_FOR_A_RATE }));
}

function rateOf(outcomes: boolean[]): Rate {
  return { failed: outcomes.filter(Boolean).length, of: outcomes.length };
}

/** Repeats a finding's case in one fresh process, and says which repeats failed. */
async function repeats(
  { runner, pool }: Rig,
  finding: Finding,
  { most = REPEATS.most, untilFailure = false } = {},
): Promise<boolean[]> {
  await pool.restart();
  await pool.session().catch(() => {});
  const started = performance.now();
  const outcomes: boolean[] = [];
  const hasTime = (): boolean =>
    performance.now() - started < (outcomes.length < REPEATS.least ? REPEATS.atMostMs : REPEATS.ms);
  do {
    const trial = await runner.run(pool, finding.trial.testCase);
    // The log of a fresh process holds nothing that another case wrote.
    if (failed(trial) && outcomes.length === 0 && trial.log) finding.trial.log = trial.log;
    outcomes.push(failed(trial));
  } while (outcomes.length < most && hasTime() && !(untilFailure && outcomes.at(-1)));
  return outcomes;
}
