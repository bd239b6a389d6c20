import { existsSync } from "node:fs";
import { join } from "node:path";
import { quote } from "../../text/excerpt.js";
import { UsageError } from "../../text/usage-error.js";
import { judgedNothing, type Report, type RequirementResult } from "../core/report.js";
import { PROFILES } from "../profiles/index.js";
import { CAPABILITIES } from "../profiles/registry.js";
import type { Launch } from "../protocol/peer.js";
import type { SavedCase } from "../runner/case-queue.js";
import { FLAKY_ATTEMPTS } from "../runner/defaults.js";
import type { StoredFiles, SuiteOptions } from "../runner/options.js";
import { runSuite } from "../runner/run-suite.js";
import {
  type Baseline,
  baselineIfAny,
  changeBaseline,
  claimNames,
  departures,
  readBaseline,
} from "./baseline.js";
import { Comparing } from "./comparing.js";
import { readCorpus, revive, saveCounterexamples } from "./corpus.js";
import { Recording } from "./recording.js";
import { expectWritable } from "./write-file.js";

interface StoredRunOptions extends Omit<SuiteOptions, "again" | "saved" | "known">, StoredFiles {
  /** Profiles and capabilities that must be claimed, as in `tracker:retry`. */
  require?: readonly string[];
  /** The command that repeats a run of these requirements, against this baseline if one is given. */
  again(ids: string[], seed: number, baseline?: string): string;
  /** The command that replays a saved case. */
  replayCommand(path: string): string;
}

interface StoredRun {
  report: Report;
  /** What the user should know of the baseline, though it does not fail the run. */
  notices: string[];
  /** Each writes files, and says what it wrote. They are apart so that one can fail without the others. */
  saves: (() => Promise<string[]>)[];
}

/** Runs the suite against a baseline and a corpus, if they are given. */
export async function runWithStored(launch: Launch, options: StoredRunOptions): Promise<StoredRun> {
  const { baseline: path, updateBaseline, corpus, shard, require = [] } = options;
  const claimable = claimNames(CAPABILITIES);
  const unknown = require.find((name) => !claimable.includes(name));
  if (unknown !== undefined)
    throw new UsageError(`--require ${quote(unknown)} is none of ${claimable.join(", ")}`);
  const former = await formerBaseline(options);
  const seed = options.seed ?? former?.seed;
  if (shard && seed === undefined) throw new UsageError("--shard needs --seed, the same for every shard");
  if (corpus) expectWritable(join(corpus, "case.json"));

  const recording = updateBaseline ? new Recording(former && new Comparing(former)) : undefined;
  const comparing = former && !recording ? new Comparing(former) : undefined;
  const saved = [
    ...(former && path
      ? knownCases(former, path, (id) => options.again([id], seed ?? former.seed, path)).map((each) => ({
          ...each,
          accepted: !recording,
        }))
      : []),
    ...(corpus ? await readCorpus(corpus, options.replayCommand) : []),
  ];
  const found = await runSuite(PROFILES, launch, {
    ...options,
    seed,
    saved,
    known: recording ?? comparing,
    again: (ids, seed) => options.again(ids, seed, comparing && path),
  });

  const claimed = claimNames(found.implementation.profiles);
  const problems = [
    ...found.problems,
    ...require
      .filter((name) => !claimed.includes(name))
      .map((name) => `${name} is required, and not claimed.`),
    ...(former && comparing ? departures(found, former) : []),
  ];
  // Such a run says too little to become the baseline.
  const unfit = recording && (problems.length > 0 || options.signal?.aborted || judgedNothing(found));
  if (unfit) problems.push("The baseline was left as it was.");
  const requirements = unfit ? found.requirements.map(unaccepted) : found.requirements;

  const saveCases = async (): Promise<string[]> =>
    (corpus ? saveCounterexamples(corpus, found) : []).map((file) => `saved ${file}`);
  const saveBaseline = async (): Promise<string[]> => {
    if (!path || !recording || unfit) return [];
    await changeBaseline(path, (current) => recording.baseline(found, current));
    const regressed = [...recording.regressed]
      .map(({ id }) => id)
      .sort()
      .join(", ");
    return [`wrote ${path}${regressed && `, which accepts cases that used to pass, of ${regressed}`}`];
  };
  return {
    report: { ...found, requirements, problems: problems.sort() },
    notices: former && comparing ? noticesOf(found, former, comparing) : [],
    saves: [saveCases, saveBaseline],
  };
}

async function formerBaseline({
  baseline,
  updateBaseline,
  shard,
}: StoredRunOptions): Promise<Baseline | undefined> {
  if (updateBaseline && !baseline) throw new UsageError("--update-baseline needs --baseline FILE");
  if (updateBaseline && shard) throw new UsageError("--update-baseline needs a whole run, not a shard");
  if (baseline === undefined) return undefined;
  if (updateBaseline) {
    expectWritable(baseline);
    return baselineIfAny(baseline);
  }
  if (existsSync(baseline)) return readBaseline(baseline);
  throw new UsageError(`there is no baseline ${baseline}; add --update-baseline to create it`);
}

/** Any of them may be flaky without that having shown, so each must pass many times to count as fixed. */
function knownCases({ known }: Baseline, path: string, again: (id: string) => string): SavedCase[] {
  return known.flatMap(({ id, case: stored }) =>
    stored ? [{ ...revive(id, stored, path, again(id)), attempts: FLAKY_ATTEMPTS }] : [],
  );
}

function unaccepted(row: RequirementResult): RequirementResult {
  return row.status === "known" ? { ...row, status: "failed" } : row;
}

function noticesOf({ requirements }: Report, baseline: Baseline, { forgotten }: Comparing): string[] {
  const hides = "so a known failure can hide a new one. Run with --update-baseline.";
  const passedFlaky = requirements.filter(
    ({ id, status }) => status === "passed" && baseline.known.some((known) => known.id === id && known.flaky),
  );
  return [
    baseline.baseline === 1 &&
      baseline.known.length > 0 &&
      `This baseline does not say which cases passed, ${hides}`,
    forgotten.length > 0 &&
      `The cases of ${forgotten.map(({ id }) => id).join(", ")} are not those that the baseline remembers, ${hides}`,
    ...passedFlaky.map(
      ({ id }) => `${id} is known to be flaky, and passed. If it is fixed, run with --update-baseline.`,
    ),
  ].filter((notice) => notice !== false);
}
