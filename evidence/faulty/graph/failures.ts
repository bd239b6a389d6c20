import type { Table } from "../../sound/fault.js";
import { FullRunner } from "../../sound/full-runner.js";

const sound = FullRunner.prototype;

/** Outlives a run, as a field of a long-lived scheduler does. */
let lateError = false;

export const failures: Table<FullRunner> = {
  finishes: {
    "failure-is-thrown": {
      result() {
        if (!this.ok) throw new Error("a step failed");
        return sound.result.call(this);
      },
    },
    "hangs-after-a-failure": {
      shipped: true,
      hangs: true,
      skipBelow() {},
      over() {
        return this.results.size === this.steps.length;
      },
    },
    "empty-graph-hangs": {
      hangs: true,
      over() {
        return this.steps.length > 0 && this.inFlight === 0;
      },
    },
    "join-skipped-twice-hangs": () => {
      let extra = 0;
      return {
        hangs: true,
        skipBelow(step) {
          extra += step.dependents.filter((dependent) => this.statusOf(dependent)).length;
          sound.skipBelow.call(this, step);
        },
        over() {
          return this.results.size + extra === this.steps.length;
        },
      };
    },
    "missing-path-at-the-end-hangs": {
      hangs: true,
      miss(step) {
        if (this.inFlight === 0 && this.ready.length === 0) this.over = () => false;
        this.fail(step);
      },
    },
  },
  "accepts-valid": {
    "failure-reported-as-cycle": {
      shipped: true,
      result() {
        const stuck = this.steps.some((step) => this.statusOf(step) === "skipped");
        return stuck ? this.refusal("cycle") : sound.result.call(this);
      },
    },
  },
  "refuses-cycles": {
    "cycle-found-while-running": {
      arrange(nodes) {
        const order = sound.arrange.call(this, nodes);
        if (Array.isArray(order) || order.reason !== "cycle") return order as never;
        this.result = () => order;
        return this.kahn(this.wire(nodes));
      },
    },
  },
  "failure-stops-dependents": {
    "failure-releases-dependents": {
      skipBelow(step) {
        for (const dependent of step.dependents) this.release(dependent);
      },
    },
    "skipped-step-releases-dependents": {
      skipBelow(step) {
        for (const skipped of step.dependents.filter((dependent) => !this.statusOf(dependent))) {
          this.results.set(skipped.node.id, { status: "skipped" });
          for (const below of skipped.dependents) this.release(below);
        }
      },
    },
    "last-dependency-to-finish-decides": {
      skipBelow(step) {
        const last = step.dependents.filter((dependent) => this.pending.get(dependent) === 1);
        for (const dependent of step.dependents) if (!last.includes(dependent)) this.release(dependent);
        sound.skipBelow.call(this, { ...step, dependents: last });
      },
    },
    "second-failure-releases-dependents": {
      fail(step) {
        if (!this.ok) for (const dependent of step.dependents) this.release(dependent);
        sound.fail.call(this, step);
      },
    },
    "missing-path-releases-dependents": {
      miss(step) {
        for (const dependent of step.dependents) this.release(dependent);
        this.fail(step);
      },
    },
  },
  "ok-tells-failure": {
    "last-reply-decides-ok": {
      shipped: true,
      succeed(step, output) {
        this.ok = true;
        sound.succeed.call(this, step, output);
      },
    },
    "ok-unless-something-was-skipped": {
      result() {
        this.ok = !this.steps.some((step) => this.statusOf(step) === "skipped");
        return sound.result.call(this);
      },
    },
    "empty-run-is-not-ok": {
      result() {
        this.ok &&= this.steps.length > 0;
        return sound.result.call(this);
      },
    },
    "late-error-fails-the-next-run": {
      claims: [],
      begin() {
        if (lateError) this.result = () => ({ ok: false });
        lateError = false;
        sound.begin.call(this);
      },
      over() {
        return this.inFlight === 0 || !this.ok;
      },
      fail(step) {
        lateError ||= !this.ok;
        sound.fail.call(this, step);
      },
    },
  },
  "any-output-succeeds": {
    "falsy-output-fails": { shipped: true, looksFailed: (output) => !output },
    "null-output-fails": { looksFailed: (output) => output === null },
    "error-key-fails": { shipped: true, looksFailed: (output) => Object.hasOwn(Object(output), "error") },
    "error-prefix-fails": {
      looksFailed: (output) => typeof output === "string" && output.startsWith("error:"),
    },
    "ok-false-fails": { looksFailed: (output) => Object(output).ok === false },
    "empty-array-fails": { looksFailed: (output) => Array.isArray(output) && output.length === 0 },
  },
  continue: {
    "failure-stops-new-starts": {
      claims: ["continue"],
      take() {
        return this.ok ? this.ready.shift() : undefined;
      },
    },
    "failure-ends-the-run-at-once": {
      claims: ["continue"],
      over() {
        return this.inFlight === 0 || (!this.ok && this.ready.length === 0);
      },
    },
    "failure-empties-the-queue": {
      claims: ["continue", "limit"],
      fail(step) {
        this.ready = [];
        sound.fail.call(this, step);
      },
    },
    "third-failure-stops-new-starts": {
      claims: ["continue"],
      take() {
        return this.steps.filter((step) => this.statusOf(step) === "error").length < 3
          ? this.ready.shift()
          : undefined;
      },
    },
    "missing-path-stops-new-starts": {
      claims: ["continue", "refs"],
      miss(step) {
        this.take = () => undefined;
        this.fail(step);
      },
    },
  },
  results: {
    "skipped-missing-from-results": {
      reported: (result) => (result.status === "skipped" ? undefined : result),
    },
    "skipped-called-error": {
      reported: (result) => (result.status === "skipped" ? { status: "error" } : result),
    },
    "only-direct-dependents-marked": {
      skipBelow(step) {
        for (const { node } of step.dependents) this.results.set(node.id, { status: "skipped" });
      },
    },
    "falsy-output-reported-null": { reported: (result) => ({ ...result, output: result.output || null }) },
    "output-reported-as-text": {
      reported: (result) => ({ ...result, output: JSON.stringify(result.output) }),
    },
    "no-results-after-a-failure": {
      result() {
        return this.ok ? sound.result.call(this) : { ok: false };
      },
    },
    "missing-input-outranks-a-skip": {
      result() {
        const readsInput = (value: unknown): boolean => typeof value === "string" && /^\$input\b/.test(value);
        for (const step of this.steps) {
          const references = Object.values(step.node.input_map ?? {}).filter(readsInput);
          if (references.some((text) => this.resolve(text, step) === undefined))
            this.results.set(step.node.id, { status: "error" });
        }
        return sound.result.call(this);
      },
    },
  },
  "ids-are-exact": {
    "results-lose-proto": { reported: (result, id) => (id === "__proto__" ? undefined : result) },
  },
};
