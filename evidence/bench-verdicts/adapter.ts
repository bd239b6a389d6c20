// Subjects whose growth is known. It takes the name of one.

import { asTracker, type PlainTask } from "../../bench/baselines/list.js";
import { MapList } from "../../bench/baselines/map.js";
import { mapRunner } from "../../bench/baselines/map-runner.js";
import { ObjectList } from "../../bench/baselines/object-list.js";
import type { Implementation } from "../../conformance/adapters/implementation.js";
import { serve } from "../../conformance/adapters/serve.js";
import type { GraphImplementation } from "../../conformance/profiles/graph/protocol.js";
import type { StepResult } from "../../conformance/protocol/messages.js";

/** Goes over the whole list for the dependents of each task that ends. */
class ScanningList extends ObjectList {
  protected spread(changed: PlainTask): void {
    const ended = [changed];
    for (const { id, status } of ended) {
      for (const task of this.tasks.values()) {
        if (task.status !== "BLOCKED" || !task.dependsOn.includes(id)) continue;
        task.status = status === "FAILED" ? status : this.statusOn(task.dependsOn);
        if (task.status === "FAILED") ended.push(task);
      }
    }
  }
}

/** Takes one step at a time, and goes over all the steps for the dependents of each that ends or is skipped. */
const scanningRunner: GraphImplementation = {
  capabilities: ["continue", "results"],
  async run({ steps }, runStep) {
    const all = steps.map((step) => ({ ...step, result: undefined as StepResult | undefined, met: 0 }));
    const queue = all.filter(({ depends_on }) => depends_on.length === 0);
    for (const step of queue) {
      if (!step.result) {
        const reply = await runStep(step.id, {});
        step.result = "error" in reply ? { status: "error" } : { status: "ok", output: reply.output };
      }
      for (const other of all) {
        if (other.result || !other.depends_on.includes(step.id)) continue;
        if (step.result.status !== "ok") other.result = { status: "skipped" };
        if (other.result || ++other.met === other.depends_on.length) queue.push(other);
      }
    }
    const results = Object.fromEntries(all.map(({ id, result }) => [id, result as StepResult]));
    return { ok: all.every(({ result }) => result?.status === "ok"), results };
  },
};

const SUBJECTS: Record<string, Partial<Implementation>> = {
  "scanning-tracker": { tracker: { capabilities: [], create: () => asTracker(new ScanningList()) } },
  "linear-tracker": { tracker: { capabilities: [], create: () => asTracker(new MapList()) } },
  "scanning-runner": { graph: scanningRunner },
  "linear-runner": { graph: mapRunner },
};

const [name = ""] = process.argv.slice(2);
await serve({ name, version: "1", ...SUBJECTS[name] });
