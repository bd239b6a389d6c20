import { type History, isCall, predict, REOPEN, rewritten, type Step, termsOf } from "./history.js";
import type { Call, Rules, State } from "./rules.js";

/** A feature of how a history is run, which every kind of history can have. */
interface Setting {
  has(history: History<Call>): boolean;
  without<C extends Call>(history: History<C>): History<C>[];
}

const uses = ({ steps }: History<Call>, op: string): boolean => steps.some((step) => step.op === op);

/** The calls on each set of tasks, as a history of their own in one process. */
function apart<C extends Call>({ steps, stored, ...rest }: History<C>): History<C>[] {
  const first = stored ? 0 : -1;
  const parts = new Map<unknown, Step<C>[]>([[first, []]]);
  let held: unknown = first;
  for (const step of steps) {
    if (isCall(step)) parts.set(held, [...(parts.get(held) ?? []), step]);
    else if (step.op !== "kill") held = step.op === "open" ? step.folder : step;
  }
  return [...parts.values()].reverse().map((calls) => ({ ...rest, steps: calls }));
}

function inOneProcess<C extends Call>(history: History<C>): History<C> {
  const steps = history.steps.map((step) => ({ ...step, by: undefined, seenBy: undefined }));
  return { ...history, steps, stored: 1 };
}

const SETTINGS: Record<string, Setting> = {
  kills: {
    has: (history) => uses(history, "kill"),
    // A kill is followed by a list.
    without: <C extends Call>(history: History<C>) =>
      [[], [REOPEN]].map((instead) => ({
        ...history,
        steps: history.steps
          .flatMap((step) => (step.op === "kill" ? [...instead, { op: "list" } as C] : [step]))
          .concat({ op: "list" } as C),
      })),
  },
  processes: { has: ({ stored = 0 }) => stored > 1, without: (history) => [inOneProcess(history)] },
  storage: {
    has: (history) => history.stored !== undefined || uses(history, "open"),
    without: (history) => apart(inOneProcess(history)),
  },
  new: {
    has: (history) => history.stored === undefined && uses(history, "new"),
    without: apart,
  },
  "unread calls": {
    has: ({ watch }) => watch !== "calls",
    without: (history) => [{ ...history, watch: "calls" }],
  },
};

export function featuresIn<S extends State, C extends Call>(
  rules: Rules<S, C>,
  history: History<C>,
): string[] {
  const entries = predict(rules, { ...history, watch: "end" }, termsOf(rules, history));
  const calls = entries.flatMap(({ made, added }) => (made && !added ? [made] : []));
  return [
    ...Object.keys(SETTINGS).filter((name) => SETTINGS[name]?.has(history)),
    ...rules.features.filter(({ has }) => calls.some(has)).map(({ name }) => name),
  ];
}

export function withoutFeature<S extends State, C extends Call>(
  rules: Rules<S, C>,
  history: History<C>,
  name: string,
): History<C>[] {
  const feature = rules.features.find((each) => each.name === name);
  if (!feature) return SETTINGS[name]?.without(history) ?? [];
  const { has, without } = feature;
  const dropped = rewritten(rules, history, (made) => (has(made) ? undefined : made.call));
  if (!without) return [dropped];
  return [
    rewritten(rules, history, (made) => (has(made) ? without(made.call, history.steps) : made.call)),
    dropped,
  ];
}
