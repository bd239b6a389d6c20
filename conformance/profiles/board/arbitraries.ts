import type fc from "fast-check";
import { z } from "zod";
import type { Write } from "../../../src/model/board.js";
import type { Terms } from "../../core/requirement.js";
import { checkedOptions, claimsOption, shrinkable } from "../../generators/arbitrary.js";
import { builderFor, inMemory } from "../histories/draw.js";
import { predict } from "../histories/history.js";
import { fewerSteps } from "../histories/smaller.js";
import { type Call, isWrite, MOST_TASKS, write } from "./calls.js";
import { generator } from "./generator.js";
import { type BoardCapability, board } from "./protocol.js";
import { renamed, rules } from "./rules.js";

export interface BoardHistoryOptions {
  /** What the board claims, which decides the calls that it gets. The default is nothing. */
  capabilities?: readonly BoardCapability[];
  /** The most calls, up to 1,000. The default is 20. */
  maxCalls?: number;
  /** The most tasks that exist at once, from 1 to 8. The default is 8. */
  maxTasks?: number;
}

const historyOptions = z.strictObject({
  capabilities: claimsOption(board),
  maxCalls: z.int().min(0).max(1000).default(20),
  maxTasks: z.int().min(1).max(MOST_TASKS).default(MOST_TASKS),
});

const history = z.array(write);

/**
 * Writes that may be made in turn on an empty board, if it refuses only what it must. A task's id is its
 * title, and the id `unknown` stands for one that no task has had.
 */
export function boardHistory(options: BoardHistoryOptions = {}): fc.Arbitrary<Write[]> {
  const {
    capabilities: claims,
    maxCalls,
    maxTasks,
  } = checkedOptions("boardHistory", historyOptions, options);
  const terms: Terms = { claims, limits: { nodes: maxTasks } };
  const allowed = (steps: Call[]): Write[] =>
    predict(rules, { steps }, terms).flatMap(({ made }) => (made && isWrite(made.call) ? [made.call] : []));
  return shrinkable<Write[]>({
    draw(random) {
      const order = inMemory(terms, random.int(0, 99));
      const builder = builderFor(generator, random, order);
      const length = random.int(0, maxCalls);
      for (let left = length; left > 0 && builder.calls.filter(isWrite).length < length; left -= 4)
        generator.build(builder, order);
      return builder.calls.filter(isWrite).slice(0, length);
    },
    *smaller(writes) {
      for (const steps of fewerSteps(rules, writes)) yield allowed(steps as Call[]);
      yield renamed(writes);
    },
    accepts(value) {
      const { data: writes } = history.safeParse(value);
      return writes !== undefined && writes.length <= maxCalls && allowed(writes).length === writes.length;
    },
  });
}
