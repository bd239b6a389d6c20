import { join } from "node:path";
import { quote } from "../../text/excerpt.js";
import { UsageError } from "../../text/usage-error.js";
import { counted } from "../../text/wording.js";
import type { Report, RequirementResult } from "../core/report.js";
import { withVerdict } from "../core/verdict.js";
import { PROFILES } from "../profiles/index.js";
import { CAPABILITIES } from "../profiles/registry.js";
import type { Launch } from "../protocol/peer.js";
import type { StoredFiles, SuiteOptions } from "../runner/options.js";
import { runSuite } from "../runner/run-suite.js";
import {
  type Baseline,
  baselineIfAny,
  changeBaseline,
  claimNames,
  existingBaseline,
  narrowings,
} from "./baseline.js";
import { Comparing } from "./comparing.js";
import { readCorpus, saveCounterexamples } from "./corpus.js";
import { Recording } from "./recording.js";
import { expectWritable } from "./write-file.js";

const OLD_BASELINE =
  "This baseline does not say what its failures are like or which cases passed, so a known failure can hide a new one. Run with --update-baseline.";

interface StoredRunOptions extends Omit<SuiteOptions, "again" | "saved" | "acceptance">, StoredFiles {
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

  const earlier =
    former && path
      ? new Comparing(former, path, (id) => options.again([id], seed ?? former.seed, path))
      : undefined;
  const recording = updateBaseline ? new Recording(earlier) : undefined;
  const comparing = recording ? undefined : earlier;
  const result = await runSuite(PROFILES, launch, {
    ...options,
    seed,
    saved: [...(earlier?.known ?? []), ...(corpus ? await readCorpus(corpus, options.replayCommand) : [])],
    acceptance: recording ?? comparing,
    again: (ids, seed) => options.again(ids, seed, comparing && path),
  });

  const found = result.report;
  const gone = comparing?.gone(result) ?? [];
  const idsGone = (flaky: boolean): string[] => [
    ...new Set(gone.filter((entry) => (entry.flaky ?? false) === flaky).map(({ id }) => id)),
  ];
  const claimed = claimNames(found.implementation.profiles);
  const problems = [
    ...found.problems,
    ...require
      .filter((name) => !claimed.includes(name))
      .map((name) => `${name} is required, and not claimed.`),
    ...(former && comparing ? narrowings(found, former) : []),
    ...idsGone(false).map(
      (id) => `${id} is a known failure that now passes. Run with --update-baseline to keep it that way.`,
    ),
  ];
  const notices = [
    ...(comparing && former?.known.some(({ like }) => !like) ? [OLD_BASELINE] : []),
    ...idsGone(true).map(
      (id) => `${id} is known to be flaky, and passed. If it is fixed, run with --update-baseline.`,
    ),
  ];
  // Such a run says too little to become the baseline.
  const judgedSome = found.requirements.some(({ status }) => status === "passed" || status === "known");
  const unfit = recording && (problems.length > 0 || options.signal?.aborted || !judgedSome);
  if (unfit) (problems.length > 0 ? problems : notices).push("The baseline was left as it was.");
  const requirements = unfit ? found.requirements.map(unaccepted) : found.requirements;

  const saveCases = async (): Promise<string[]> =>
    (corpus ? saveCounterexamples(corpus, found) : []).map((file) => `saved ${file}`);
  const saveBaseline = async (): Promise<string[]> => {
    if (!path || !recording || unfit) return [];
    await changeBaseline(path, (current) => recording.baseline(result, current));
    const { regressions } = recording;
    return [
      `wrote ${path}${regressions > 0 ? `, which accepts ${counted(regressions, "case")} that used to pass` : ""}`,
    ];
  };
  return {
    report: withVerdict({ ...found, requirements, problems: problems.sort() }),
    notices,
    saves: [saveCases, saveBaseline],
  };
}

async function formerBaseline({
  baseline,
  updateBaseline,
  shard,
}: StoredRunOptions): Promise<Baseline | undefined> {
  if (updateBaseline && !baseline) throw new UsageError("--update-baseline needs --baseline");
  if (updateBaseline && shard) throw new UsageError("--update-baseline needs a whole run, not a shard");
  if (baseline === undefined) return undefined;
  if (updateBaseline) {
    expectWritable(baseline);
    return baselineIfAny(baseline);
  }
  return existingBaseline(baseline);
}

function unaccepted(row: RequirementResult): RequirementResult {
  return row.status === "known" ? { ...row, status: "failed" } : row;
}
