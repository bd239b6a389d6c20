import type { GraphStep } from "../../../conformance/profiles/graph/protocol.js";
import type { Entry, Patch, Table } from "../../sound/fault.js";
import { FullRunner } from "../../sound/full-runner.js";
import type { Step } from "../../sound/runner.js";

const sound = FullRunner.prototype;

type Bypass = (empty: GraphStep, bypass: (id: string) => string[]) => string[];

/** A runner that takes the empty steps out first. What depended on one gets these dependencies in its place. */
const removing = (inPlaceOf: Bypass): Entry<FullRunner> => ({
  run(run, runStep) {
    const empties = new Map(run.steps.filter(({ empty }) => empty).map((step) => [step.id, step]));
    const bypass = (id: string): string[] => {
      const empty = empties.get(id);
      return empty ? [...new Set(inPlaceOf(empty, bypass))].filter((on) => !empties.has(on)) : [id];
    };
    const steps = run.steps
      .filter(({ empty }) => !empty)
      .map((step) => ({ ...step, depends_on: step.depends_on.flatMap(bypass) }));
    return sound.run.call(this, { ...run, steps }, runStep);
  },
  claims: ["eager", "continue", "empty-steps"],
});

/** An empty step counts as having given an output, although this has become of a dependency. */
const stopping = (stops: (runner: FullRunner, dependency: Step) => boolean): Patch<FullRunner> => ({
  absorbs(step, dependency) {
    return (step.node.empty && stops(this, dependency)) || sound.absorbs.call(this, step, dependency);
  },
});

export const emptySteps: Table<FullRunner> = {
  "empty-steps": {
    "order-is-lost-through-an-empty-step": { shipped: true, ...removing(() => []) },
    "order-is-lost-through-two-empty-steps": removing(({ depends_on }) => depends_on),
    "empty-step-passes-on-only-its-first-dependency": removing(({ depends_on }, bypass) =>
      depends_on.slice(0, 1).flatMap(bypass),
    ),
    "empty-step-is-started": {
      passThrough(step) {
        this.ready.push(step);
      },
    },
    "empty-step-is-taken-for-a-skip": {
      passThrough(step) {
        this.skip(step);
      },
    },
    "empty-step-without-dependencies-never-ends": {
      hangs: true,
      passThrough(step) {
        if (step.needs.length > 0) this.succeed(step, null);
      },
    },
    "empty-step-without-dependents-fails-the-run": {
      passThrough(step) {
        if (step.dependents.length > 0) this.succeed(step, null);
        else this.fail(step);
      },
    },
    "empty-step-frees-only-its-first-dependent": {
      hangs: true,
      passThrough(step) {
        this.succeed({ ...step, dependents: step.dependents.slice(0, 1) }, null);
      },
    },
    "empty-step-waits-until-nothing-is-in-flight": () => {
      const deferred: Step[] = [];
      return {
        hangs: true,
        passThrough: (step) => void deferred.push(step),
        take() {
          if (this.inFlight === 0)
            for (let step = deferred.pop(); step; step = deferred.pop()) this.succeed(step, null);
          return sound.take.call(this);
        },
      };
    },
    "empty-step-never-gives-its-slot-back": {
      hangs: true,
      passThrough(step) {
        this.limit--;
        this.succeed(step, null);
      },
    },
    "step-behind-an-empty-one-takes-no-slot": {
      passThrough(step) {
        const queued = this.ready.length;
        this.succeed(step, null);
        if (!this.cancelled) for (const freed of this.ready.splice(queued)) this.start(freed);
      },
    },
    "failure-stops-at-an-empty-step": stopping(({ passedOver }, dependency) => !passedOver.has(dependency)),
    "skip-stops-at-an-empty-step": stopping(({ passedOver }, dependency) => passedOver.has(dependency)),
    "allowed-failure-does-not-pass-an-empty-step": {
      passThrough(step) {
        if (step.needs.every((on) => this.statusOf(on) === "ok")) this.succeed(step, null);
        else this.skip(step);
      },
    },
    "empty-step-is-no-output-for-a-join": {
      joinRuns(step) {
        return step.needs.some((on) => !this.passedOver.has(on) && !on.node.empty);
      },
    },
    "targets-stop-at-an-empty-step": {
      needed: (targets, steps) =>
        sound.needed(
          targets,
          steps.map((step) => (step.empty ? { ...step, depends_on: [] } : step)),
        ),
    },
  },
  cancel: {
    "step-behind-an-empty-one-starts-after-a-cancel": {
      passThrough(step) {
        const queued = this.ready.length;
        this.succeed(step, null);
        if (this.cancelled) for (const freed of this.ready.splice(queued)) this.start(freed);
      },
    },
  },
};
