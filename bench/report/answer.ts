import { isClear, isTrusted, judgeGrowth, LEAST_PASSED_SIZE, SPAN } from "../results/growth.js";
import type { Point, Results, Series, WorkloadResult } from "../results/results.js";
import { areAlike, timeOf } from "../results/results.js";
import { TRACKER_WORKLOADS } from "../workloads/tracker-workloads.js";
import { count, duration, nounOf } from "./numbers.js";

export const MARKS = { exceeds: "✗", wrong: "✗", meets: "✓", unclear: "?" };

/** One thing that a run found out about the subject under test. */
export interface Finding {
  verdict: Series["verdict"];
  sentence: string;
  /** The workloads that it holds for. */
  where: string;
}

/** The result of the subject under test on one workload. */
interface Tested extends Series {
  workload: WorkloadResult;
}

const PHASES: Record<string, string> = {
  build: "starting a run",
  control: "a run that succeeds",
  leaf: "a rerun of one leaf",
  root: "a rerun from the root",
};

/** What was found, in a few sentences: bad news before good, and the cascade before the rest. */
export function answerOf(results: Results): Finding[] {
  const all = results.workloads.flatMap((workload) =>
    workload.series.slice(0, 1).map((series): Tested => ({ ...series, workload })),
  );
  // A crash at some size leaves the smaller sizes valid. A wrong answer does not.
  const having = (verdict: Series["verdict"]): Tested[] =>
    all.filter((one) => one.stopped?.why !== "wrong" && growthOf(one).verdict === verdict);
  const hasBoth = new Set(all.map(({ workload }) => nounOf(workload))).size > 1;
  const growth = (verdict: Series["verdict"]): Finding[] =>
    groups(having(verdict), (one) => topicOf(one, hasBoth) ?? "")
      .map((some) => ({ some, topic: topicOf(some[0], hasBoth) ?? some[0].workload.name }))
      .sort((a, b) => Number(b.topic.endsWith("cascade")) - Number(a.topic.endsWith("cascade")))
      .map(({ some, topic }) => ({
        verdict,
        sentence: growthSentence(topic, some[0], results),
        where: shapesOf(some),
      }));
  const stopped = all.filter(({ stopped }) => stopped?.detail);
  const unclear = having("unclear").filter((one) => !stopped.includes(one));
  const [stops, doubts] = [grouped(stopped, "wrong", stopSentence), grouped(unclear, "unclear", remedy)];
  return [...growth("exceeds"), ...stops, ...growth("meets"), ...doubts];
}

/** A tracker's workloads that are no cascade have no topic. They share a sentence, which is about the first of them. */
function topicOf({ workload: { name, phase, stated } }: Tested, namesProfile: boolean): string | undefined {
  if (stated === 0) return "a small cascade";
  if (phase && phase !== "cascade") return PHASES[phase];
  if (TRACKER_WORKLOADS.some((one) => one.name === name && !one.isCascade)) return undefined;
  return namesProfile ? `the ${phase ? "runner" : "tracker"}'s cascade` : "the cascade";
}

/** A verdict in a word or two. */
export function verdictWords(series: Series, { stated }: WorkloadResult): string {
  if (series.verdict === "wrong") return series.stopped?.why === "crash" ? "crashed" : "wrong answer";
  if (series.verdict === "unclear") return "unclear";
  if (series.verdict === "meets") return stated === 0 ? "constant" : "linear";
  return stated === 0 ? "rescans" : (series.exponent ?? 0) > 2.5 ? "quadratic or worse" : "quadratic";
}

/** The points of two series at the largest size that both repeated, or else that both reached. */
export function lastInCommon(one: Series, other: Series): [Point, Point] | undefined {
  const pairs = one.points.flatMap((ours) =>
    other.points.filter(({ size }) => size === ours.size).map((theirs): [Point, Point] => [ours, theirs]),
  );
  return pairs.findLast((pair) => pair.every(isTrusted)) ?? pairs.at(-1);
}

