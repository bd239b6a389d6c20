// One requirement for each feature: retries, what follows a failure, targets, cancelling and resuming.
import type { StepState } from "../../../src/model/graph.js";
import { testCase } from "../../core/case-kind.js";
import { about } from "../../core/compare.js";
import type { Requirement } from "../../core/requirement.js";
import { exhaustiveSize, subsets } from "../../generators/exhaustive.js";
import { chain, dependedOn, fanIn, range } from "../../generators/shapes.js";
import { controlsFor, type Feature, featuresOf } from "./features.js";
import { mixing, scripts, someReferences, sometimesSettled, upTo } from "./generate.js";
import { renameScript } from "./inputs.js";
import { predict } from "./prediction.js";
import { scheduledRun } from "./scheduled-run.js";
import { atPace, type Script, withSteps } from "./script.js";
import { isSendableScript } from "./sendable.js";
import { atEachStep, smallVariants, withOneMoreThing } from "./small-scripts.js";
import type { GraphTrace } from "./trace.js";
import { failures, limit, sometimes } from "./variations.js";
import {
  apart,
  BESIDE_A_CHAIN,
  fails,
  failsFirst,
  holding,
  lingering,
  missesPath,
  scriptOn,
} from "./written-scripts.js";

interface FeatureRequirement {
  sentence: string;
  /** Those that need a capability which is not claimed are left out. */
  plainest: Script[];
  /** The variants of a small bare script, and what they are in words. */
  variants(data: Script): Script[];
  exhausts: string;
  /** Each case costs a process, so fewer are listed. */
  costly?: true;
  share: number;
  /** How often a generated case has steps that simply fail. */
  failing: number;
  reached(trace: GraphTrace): boolean;
}

/**
 * The first control. A feature changes the order of the replies, so a runner that is never eager, or never
 * parallel, may stall with it and not in the same script without it.
 */
const OVERTAKING = scriptOn(BESIDE_A_CHAIN, { a: { turn: 9 } });

function requirementOf(feature: Feature, own: FeatureRequirement): Requirement<Script, GraphTrace> {
  const variations = [
    someReferences,
    sometimes(own.failing, failures),
    sometimes(0.4, limit),
    mixing([feature]),
  ];
  return {
    id: `graph.${feature}`,
    sentence: own.sentence,
    needs: [feature],
    kind: scheduledRun,
    plainest: ({ claims }) => own.plainest.filter((data) => isSendableScript(data, claims)),
    listed({ thorough, ...terms }) {
      const size = exhaustiveSize(thorough) - (own.costly ? 1 : 0);
      const isSendable = (data: Script): boolean =>
        featuresOf(data).includes(feature) && isSendableScript(data, terms.claims);
      const small = smallVariants(size, (bare) => own.variants(bare).filter(isSendable));
      const mixed = own.costly ? [] : withOneMoreThing(own.plainest, terms).filter(isSendable);
      return {
        exhausts: `every DAG of up to ${size} steps with ${own.exhausts}, in every completion order`,
        cases: [...small, ...mixed],
      };
    },
    share: own.share,
    generate: sometimesSettled(upTo(7, scripts(...variations))),
    reached: own.reached,
    judge: about(feature),
    controls(data) {
      const controls = controlsFor(feature, data);
      const all = controls.length > 0 ? [OVERTAKING, ...controls] : [];
      return all.map((control) => testCase(scheduledRun, control));
    },
  };
}

function withOneMoreFailure(data: Script): Script[] {
  const succeeding = data.nodes.filter(({ reply }) => "output" in reply);
  return [data, ...atEachStep(data, fails, succeeding)];
}

function atEachMoment(data: Script, runs: (replies: number) => Script["runs"]): Script[] {
  return range(data.nodes.length).map((replies) => ({ ...data, runs: runs(replies) }));
}

const anyStep = (test: (step: StepState) => unknown) => (trace: GraphTrace) =>
  trace.state !== undefined && predict(trace.script).last.steps.some(test);
const happened = (event: string) => (trace: GraphTrace) =>
  trace.timeline.some((seen) => seen.event === event);

const recovers = { attempts: 2, ...failsFirst(1) };
const mayFail = { allow_failure: true, ...fails };
const skips = { reply: { skipped: true } } as const;
const always = { always: true };
const readsA = { input_map: { x: "$a" } };
const twoRuns = { runs: [{}, {}] };
const killedAfter = (kill: number): Partial<Script> => ({ runs: [{ kill }, {}] });

/** Calls the steps `s1`, `s10` and `s100`, so that each id begins the next. No limit forbids such ids. */
const withNestedIds = (data: Script): Script => renameScript(data, (id) => `s${10 ** "abc".indexOf(id)}`);

