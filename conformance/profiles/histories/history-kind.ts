import { type CaseKind, type Coverage, testCase } from "../../core/case-kind.js";
import type { Terms } from "../../core/requirement.js";
import { coverageOf, situationsIn } from "./coverage.js";
import { exhibitOf } from "./exhibit.js";
import { featuresIn, withoutFeature } from "./features.js";
import {
  type History,
  historySchema,
  isSendable,
  MOST_WATCHED,
  predict,
  rewritten,
  termsOf,
} from "./history.js";
import { HistoryRunner, type HistoryTrace, lookCloser } from "./history-runner.js";
import type { Call, Rules, State } from "./rules.js";
import { fewerSteps, relevantSteps } from "./smaller.js";

export type HistoryKind<S extends State, C extends Call> = CaseKind<History<C>, HistoryTrace<S, C>>;

/** A series of calls, each of which takes effect before the next. */
export function historyKind<S extends State, C extends Call>(rules: Rules<S, C>): HistoryKind<S, C> {
  // The search asks for these again and again, and each time would take a run of the model.
  const features = new WeakMap<History<C>, string[]>();
  const predicted = new WeakMap<History<C>, Coverage & { terms: Terms }>();
  const kind: HistoryKind<S, C> = {
    name: rules.profile.name,
    schema: historySchema(rules.call),
    sendable: (history, claims) => isSendable(rules, history, claims),

    features(history) {
      if (!features.has(history)) features.set(history, featuresIn(rules, history));
      return features.get(history) as string[];
    },
    without: (history, feature) =>
      withoutFeature(rules, history, feature).map((other) => testCase(kind, other)),
    brokenLimit(history, { nodes }) {
      if (nodes === undefined) return undefined;
      const entries = predict(rules, { ...history, watch: "end" }, termsOf(rules, history));
      const overfills = entries.some(
        ({ made }) => made?.call.op === "add" && made.before.tasks.length >= nodes,
      );
      return overfills ? "nodes" : undefined;
    },

    coverage(history, terms) {
      if (predicted.get(history)?.terms !== terms)
        predicted.set(history, { terms, ...coverageOf(rules, history, terms) });
      const { situations, cost } = predicted.get(history) as Coverage;
      return { situations, cost };
    },
    async run(history, pool) {
      const trace = await new HistoryRunner(rules, history, pool).run();
      const { step, position = 0, made } = trace.entries.at(-1) ?? {};
      const listed = step?.op === "list" && rules.view.op !== "list";
      const steps = history.steps.slice(0, position + 1);
      const isWatchable = history.watch !== "calls" && (made?.before.tasks.length ?? 0) <= MOST_WATCHED;
      if (listed || (isWatchable && unreadCalls(rules, trace) > 1))
        await lookCloser(rules, trace, { ...history, steps }, pool, listed);
      return trace;
    },
    met: ({ history, entries }, terms) =>
      rules.mayRefuse || kind.dependsOnTiming?.(history)
        ? situationsIn(rules, history, entries)
        : kind.coverage(history, terms).situations,

    *relevant(history, trace) {
      for (const steps of relevantSteps(rules, history, trace)) yield rewritten(rules, { ...history, steps });
    },
    *smaller(history) {
      for (const steps of fewerSteps(rules, history.steps)) yield rewritten(rules, { ...history, steps });
      if ((history.stored ?? 0) > 2) yield { ...history, stored: 2 };
      if (rules.renamed && !history.names) yield { ...history, steps: rules.renamed(history.steps) };
    },
    exhibit: (trace) => exhibitOf(rules, trace),
    dependsOnTiming: ({ steps }) => steps.some(({ op }) => op === "kill"),
  };
  return kind;
}

/** How many calls a trace has after the last time that the view was seen to be right. */
function unreadCalls<S extends State, C extends Call>(
  { view }: Rules<S, C>,
  { entries }: HistoryTrace<S, C>,
): number {
  const seen = entries.slice(0, -1).findLastIndex(({ step }) => step.op === view.op);
  return entries.slice(seen + 1).filter(({ made, step }) => made && step.op !== view.op).length;
}