function growthOf(one: Tested): ReturnType<typeof judgeGrowth> {
  return judgeGrowth(one, one.workload.stated);
}

function growthSentence(topic: string, one: Tested, { subjects }: Results): string {
  const { workload, points } = one;
  const { from, ...growth } = growthOf(one);
  const last = points.at(-1) as Point;
  const at = (point: Point): string => `${duration(timeOf(point))} at ${count(point.size)}`;
  const word = verdictWords({ ...one, ...growth }, workload);
  const mayBeLess = word === "linear" && (growth.exponent ?? 0) < 0.7;
  const claim = word === "rescans" ? "pays for the whole list" : `is ${word}${mayBeLess ? " at worst" : ""}`;
  const noun = nounOf(workload);
  const times = from
    ? `${at(from)} ${noun}, ${at(last)}`
    : `${isClear(last) ? "" : "at most "}${at(last)} ${noun}`;

  const baseline = workload.series.slice(1).find((other) => areAlike(one, other) && other.points.length > 0);
  const [, theirs] = (baseline && lastInCommon(one, baseline)) ?? [];
  const name = subjects.find(({ id }) => id === baseline?.subject)?.name;
  const beside =
    theirs && isTrusted(theirs) && theirs.size * SPAN >= last.size
      ? `; ${name} takes ${theirs.size === last.size ? duration(timeOf(theirs)) : at(theirs)}`
      : "";
  return `${topic} ${claim}: ${times}${beside}`;
}

function stopSentence({ stopped, workload }: Tested): string {
  const { size = 0, why, detail = "" } = stopped ?? {};
  const at = `at ${count(size)} ${nounOf(workload)}`;
  if (why === "wrong")
    return `it gives a wrong answer ${at}: ${detail} (dagcheck check finds the smallest case)`;
  if (why === "timeout") return `it times out ${at}`;
  const overflows = /recursion|call stack|stack ?overflow|overflowed its stack/i.test(detail);
  return overflows ? `it overflows the stack ${at}` : `it crashes ${at}: ${detail}`;
}

/** What would settle an unclear verdict. */
function remedy(one: Tested): string {
  const { stopped, points } = one;
  const { needs, exponent } = growthOf(one);
  const more = "raise --budget, or spend it on these with --only";
  if (points.length === 0) return `not measured in the time: ${more}`;
  if (needs === "more trials") return `unclear until the largest sizes are repeated: ${more}`;
  const size = points.at(-1)?.size ?? 0;
  const wanted = size < LEAST_PASSED_SIZE ? `${count(LEAST_PASSED_SIZE)} or more` : "a larger size";
  if (stopped) return `unclear without a time at ${wanted}: ${more}`;
  return exponent === null || size < LEAST_PASSED_SIZE
    ? `unclear without three clear times over a factor of ten, up to ${wanted}: widen --sizes, if limits.nodes allows`
    : "unclear: the growth lies between the stated cost and the next worse one";
}

function grouped(all: Tested[], verdict: Finding["verdict"], sentenceOf: (one: Tested) => string): Finding[] {
  return groups(all, sentenceOf).map((some) => ({
    verdict,
    sentence: sentenceOf(some[0]),
    where: some.map(({ workload }) => workload.name).join(", "),
  }));
}

function groups(all: Tested[], keyOf: (one: Tested) => string): [Tested, ...Tested[]][] {
  const keys = [...new Set(all.map(keyOf))];
  return keys.map((key) => all.filter((one) => keyOf(one) === key) as [Tested, ...Tested[]]);
}

/** The sentence names a runner's phase, so `graph.chain.build` is just `chain` here. */
function shapesOf(some: Tested[]): string {
  const [first, ...rest] = some.map(({ workload: { name } }) => name.split(".")[1] ?? name);
  return rest.length > 0 ? `${first}, and likewise on ${rest.join(", ")}` : `${first}`;
}
