import type { Terms } from "../../../core/requirement.js";
import { drawFor, type Random } from "../../../generators/random.js";
import { anyShape, shuffled } from "../../../generators/shapes.js";
import { mostNodes } from "../../nodes/limits.js";
import { LARGEST_DESCRIBED } from "../../nodes/situations.js";
import type { Example } from "../example.js";
import { FEATURES, withoutOpenParts } from "../features/index.js";
import { withFittingPlaceholders } from "../features/templates.js";
import { maySkip, Outlook } from "../outlook.js";
import { predict } from "../prediction.js";
import { type Script, withSteps } from "../script.js";
import { drawScript } from "./draw.js";
import { profile } from "./scheduled-run.js";
import { essentialSituations, RUN_REQUIREMENTS } from "./situations.js";

/** More than the turns of any one example. */
const TURNS_APART = 100;
const DRAWN = { size: 10, leastSize: 4, tries: 3 };
/** The features of single steps, which leave the rest of a run as it is. */
const OF_STEPS = Object.keys(FEATURES)
  .slice(0, Object.keys(FEATURES).indexOf("cancel"))
  .filter((name) => name !== "concurrency" && name !== "targets");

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
  return drawFor(["opening"], (random) => runs.map(({ parts }) => withDrawnPart(random, parts, most, terms)));
}

/** Where a run has room, a drawn graph joins its examples and mixes the features, if that costs it no situation. */
function withDrawnPart(random: Random, parts: Script[], most: number, terms: Terms): Script {
  const plain = together(random, parts);
  const size = Math.min(most - plain.nodes.length, DRAWN.size);
  const metIn = (data: Script): string[] => predict(data, terms).flatMap(essentialSituations);
  const wanted = size < DRAWN.leastSize || plain.runs ? undefined : metIn(plain);
  for (let tries = 0; wanted && tries < DRAWN.tries; tries++) {
    const part = drawScript(random, shuffled(random, anyShape(random, size)), {
      ...terms,
      among: OF_STEPS,
      opening: true,
    });
    const targets = plain.targets && random.some(part.nodes, 3).map(({ id }) => id);
    const mixed = withoutOpenParts(together(random, [...parts, { ...part, targets }]));
    if (mayStopEarly(mixed, terms)) continue;
    const met = metIn(mixed);
    if (wanted.every((situation) => met.includes(situation))) return mixed;
  }
  return plain;
}

/** An example may use other features than its own. It does without those that are not claimed. */
function withinClaims(data: Script, { claims }: Terms): Script {
  return Object.values(FEATURES).reduceRight(
    (rest, { needs, isIn, without }) =>
      needs && !claims.has(needs) && isIn(rest) ? withoutOpenParts(without(rest).at(-1) as Script) : rest,
    data,
  );
}

function mayFailRun(data: Script): boolean {
  const outlook = new Outlook(data);
  return data.nodes.some((step) => outlook.mayFail(step) && !step.allow_failure);
}

/** What such a run gets to show depends on which steps the runner takes first. */
function mayStopEarly(data: Script, { claims }: Terms): boolean {
  return !claims.has("continue") && mayFailRun(data);
}

/** The same for examples that can share a run, and nothing for one that needs a run of its own. */
function sharingKey(data: Script, terms: Terms): string | undefined {
  if (data.runs || mayStopEarly(data, terms)) return undefined;
  const outlook = new Outlook(data);
  const isWhole = !data.nodes.some((step) => outlook.mayFail(step) || maySkip(step));
  // Some situations need a run that succeeds, and some one in which every step gives an output.
  const outcome = mayFailRun(data) ? "fails" : isWhole ? "whole" : "succeeds";
  return JSON.stringify([outcome, data.concurrency, data.targets !== undefined]);
}

function together(random: Random, parts: Script[]): Script {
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
  return withFittingPlaceholders({
    ...apart[0],
    nodes: random.shuffle(apart.flatMap(({ nodes }) => nodes)),
    input: Object.assign({}, ...apart.map(({ input }) => input), { query: "q" }),
    targets: targets.length > 0 ? targets : undefined,
    settle: "result",
  });
}
