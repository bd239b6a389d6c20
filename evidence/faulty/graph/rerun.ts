import type { GraphStep } from "../../../conformance/profiles/graph/protocol.js";
import type { Patch, Table } from "../../sound/fault.js";
import { type Checkpoint, FullRunner } from "../../sound/full-runner.js";
import type { Step } from "../../sound/runner.js";

const sound = FullRunner.prototype;

const hasSucceeded = ({ outputs }: Checkpoint, steps: GraphStep[]): boolean =>
  outputs.length === steps.length;

/** A runner that still has the outputs which the change made stale. */
function remembering(patch: (old: Map<string, Checkpoint["outputs"][number][1]>) => Patch<FullRunner>) {
  return (): Patch<FullRunner> => {
    const old = new Map();
    return {
      forget(run) {
        const stale = this.stale(run.changed ?? [], run.steps);
        for (const [id, output] of this.earlier.outputs) if (stale.has(id)) old.set(id, output);
        sound.forget.call(this, run);
      },
      ...patch(old),
    };
  };
}

/** A change holds for one run. The next run finds the old output of each such step that this one did not start. */
const forgetful = (applies: (runner: FullRunner, step: Step) => boolean, marks: Patch<FullRunner> = {}) =>
  remembering((old) => ({
    ...marks,
    checkpoint() {
      const all = sound.checkpoint.call(this);
      const left = this.steps.filter(
        (step) => old.has(step.node.id) && !this.starts.has(step) && applies(this, step),
      );
      const outputs = left.map(({ node }): Checkpoint["outputs"][number] => [
        node.id,
        old.get(node.id) ?? null,
      ]);
      return { ...all, outputs: [...all.outputs, ...outputs] };
    },
  }));

/** Its dependencies were all kept, so only the change says that it has to run. */
const isTopmost = (runner: FullRunner, { needs }: Step): boolean =>
  needs.every((on) => runner.statusOf(on) === "ok" && !runner.starts.has(on));

export const rerun: Table<FullRunner> = {
  rerun: {
    "dependent-keeps-a-result-made-from-an-old-output": () => ({
      ...forgetful((runner, step) => !isTopmost(runner, step))(),
      shipped: true,
    }),
    "change-is-lost-if-a-cancel-comes-first": forgetful(isTopmost),
    "change-is-lost-if-a-failure-comes-first": () => ({
      ...forgetful(isTopmost)(),
      claims: ["resume", "rerun"],
      hasRoom() {
        return this.inFlight === 0 && this.ok;
      },
    }),
    "changed-is-ignored": { stale: () => new Set() },
    "changed-is-ignored-after-a-failure": {
      forget(run) {
        if (hasSucceeded(this.earlier, run.steps)) sound.forget.call(this, run);
      },
    },
    "success-clears-the-checkpoint": {
      forget(run) {
        if (hasSucceeded(this.earlier, run.steps) && this.earlier.failed.length === 0 && !run.changed)
          this.earlier = { ...this.earlier, outputs: [] };
        sound.forget.call(this, run);
      },
      claims: ["eager", "continue", "resume", "rerun"],
    },
    "any-change-runs-everything": {
      stale: (changed, steps) => new Set(changed.length > 0 ? steps.map(({ id }) => id) : []),
    },
    "change-reaches-no-dependent": { stale: (changed) => new Set(changed) },
    "change-reaches-only-direct-dependents": {
      stale: (changed, steps) =>
        new Set([
          ...changed,
          ...steps
            .filter(({ depends_on }) => depends_on.some((on) => changed.includes(on)))
            .map(({ id }) => id),
        ]),
    },
    "change-spreads-in-the-order-of-the-list": {
      stale(changed, steps) {
        const stale = new Set(changed);
        for (const { id, depends_on } of steps) if (depends_on.some((on) => stale.has(on))) stale.add(id);
        return stale;
      },
    },
    "change-spreads-only-through-a-first-dependency": {
      stale: (changed, steps) =>
        sound.stale(
          changed,
          steps.map((step) => ({ ...step, depends_on: step.depends_on.slice(0, 1) })),
        ),
    },
    "change-reaches-dependencies-too": {
      stale: (changed, steps) => sound.needed([...sound.stale(changed, steps)], steps),
    },
    "only-dependents-of-a-changed-step-run": {
      stale: (changed, steps) =>
        new Set([...sound.stale(changed, steps)].filter((id) => !changed.includes(id))),
    },
    "only-the-first-change-counts": { stale: (changed, steps) => sound.stale(changed.slice(0, 1), steps) },
    "change-is-never-cleared": remembering((old) => ({
      checkpoint() {
        const all = sound.checkpoint.call(this);
        return { ...all, outputs: all.outputs.filter(([id]) => !old.has(id)) };
      },
    })),
    "rerun-stores-only-what-it-ran": remembering((old) => ({
      checkpoint() {
        const all = sound.checkpoint.call(this);
        return old.size > 0 ? { ...all, outputs: all.outputs.filter(([id]) => old.has(id)) } : all;
      },
    })),
    "old-output-lets-a-dependent-start": remembering((old) => ({
      begin() {
        for (const step of this.steps) step.dependents = old.has(step.node.id) ? [] : step.dependents;
        for (const step of this.steps) step.needs = step.needs.filter(({ node }) => !old.has(node.id));
        sound.begin.call(this);
      },
    })),
    "reference-reads-the-old-output": remembering((old) => ({
      source(name, step) {
        return old.has(name) ? old.get(name) : sound.source.call(this, name, step);
      },
    })),
    "results-show-an-old-output-below-a-failure": remembering((old) => ({
      reported: (result, id) =>
        result.status === "skipped" && old.has(id) ? { status: "ok", output: old.get(id) } : result,
    })),
    "cancelled-rerun-counts-old-outputs": remembering((old) => ({
      result() {
        const result = sound.result.call(this);
        const isWhole = this.steps.every((step) => this.statusOf(step) === "ok" || old.has(step.node.id));
        return this.cancelled && isWhole ? { ...result, ok: true } : result;
      },
    })),
    "run-with-nothing-to-do-never-ends": {
      hangs: true,
      claims: ["eager", "continue", "resume", "rerun"],
      over() {
        return sound.over.call(this) && (!this.resumes || this.starts.size > 0 || !this.ok);
      },
    },
  },
};