const FEATURE_REQUIREMENTS: Record<Feature, FeatureRequirement> = {
  attempts: {
    sentence:
      "A step with attempts left starts again after an error, and at no other time. Only its last reply counts.",
    plainest: [
      scriptOn(chain(2), { a: { attempts: 3, ...failsFirst(2) } }),
      scriptOn(chain(2), { a: { attempts: 2, ...fails }, b: recovers }),
      scriptOn(chain(2), { a: { attempts: 3, ...fails } }),
      scriptOn(chain(2), { a: recovers, b: { ...recovers, ...readsA } }),
      scriptOn(apart(3), { a: recovers }, { concurrency: 2 }),
      scriptOn([[]], { a: { attempts: 2, ...missesPath } }),
      holding(["a"], scriptOn(chain(2), { a: { attempts: 3, ...failsFirst(1) } })),
      // An output at the first attempt and at a further one, each with an attempt left, and then a last error.
      lingering(
        scriptOn(chain(3), {
          a: { attempts: 2 },
          b: { attempts: 3, ...failsFirst(1) },
          c: { attempts: 2, ...fails },
        }),
      ),
      holding(["b", "c"], scriptOn(apart(3), { a: recovers }, { concurrency: 1 })),
    ],
    variants: (data) => [...atEachStep(data, recovers), ...atEachStep(data, { ...recovers, ...fails })],
    exhausts: "one step that fails once or twice in two attempts",
    share: 1,
    failing: 0.3,
    reached: anyStep(({ starts }) => starts > 1),
  },
  "allow-failure": {
    sentence: "An allowed failure counts as an output for the step's dependents and for `ok`.",
    plainest: [
      scriptOn(chain(2), { a: mayFail }),
      scriptOn(chain(2), { a: mayFail, b: fails }),
      scriptOn(chain(3), { a: fails, b: { allow_failure: true } }),
      scriptOn(chain(2), { a: { allow_failure: true, ...missesPath } }),
      scriptOn(chain(2), { a: { ...mayFail, attempts: 2 } }),
      holding(["b"], scriptOn(fanIn(3), { a: mayFail, b: mayFail })),
      lingering(scriptOn(chain(4), { a: mayFail, b: fails, c: { allow_failure: true } })),
    ],
    variants: (data) => atEachStep(data, mayFail).flatMap(withOneMoreFailure),
    exhausts: "one allowed failure and at most one other",
    share: 0.6,
    failing: 0.4,
    reached: anyStep(({ status, step }) => status === "error" && step.allow_failure),
  },
  always: {
    sentence:
      "An `always` step runs whatever became of its dependencies, once they have ended or can no longer run.",
    plainest: [
      scriptOn(chain(2), { a: fails, b: always }),
      scriptOn(chain(2), { b: always }),
      scriptOn(chain(3), { a: fails, c: always }),
      scriptOn(chain(3), { a: skips, c: always }),
      scriptOn(chain(2), { a: recovers, b: always }),
      holding(["b"], scriptOn(fanIn(3), { a: fails, c: always })),
      holding(["a"], scriptOn(chain(2), { a: fails, b: always })),
      lingering(scriptOn(fanIn(3), { a: fails, b: fails, c: always })),
    ],
    variants(data) {
      const leaves = data.nodes.filter(({ id }) => !dependedOn(data.nodes).includes(id));
      return atEachStep(data, always, leaves).flatMap((marked) =>
        Array.from(subsets(marked.nodes), (failing) =>
          withSteps(marked, (step) => (failing.includes(step) ? fails : {})),
        ),
      );
    },
    exhausts: "one always step and every set of failures",
    share: 0.8,
    failing: 0.8,
    reached: anyStep(({ step, dependencies }) => step.always && dependencies.length > 0),
  },
  skips: {
    sentence:
      "A step that skips is not tried again and takes its dependents with it. The rest of the run goes on.",
    plainest: [
      scriptOn(chain(3), { a: skips }),
      scriptOn(BESIDE_A_CHAIN, { a: skips }),
      scriptOn(apart(2), { a: skips }, { concurrency: 1 }),
      scriptOn(chain(2), { a: { ...skips, allow_failure: true } }),
      lingering(scriptOn(chain(2), { a: { ...skips, attempts: 2 } })),
      holding(["b"], scriptOn(fanIn(3), { a: skips })),
      lingering(scriptOn(chain(3), { a: skips })),
    ],
    variants: (data) => atEachStep(data, skips).flatMap(withOneMoreFailure),
    exhausts: "one skip and at most one failure",
    share: 0.6,
    failing: 0.3,
    reached: happened("skipped"),
  },
  targets: {
    sentence:
      "With `targets`, the run is that of those steps and their dependencies, and no other step starts.",
    plainest: [
      scriptOn(chain(4), {}, { targets: ["c"] }),
      scriptOn(BESIDE_A_CHAIN, {}, { targets: ["c", "a"] }),
      scriptOn(chain(2), { b: always }, { targets: ["a"] }),
      scriptOn(apart(2), { b: missesPath }, { targets: ["a"] }),
      holding(["b", "c"], scriptOn([[], [], [1], [1]], {}, { targets: ["c"] })),
      withNestedIds(atPace(scriptOn(apart(3), {}, { targets: ["b"] }), "instant")),
    ],
    variants: (data) =>
      [...subsets(data.nodes.map(({ id }) => id))].slice(1).map((targets) => ({ ...data, targets })),
    exhausts: "every set of targets",
    share: 0.5,
    failing: 0.3,
    reached: ({ state, nodes }) => state !== undefined && state.steps.length < nodes.length,
  },
  "fail-fast": {
    sentence: "After the error that fails the run, no step starts that could not have started before it.",
    plainest: [
      scriptOn(apart(2), { a: fails, b: fails }, { concurrency: 1 }),
      scriptOn(BESIDE_A_CHAIN, { a: fails }),
      scriptOn(apart(3), { a: fails }, { concurrency: 2 }),
      scriptOn(BESIDE_A_CHAIN, { a: recovers }),
      scriptOn(BESIDE_A_CHAIN, { a: mayFail }),
      scriptOn(BESIDE_A_CHAIN, { a: skips }),
      { ...scriptOn(apart(3), { a: fails }, { concurrency: 2 }), settle: "replies" as const },
      holding(["a", "b", "d"], scriptOn([...BESIDE_A_CHAIN, []], { a: fails })),
    ].map((data) => ({ ...data, recheck: true })),
    variants: (data) =>
      [undefined, 1, 2].flatMap((concurrency) => atEachStep({ ...data, concurrency, recheck: true }, fails)),
    exhausts: "one failure",
    share: 0.5,
    failing: 0.2,
    reached: ({ state }) => state?.couldHaveStarted !== undefined,
  },
  cancel: {
    sentence:
      "A cancel is answered at once, no step starts that could not have started before it, and the run ends.",
    plainest: [
      scriptOn(chain(2), {}, { runs: [{ cancel: 0 }] }),
      scriptOn(chain(3), {}, { runs: [{ cancel: 1 }] }),
      scriptOn(apart(2), {}, { concurrency: 1, runs: [{ cancel: 0 }] }),
      holding(["a", "b"], scriptOn([[], [], [0]], {}, { runs: [{ cancel: 0 }] })),
      holding(["a", "b"], scriptOn(apart(3), {}, { concurrency: 2, runs: [{ cancel: 0 }] })),
    ],
    variants: (data) =>
      [undefined, 1].flatMap((concurrency) =>
        atEachMoment({ ...data, concurrency }, (cancel) => [{ cancel }]),
      ),
    exhausts: "a cancel at every point",
    share: 0.6,
    failing: 0.2,
    reached: happened("cancel"),
  },
  resume: {
    sentence:
      "A resumed run starts no kept step, has the latest outputs, and runs the rest as a first run would.",
    plainest: [
      scriptOn(chain(3), { b: failsFirst(1) }, twoRuns),
      scriptOn(chain(2), { b: fails }, twoRuns),
      scriptOn(chain(3), { b: failsFirst(1), c: { ...failsFirst(1), ...readsA } }, { runs: [{}, {}, {}] }),
      scriptOn(chain(3), { b: failsFirst(1), c: failsFirst(1) }, { runs: [{}, {}, {}] }),
      scriptOn(chain(2), { a: { reply: { output: null } }, b: { ...failsFirst(1), ...readsA } }, twoRuns),
      scriptOn([[]], { a: { attempts: 2, ...failsFirst(3) } }, twoRuns),
      scriptOn(chain(3), {}, { runs: [{ cancel: 1 }, {}] }),
      holding(["b"], scriptOn(chain(2), { b: failsFirst(1) }, twoRuns)),
      lingering(scriptOn(chain(3), { b: failsFirst(1) }, twoRuns)),
    ],
    variants: (data) => atEachStep({ ...data, ...twoRuns }, failsFirst(1)),
    exhausts: "one step that fails in the first run",
    share: 1,
    failing: 0.15,
    reached: happened("resumed"),
  },
  durable: {
    sentence: "A run whose process was killed is resumed from its `path`, by a new process, like any other.",
    plainest: [
      scriptOn(chain(3), {}, killedAfter(2)),
      scriptOn(chain(2), { b: readsA }, killedAfter(1)),
      scriptOn(chain(2), { b: recovers }, killedAfter(2)),
      scriptOn([[]], { a: { attempts: 2, ...fails } }, killedAfter(1)),
      scriptOn(chain(3), {}, { runs: [{ kill: 1 }, { kill: 1 }, {}] }),
      { ...scriptOn(chain(2), {}, killedAfter(1)), settle: "both" },
    ],
    variants: (data) => atEachMoment(data, (kill) => [{ kill }, {}]),
    exhausts: "a kill at every point",
    costly: true,
    share: 0.12,
    failing: 0.15,
    reached: happened("killed"),
  },
};

export const featureRequirements = Object.entries(FEATURE_REQUIREMENTS).map(([feature, requirement]) =>
  requirementOf(feature as Feature, requirement),
);
