import { referenceIn } from "../../../../src/model/graph-references.js";
import { awkwardText, awkwardValue, VALUES } from "../../../generators/awkward.js";
import type { Json } from "../../../protocol/messages.js";
import { example } from "../example.js";
import { dropInputs } from "../input-maps.js";
import { atStart, type RunTest } from "../run-record.js";
import { type ScriptedStep, withSteps } from "../script.js";
import { anyStep, changeSome, type GraphFeature } from "./feature.js";

const NAMES = ["p", "id", "constructor", "a.b", "$input"];

const literalsOf = ({ input_map = {} }: Pick<ScriptedStep, "input_map">): Json[] =>
  Object.values(input_map).filter((value) => !referenceIn(value));
const takes = (test: (value: Json) => unknown): RunTest => atStart(({ step }) => literalsOf(step).some(test));

/** The values of an `input_map` that are not references, though many look like one. */
export const literals: GraphFeature = {
  needs: "refs",
  isIn: anyStep(
    (step) => step.input_map && (literalsOf(step).length > 0 || Object.keys(step.input_map).length === 0),
  ),
  add(random, data) {
    const literal = ({ depends_on }: ScriptedStep): Json => {
      const text = `$${random.chance(0.75) ? random.pick([...depends_on, "input"]) : random.pick(data.nodes).id}`;
      const lookalikes: Json[] = [
        [text],
        { x: text },
        ` ${text}`,
        `#${text.slice(1)}`,
        `see ${text}.x`,
        text.slice(1),
      ];
      return random.pick([
        () => random.pick(lookalikes),
        () => awkwardValue(random),
        () => awkwardText(random),
      ])();
    };
    return changeSome(random, data, 0.7, (step) => ({
      input_map: Object.fromEntries(
        random.some(NAMES, random.int(0, 3)).map((name) => [name, literal(step)]),
      ),
    }));
  },
  without: (data) => [
    withSteps(data, (step) =>
      Object.keys(step.input_map ?? {}).length === 0
        ? { input_map: undefined }
        : dropInputs(step, (reference) => !reference),
    ),
  ],
  requirements: [
    {
      id: "graph.other-inputs-unchanged",
      sentence: "Every other value in an input_map reaches the step unchanged.",
      needs: ["refs"],
      harm: "work",
      owns: ["unchanged", "crash with literals"],
      despite: ["odd outputs"],
      examples: [
        example("a b:a", {
          b: {
            input_map: Object.fromEntries(
              [["$a"], { x: "$a" }, "see $a", "a", ...VALUES]
                .map((value, at) => [`v${at}`, value])
                .filter(([, value]) => !referenceIn(value)),
            ),
          },
        }),
      ],
      situations: {
        "a reference inside an array or an object": takes(
          (value) => typeof value === "object" && JSON.stringify(value).includes('"$'),
        ),
        "a reference inside a text": takes((value) => typeof value === "string" && value.includes(" $")),
        "an input that could pass for missing": takes((value) => !value),
      },
    },
  ],
};
