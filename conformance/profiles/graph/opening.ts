import type { Terms } from "../../core/requirement.js";
import { drawFor } from "../../generators/random.js";
import { mostNodes } from "../nodes/limits.js";
import { LARGEST_DESCRIBED } from "../nodes/situations.js";
import type { Example } from "./example.js";
import { FEATURES, withoutOpenParts } from "./features/index.js";
import { maySkip, Outlook } from "./outlook.js";
import { profile } from "./scheduled-run.js";
import { type Script, withSteps } from "./script.js";
import { RUN_REQUIREMENTS } from "./situations.js";

/** More than the turns of any one example. */
const TURNS_APART = 100;

/**
 * The examples of the claimed requirements, side by side in as few runs as they can share. A real engine takes far
 * longer to begin a run than to take a step.
 */
export function openingScripts(terms: Terms): Script[] {
  const { claims, limits } = terms;
  const most = Math.min(mostNodes(limits), LARGEST_DESCRIBED);
  const claimed = RUN_REQUIREMENTS.filter(({ needs = [] }) => needs.every((claim) => claims.has(claim)));
  const runs: { key: string | undefined; parts: Script[] }[] = [];
  for (const { alone, ...given } of claimed.flatMap(({ examples }): Example[] => examples)) {
    const part = withinClaims(given, terms);
    const key = alone ? undefined : sharingKey(part, terms);
    const size = (parts: Script[]): number =>
      parts.reduce((sum, { nodes }) => sum + nodes.length, part.nodes.length);
    const shared = runs.find((run) => key !== undefined && run.key === key && size(run.parts) <= most);
    if (shared) shared.parts.push(part);
    else runs.push({ key, parts: [part] });
  }
  return drawFor(["opening"], (random) =>
    runs.map(({ parts }) => {
      const data = together(parts);
      return { ...data, nodes: random.shuffle(data.nodes) };
    }),
  );
}

/** An example may use other features than its own. It does without those that are not claimed. */
function withinClaims(data: Script, { claims }: Terms): Script {
  return Object.values(FEATURES).reduceRight(
    (rest, { needs, isIn, without }) =>
      needs && !claims.has(needs) && isIn(rest) ? withoutOpenParts(without(rest).at(-1) as Script) : rest,
    data,
  );
}

/** The same for examples that can share a run, and nothing for one that needs a run of its own. */
function sharingKey(data: Script, { claims }: Terms): string | undefined {
  const outlook = new Outlook(data);
  const failing = data.nodes.filter((step) => outlook.mayFail(step));
  const fails = failing.some(({ allow_failure }) => !allow_failure);
  if (data.runs || (fails && !claims.has("continue"))) return undefined;
  // Some situations need a run that succeeds, and some one in which every step gives an output.
  const outcome = fails ? "fails" : failing.length > 0 || data.nodes.some(maySkip) ? "succeeds" : "whole";
  return JSON.stringify([outcome, data.concurrency, data.targets !== undefined]);
}

function together(parts: Script[]): Script {
  const apart = parts.map((part, place) => {
    const later = (turn: number): number => turn + place * TURNS_APART;
    const renamed = profile.rename(part, (id) => (place === 0 ? id : `${id}${place}`));
    return withSteps(renamed, ({ turn, before, reply }) => ({
      turn: later(turn),
      before: before?.map((each) => ({ ...each, turn: later(each.turn) })),
      // No two steps give the same plain output, so that one which is taken for another shows.
      reply:
        "output" in reply && reply.output === `out${turn + 1}` ? { output: `out${later(turn + 1)}` } : reply,
    }));
  });
  const targets = apart.flatMap(({ targets = [] }) => targets);
  return {
    ...apart[0],
    nodes: apart.flatMap(({ nodes }) => nodes),
    input: Object.assign({ query: "q" }, ...apart.map(({ input }) => input)),
    targets: targets.length > 0 ? targets : undefined,
    settle: "result",
  };
}
