import { setTimeout } from "node:timers/promises";
import type { Table } from "../../sound/fault.js";
import { Planner, type Step } from "../../sound/planner.js";
import { levelsOf } from "../../sound/sorter.js";
import { unstable } from "../order/ordering.js";

const sound = Planner.prototype;

export const execution: Table<Planner> = {
  "runs-each-once": {
    "failed-call-is-retried": {
      async invoke(step, callTool) {
        const output = await sound.invoke.call(this, step, callTool);
        return this.failed(output) ? sound.invoke.call(this, step, callTool) : output;
      },
    },
    "first-error-skips-the-rest": {
      skips() {
        return [...this.results.values()].some(({ status }) => status === "error");
      },
    },
    "third-error-skips-the-rest": {
      skips(step) {
        const errors = [...this.results.values()].filter(({ status }) => status === "error");
        return errors.length >= 3 || sound.skips.call(this, step);
      },
    },
    "stops-after-50-steps": {
      skips(step) {
        return this.results.size >= 50 || sound.skips.call(this, step);
      },
    },
    "empty-output-skips-dependents": {
      skips(step) {
        return sound.skips.call(this, step) || step.needs.some((needed) => !this.resultOf(needed)?.output);
      },
    },
    "empty-output-is-retried": {
      async invoke(step, callTool) {
        return (await sound.invoke.call(this, step, callTool)) || sound.invoke.call(this, step, callTool);
      },
    },
    "tool-name-in-lower-case": {
      invoke(step, callTool) {
        return callTool(step.node.tool.toLowerCase(), this.argumentsOf(step));
      },
    },
  },
  "equal-calls-all-run": {
    "equal-calls-are-cached": () => {
      const cache = new Map<string, Promise<string>>();
      return {
        invoke(step, callTool) {
          const key = JSON.stringify([step.node.tool, this.argumentsOf(step)]);
          cache.set(key, cache.get(key) ?? sound.invoke.call(this, step, callTool));
          return cache.get(key) as Promise<string>;
        },
      };
    },
    "failed-tool-is-not-called-again": () => {
      const broken = new Set<string>();
      return {
        skips(step) {
          return broken.has(step.node.tool) || sound.skips.call(this, step);
        },
        async invoke(step, callTool) {
          const output = await sound.invoke.call(this, step, callTool);
          if (this.failed(output)) broken.add(step.node.tool);
          return output;
        },
      };
    },
  },
  "one-call-at-a-time": {
    "level-runs-at-once": {
      async performAll(order, callTool) {
        const levels = levelsOf(order);
        for (const level of new Set(levels.values())) {
          const peers = order.filter((step) => levels.get(step) === level);
          await Promise.all(peers.map((step) => this.perform(step, callTool)));
        }
      },
    },
    "next-call-starts-50-ms-later": {
      async performAll(order, callTool) {
        const done = new Map<Step, Promise<void>>();
        for (const step of order) {
          await Promise.all(step.needs.map((needed) => done.get(needed)));
          done.set(step, this.perform(step, callTool));
          await Promise.race([done.get(step), setTimeout(50, undefined, { ref: false })]);
        }
        await Promise.all(done.values());
      },
    },
    "next-call-is-prefetched": {
      async performAll(order, callTool) {
        const done = new Map<Step, Promise<void>>();
        for (const step of order) {
          await Promise.all(step.needs.map((needed) => done.get(needed)));
          done.set(step, this.perform(step, callTool));
          if (step.needs.length === 0) await done.get(step);
        }
        await Promise.all(done.values());
      },
    },
  },
  "stable-order": {
    ...unstable,
    "skipped-steps-listed-last": {
      idsOf(order) {
        const late = (step: (typeof order)[number]): number =>
          Number(this.resultOf(step)?.status === "skipped");
        return sound.idsOf(order.toSorted((a, b) => late(a) - late(b)));
      },
    },
    "reports-one-order-runs-another": {
      performAll(order, callTool) {
        const levels = levelsOf(order);
        const byLevel = order.toSorted((a, b) => (levels.get(a) ?? 0) - (levels.get(b) ?? 0));
        return sound.performAll.call(this, byLevel, callTool);
      },
    },
  },
  "reports-every-step": {
    "skipped-missing-from-order": {
      idsOf(order) {
        return sound.idsOf(order.filter((step) => this.resultOf(step)?.status !== "skipped"));
      },
    },
    "skipped-missing-from-results": {
      reported: (result) => (result.status === "skipped" ? undefined : result),
    },
  },
  "failure-skips-dependents": {
    "skip-is-not-transitive": {
      shipped: true,
      skips(step) {
        return step.needs.some((needed) => this.resultOf(needed)?.status === "error");
      },
    },
    "one-good-dependency-is-enough": {
      shipped: true,
      skips(step) {
        return step.needs.length > 0 && !step.needs.some((needed) => this.resultOf(needed)?.status === "ok");
      },
    },
    "last-dependency-decides": {
      skips(step) {
        return sound.skips.call(this, { ...step, needs: step.needs.slice(-1) });
      },
    },
    "skip-looks-at-16-dependencies": {
      skips(step) {
        return sound.skips.call(this, { ...step, needs: step.needs.slice(0, 16) });
      },
    },
    "skip-reaches-10-deep": {
      skips(step) {
        let above = [step];
        for (let depth = 0; depth < 10; depth++) {
          above = [...new Set(above.flatMap(({ needs }) => needs))];
          if (above.some((needed) => this.resultOf(needed)?.status === "error")) return true;
        }
        return false;
      },
    },
    "skipped-called-error": {
      reported: (result) => (result.status === "skipped" ? { ...result, status: "error" } : result),
    },
    "skipped-has-empty-output": { reported: (result) => ({ ...result, output: result.output ?? "" }) },
  },
  "error-prefix": {
    "error-without-colon": { shipped: true, failed: (output) => output.startsWith("error") },
    "error-anywhere": { failed: (output) => output.includes("error:") },
    "error-in-any-case": { failed: (output) => /^error:/i.test(output) },
    "error-after-spaces": { failed: (output) => output.trim().startsWith("error:") },
    "error-on-any-line": { failed: (output) => /^error:/m.test(output) },
    "error-needs-a-space": { failed: (output) => output.startsWith("error: ") },
    "error-needs-a-message": { failed: (output) => /^error:./s.test(output) },
    "empty-output-is-error": { failed: (output) => output === "" || sound.failed(output) },
    "error-key-is-error": {
      shipped: true,
      failed: (output) => sound.failed(output) || Object.hasOwn(Object(sound.parse(output)), "error"),
    },
    "error-seen-after-parsing": { failed: (output) => sound.failed(output) || output.startsWith('"error:') },
  },
  "output-verbatim": {
    "output-reported-parsed": {
      reported: (result) => ({ ...result, output: sound.parse(result.output as string) }),
    },
    "output-reported-trimmed": {
      reported: (result) => ({ ...result, output: (result.output as string | null)?.trim() }),
    },
    "output-cut-to-10000": {
      reported: (result) => ({ ...result, output: (result.output as string | null)?.slice(0, 10_000) }),
    },
    "error-loses-its-prefix": {
      reported: (result) => ({ ...result, output: (result.output as string | null)?.replace(/^error:/, "") }),
    },
  },
  "refuses-cycles": {
    "cycle-found-while-running": {
      async execute(plan, callTool) {
        await this.performAll(
          this.duplicate(plan) || this.unknown(plan) ? [] : this.kahn(this.wire(plan)),
          callTool,
        );
        const order = this.arrange(plan);
        return Array.isArray(order) ? { order: this.idsOf(order), results: this.report() } : order;
      },
    },
  },
  "ids-are-exact": {
    "results-lose-proto": {
      shipped: true,
      report() {
        return Object.assign({}, sound.report.call(this));
      },
    },
  },
};
