// What the features share that make a script several runs.
import type { Random } from "../../../generators/random.js";
import { range } from "../../../generators/shapes.js";
import { FAILED, runsOf, type Script, type ScriptedRun, withSteps } from "../script.js";
import { changeSome, errors, leavesOf, preferably } from "./feature.js";

/** What the spec leaves open in a run that is resumed. */
export const NOT_RESUMED = ["allow-failure", "always", "skips", "targets", "joins", "empty-steps"];

export function withRuns(data: Script, runs: ScriptedRun[]): Script {
  const isPlain = runs.length <= 1 && runs[0]?.cancel === undefined;
  return { ...data, runs: isPlain ? undefined : runs };
}

export function someMoment(random: Random, { nodes }: Script): number {
  return random.int(0, nodes.length - 1);
}

/** One more step uses up its attempts the first time that it runs. */
export function failingOnce(random: Random, data: Script): Script {
  const among = preferably(data, ({ depends_on }) => depends_on.length > 0 || random.chance(0.3));
  return changeSome(
    random,
    data,
    0,
    ({ attempts = 1, before = [] }) => ({ before: [...errors(random, attempts, data), ...before] }),
    among,
  );
}

/** The script without one field of its runs. In a series, the second script has a failure in its place, so that there is still a run to resume. */
export function withoutField(data: Script, field: keyof ScriptedRun): Script[] {
  const rest = withRuns(
    data,
    runsOf(data).map((run) => ({ ...run, [field]: undefined })),
  );
  if (runsOf(rest).length === 1) return [rest];
  const leaves = leavesOf(rest);
  const failing = withSteps(rest, (step) => {
    const { attempts = 1, before = [], turn } = step;
    return leaves.includes(step)
      ? { before: [...range(attempts).map(() => ({ reply: FAILED, turn })), ...before] }
      : {};
  });
  return [rest, failing];
}
