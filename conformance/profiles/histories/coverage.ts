import type { Coverage } from "../../core/case-kind.js";
import type { Terms } from "../../core/requirement.js";
import { type Entry, type History, predict } from "./history.js";
import { PROCESS_COST } from "./kill.js";
import { type Call, changes, type Made, type Rules, type State } from "./rules.js";

/** Up to this many tasks, what a call meets counts again where it comes next to a reopening. */
const MOST_CROSSED = 12;

/** The situations of the steps that were taken: those that the rules give a call, and those of storage. */
export function situationsIn<S extends State, C extends Call>(
  rules: Rules<S, C>,
  { watch = "end" }: History<C>,
  entries: Entry<S, C>[],
): string[] {
  /** What has happened since the last change: which process made it, what it met, and whether a reopening followed. */
  let latest = { process: 0, situations: [] as string[], reopened: false };
  let [held, unread] = [0, 0];

  function ofCall(made: Made<S, C>, { past, depth, process }: Entry<S, C>): string[] {
    const writes = rules.writes(made.call);
    const own = rules.situations(made, past.slice(0, depth));
    // What a write meets is no evidence unless its effect is looked at.
    const found = writes && watch === "end" ? own.map((situation) => `${situation}, unread`) : [...own];
    if (latest.reopened && held <= MOST_CROSSED)
      found.push(...found.map((each) => `${each}, after a reopening`));
    if (process !== latest.process && held > 0)
      found.push(`${made.call.op} after a change in another process`);
    if (!writes && unread > 0) found.push(`${made.call.op} after an unread change`);
    if (!writes && unread > 1) found.push(`${made.call.op} after several unread changes`);
    if (made.call.op === rules.view.op) unread = 0;
    else if (changes(made) && made.call.op !== "add") unread++;
    if (changes(made)) latest = { process, situations: own, reopened: false };
    held = made.after.tasks.length;
    return found;
  }

  const all = entries.flatMap((entry) => {
    const { step, made, past, depth } = entry;
    if (made) return ofCall(made, entry);
    if ("sent" in step) return [step.sent > 0 ? "kills during a call" : "kills between calls"];
    const left = held;
    held = past[depth - 1]?.after.tasks.length ?? 0;
    latest.reopened = held > 0;
    if (step.op === "new") return left > 0 ? ["new after tasks were added"] : [];
    if (held === 0)
      return watch === "end" ? [] : [left > 0 ? "an empty folder after another" : "an empty folder"];
    return ["a reopening", ...latest.situations.map((situation) => `${situation}, before a reopening`)];
  });
  // Only kills count each time that they are met.
  const isKill = (situation: string): boolean => situation.startsWith("kills ");
  return [...new Set(all.filter((situation) => !isKill(situation))), ...all.filter(isKill)];
}

export function coverageOf<S extends State, C extends Call>(
  rules: Rules<S, C>,
  history: History<C>,
  terms: Terms,
): Coverage {
  const entries = predict(rules, history, terms);
  const situations = situationsIn(rules, history, entries);
  const starts = (history.stored ?? 1) - 1 + entries.filter(({ step }) => step.op === "kill").length;
  const cost = entries.length + PROCESS_COST * starts;
  if (!entries.some(({ made }) => made && rules.mayRefuse?.(made))) return { situations, cost };
  // An implementation that has a choice is sure to meet only what comes about either way.
  const otherwise = new Set(situationsIn(rules, history, predict(rules, history, terms, true)));
  return { situations: situations.map((each) => (otherwise.has(each) ? each : `perhaps ${each}`)), cost };
}
