import { inFlight } from "../../../../src/model/graph.js";
import { example } from "../example.js";
import { at, below, ran, waitsForSlot } from "../run-record.js";
import { runsOf, type ScriptedStep } from "../script.js";
import type { GraphFeature } from "./feature.js";
import { someMoment, withoutField } from "./series.js";

export const cancel: GraphFeature = {
  needs: "cancel",
  excludes: ["always"],
  rarity: 0.6,
  isIn: (data) => runsOf(data).some(({ cancel }) => cancel !== undefined),
  add: (random, data) => ({ ...data, runs: [{ cancel: someMoment(random, data) }] }),
  without: (data) => withoutField(data, "cancel"),
  isSuspect: ({ cancelled }) => cancelled,
  requirements: [
    {
      id: "graph.cancel",
      sentence:
        "A cancel is answered at once, no step starts that could not have started before it, and the run ends.",
      needs: ["cancel"],
      harm: "work",
      owns: ["cancel"],
      examples: [
        example("a b:a c:b", {}, { runs: [{ cancel: 1 }] }),
        example("a b c:a d:b", {}, { concurrency: 1, runs: [{ cancel: 0 }] }),
      ],
      situations: {
        "a cancel while a step is in flight that would set off another": at("cancel", (state) =>
          inFlight(state).some(
            (held) =>
              "output" in (held.step as ScriptedStep).reply &&
              below(state, held).some(({ step, dependencies }) => dependencies.length === 1 && !step.empty),
          ),
        ),
        "a cancel after an output": at("cancel", ({ steps }) => steps.some(ran)),
        "a cancel while a step waits for its slot": [at("cancel", waitsForSlot), "limit", "parallel"],
      },
    },
  ],
};
