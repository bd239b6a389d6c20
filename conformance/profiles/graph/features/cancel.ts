import { type GraphState, inFlight } from "../../../../src/model/graph.js";
import { example, lingers } from "../example.js";
import { at, below, ran, waitsForSlot } from "../run-record.js";
import { runsOf, type ScriptedStep } from "../script.js";
import type { GraphFeature } from "./feature.js";
import { someMoment, withoutField } from "./series.js";

/** The steps in flight whose reply would let another start. */
const settingOff = (state: GraphState): ScriptedStep[] =>
  inFlight(state)
    .filter((held) =>
      below(state, held).some(({ step, dependencies }) => dependencies.length === 1 && !step.empty),
    )
    .map(({ step }) => step as ScriptedStep)
    .filter(({ reply }) => "output" in reply);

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
        example("a b c:a d:b", { a: lingers, b: lingers }, { runs: [{ cancel: 0 }] }),
        example(
          "a b c d:a e:b f:c",
          { a: lingers, b: lingers, c: lingers },
          { concurrency: 2, runs: [{ cancel: 0 }] },
        ),
      ],
      situations: {
        "a cancel while a step is in flight that would set off another": at("cancel", (state) =>
          settingOff(state).at(0),
        ),
        "a cancel while two such steps are in flight, and then a wait for late starts": [
          at("cancel", (state) => settingOff(state).filter(({ pace }) => pace === "lingering").length > 1),
          "parallel",
        ],
        "a cancel after an output": at("cancel", ({ steps }) => steps.some(ran)),
        "a cancel while a step waits for its slot": [at("cancel", waitsForSlot), "limit", "parallel"],
      },
    },
  ],
};
