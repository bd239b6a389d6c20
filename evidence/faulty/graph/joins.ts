import type { Table } from "../../sound/fault.js";
import { FullRunner } from "../../sound/full-runner.js";
import type { Step } from "../../sound/runner.js";
import { ancestorsOf } from "../../sound/sorter.js";
import { startLate } from "./late.js";

const sound = FullRunner.prototype;

const followsASkip = ({ passedOver }: FullRunner, step: Step): boolean =>
  step.node.join === true && step.needs.some((on) => passedOver.has(on));

export const joins: Table<FullRunner> = {
  joins: {
    "step-after-an-if-else-runs-twice": {
      shipped: true,
      reach(step) {
        sound.reach.call(this, step);
        if (followsASkip(this, step) && this.joinRuns(step)) this.ready.push(step);
      },
    },
    "skip-goes-through-a-join-that-ran": {
      shipped: true,
      reach(step) {
        const { join, always } = step.node;
        if (!join && !always && ancestorsOf(step).some((on) => this.passedOver.has(on))) this.skip(step);
        else sound.reach.call(this, step);
      },
    },
    "join-is-skipped-like-any-step": { absorbs: () => false },
    "join-absorbs-only-a-direct-skip": {
      absorbs(step, dependency) {
        return sound.absorbs.call(this, step, dependency) && this.startsOf(dependency) > 0;
      },
    },
    "join-absorbs-only-one-skip": {
      joinRuns(step) {
        return (
          sound.joinRuns.call(this, step) && step.needs.filter((on) => this.passedOver.has(on)).length < 2
        );
      },
    },
    "dependents-of-a-join-are-joins-too": {
      absorbs(step, dependency) {
        const isJoin =
          step.node.join === true || step.needs.some(({ node }) => node.join && node !== dependency.node);
        return isJoin && this.passedOver.has(dependency);
      },
    },
    "join-starts-at-its-first-output": {
      succeed(step, output) {
        for (const join of step.dependents.filter(({ node }) => node.join))
          if ((this.pending.get(join) ?? 0) > 1 && !this.statusOf(join)) this.pending.set(join, 1);
        sound.succeed.call(this, step, output);
      },
    },
    "join-stops-waiting-at-its-first-skip": {
      releaseJoin(step) {
        if ((this.pending.get(step) ?? 0) > 1 && !this.statusOf(step)) this.pending.set(step, 1);
        this.release(step);
      },
    },
    "join-starts-late-after-its-first-skip": {
      releaseJoin(step) {
        this.release(step);
        setTimeout(() => {
          if (this.pending.get(step) !== 0 && !this.statusOf(step)) startLate(this, step, 0);
        }, 50);
      },
    },
    "join-is-not-woken-by-a-skip": {
      hangs: true,
      releaseJoin(step) {
        this.pending.set(step, (this.pending.get(step) ?? 0) - 1);
      },
    },
    "join-waits-for-unrelated-steps": () => {
      const deferred: Step[] = [];
      return {
        hangs: true,
        reach(step) {
          if (step.node.join && this.joinRuns(step)) deferred.push(step);
          else sound.reach.call(this, step);
        },
        take() {
          if (this.inFlight === 0) this.ready.push(...deferred.splice(0));
          return sound.take.call(this);
        },
      };
    },
    "join-runs-though-every-branch-was-passed-over": { joinRuns: () => true },
    "join-wants-exactly-one-output": {
      joinRuns(step) {
        return step.needs.filter((on) => !this.passedOver.has(on)).length === 1;
      },
    },
    "join-heeds-only-its-first-branch": {
      joinRuns(step) {
        return step.needs.slice(0, 1).some((on) => !this.passedOver.has(on));
      },
    },
    "allowed-failure-is-no-output-for-a-join": {
      joinRuns(step) {
        return step.needs.some((on) => this.statusOf(on) === "ok");
      },
    },
    "falsy-output-is-a-branch-not-taken": {
      joinRuns(step) {
        return (
          step.needs.some(
            (on) => this.statusOf(on) === "error" || on.node.empty || this.results.get(on.node.id)?.output,
          ) && sound.joinRuns.call(this, step)
        );
      },
    },
    "join-absorbs-a-failure": {
      absorbs: ({ node }) => node.join === true,
      joinRuns(step) {
        return step.needs.some((on) => this.statusOf(on) === "ok" || this.mayFail(on));
      },
    },
    "branch-below-a-failure-counts-as-passed-over": {
      absorbs(step, dependency) {
        return step.node.join === true && this.statusOf(dependency) === "skipped";
      },
      joinRuns(step) {
        return step.needs.some((on) => this.statusOf(on) !== "skipped");
      },
    },
    "passed-over-join-frees-its-dependents": {
      skip(step) {
        if (this.startsOf(step) > 0) return sound.skip.call(this, step);
        this.results.set(step.node.id, { status: "skipped" });
        for (const dependent of step.dependents) this.release(dependent);
      },
    },
    "passed-over-join-fails-the-run": {
      skip(step) {
        if (this.startsOf(step) === 0) this.ok = false;
        sound.skip.call(this, step);
      },
    },
    "passed-over-join-stops-the-next-join": {
      absorbs(step, dependency) {
        return sound.absorbs.call(this, step, dependency) && !dependency.node.join;
      },
    },
    "always-step-gives-up-on-a-join-at-its-first-skip": {
      releaseJoin(step) {
        const always = step.dependents.filter(({ node }) => node.always);
        step.dependents = step.dependents.filter((dependent) => !always.includes(dependent));
        for (const dependent of always) this.release(dependent);
        this.release(step);
      },
    },
    "join-that-a-skip-wakes-takes-no-slot": {
      releaseJoin(step) {
        this.release(step);
        if (this.ready.at(-1) !== step) return;
        this.ready.pop();
        this.pump();
        this.start(step);
      },
      over() {
        return this.inFlight === 0 && (this.cancelled || this.results.size === this.steps.length);
      },
    },
    "join-after-a-skip-loses-its-inputs": {
      inputsOf(step) {
        return followsASkip(this, step) ? {} : sound.inputsOf.call(this, step);
      },
    },
  },
};
