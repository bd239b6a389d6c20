import type { Terms } from "../../../core/requirement.js";
import type { Random } from "../../../generators/random.js";
import { LARGEST_DENSE, range } from "../../../generators/shapes.js";
import type { Node } from "../../../protocol/messages.js";
import { changeSome } from "../features/feature.js";
import { canMix, FEATURES, withoutOpenParts } from "../features/index.js";
import { bareScript, type Script, type ScriptedStep, withSteps } from "../script.js";

export interface ScriptOptions extends Terms {
  /** The script is a candidate for the opening, where no feature is rare. */
  opening?: boolean;
  /** It waits for late starts, which takes time. */
  waits?: boolean;
  /** The features to choose from: all by default. */
  among?: readonly string[];
}

/** A script on a valid graph, with a random part of the features that are claimed. */
export function drawScript(random: Random, nodes: Node[], options: ScriptOptions): Script {
  const { claims, opening, among = Object.keys(FEATURES) } = options;
  const data = scheduled(random, bareScript(nodes));
  if (nodes.length === 0) return data;

  const claimed = Object.entries(FEATURES).filter(
    ([name, { add, needs }]) => add && among.includes(name) && (!needs || claims.has(needs)),
  );
  // About this many features, so that each is also met with few others to get in its way.
  const odds = Math.min(
    0.6,
    random.pick(opening ? [4, 7] : nodes.length > LARGEST_DENSE ? [0.5, 2] : [1, 2, 4, 7]) /
      Math.max(1, claimed.length),
  );
  const chosen: string[] = [];
  for (const [name, { rarity = 1 }] of random.shuffle(claimed)) {
    // Nearly every feature has something to say about failures.
    const chance = name === "failures" ? 0.45 : odds * (opening ? 1 : rarity);
    if (random.chance(chance) && canMix([...chosen, name])) chosen.push(name);
  }
  const featured = claimed.reduce(
    (script, [name, { add }]) => (add && chosen.includes(name) ? add(random, script, options) : script),
    data,
  );
  return withoutOpenParts(options.waits ? waiting(random, featured) : featured);
}

/** A random order of replies, some of them several at a time or as soon as the step starts. */
function scheduled(random: Random, data: Script): Script {
  const count = data.nodes.length;
  const turns = random.shuffle(range(count));
  const instant = random.pick([0, 0, 0, 0.3, 0.9]);
  const together = random.pick([0, 0, 0.4, 0.8]);
  const paceAt = (turn: number): ScriptedStep["pace"] => {
    if (random.chance(instant)) return "instant";
    // In a large graph, all but the first and last few go in batches.
    return random.chance(turn > 5 && turn < count - LARGEST_DENSE ? 0.9 : together) ? "together" : undefined;
  };
  const input = random.chance(0.7) ? { query: "q" } : undefined;
  return withSteps({ ...data, input: input ?? {} }, () => {
    const turn = turns.pop() as number;
    return { turn, pace: paceAt(turn) };
  });
}

function waiting(random: Random, data: Script): Script {
  const lingering = random.chance(0.7) ? changeSome(random, data, 0.2, () => ({ pace: "lingering" })) : data;
  return lingering === data || random.chance(0.7) ? { ...lingering, settle: "result" } : lingering;
}
