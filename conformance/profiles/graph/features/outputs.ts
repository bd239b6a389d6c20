import { referenceIn } from "../../../../src/model/graph-references.js";
import { isObject, own, sameJson } from "../../../core/compare.js";
import { awkwardValue, FALSY } from "../../../generators/awkward.js";
import type { Json, JsonObject } from "../../../protocol/messages.js";
import { example, gives } from "../example.js";
import { spell } from "../input-maps.js";
import { atLast, hasDependent, type RunTest, ran } from "../run-record.js";
import { outputsOf, type Script, withSteps } from "../script.js";
import { anyStep, eachReply, type GraphFeature, leavesOf } from "./feature.js";

/** The outputs that are most often taken for a failure. */
const LIKELIEST: Json[] = [...FALSY, "error: none", { error: "none" }];
/** Stands in for the key `error`. No generator uses it otherwise. */
const OTHER_KEY = "errata";

export function isPlainOutput(output: Json | undefined): boolean {
  return typeof output === "string" && /^out\d*$/.test(output);
}

/** The script with its plain outputs numbered from 1. */
export function withFirstOutputs(data: Script): Script {
  const plain = [...new Set(data.nodes.flatMap(outputsOf).filter(isPlainOutput))];
  return withSteps(data, (step) =>
    eachReply(step, (reply) =>
      "output" in reply && plain.includes(reply.output)
        ? { output: `out${plain.indexOf(reply.output) + 1}` }
        : reply,
    ),
  );
}

const handedOn = (test: (output: Json | undefined) => unknown): RunTest =>
  atLast((step) => ran(step) && hasDependent(step) && test(step.output));

/** Outputs that could pass for missing, for a failure or for JSON text. */
export const oddOutputs: GraphFeature = {
  isIn: anyStep((step) => !outputsOf(step).every(isPlainOutput)),
  add(random, data) {
    const likeliest = random.chance(0.6) ? random.shuffle(LIKELIEST) : [];
    const leaves = leavesOf(data);
    return withSteps(data, (step) => {
      const fromList = likeliest.length > 0 && !leaves.includes(step);
      return "output" in step.reply
        ? { reply: { output: fromList ? (likeliest.pop() as Json) : awkwardValue(random) } }
        : {};
    });
  },
  without: (data) => [
    withSteps(data, (step) =>
      eachReply(step, (reply) =>
        "output" in reply && !isPlainOutput(reply.output) ? { output: "out" } : reply,
      ),
    ),
  ],
  requirements: [
    {
      id: "graph.any-output-succeeds",
      sentence: "Any JSON value is an output, even one that is empty or reads like an error.",
      harm: "work",
      owns: ["odd outputs"],
      examples: [
        ...[LIKELIEST.slice(0, 3), LIKELIEST.slice(3, 6), LIKELIEST.slice(6)].map(
          ([a = null, b = null, c = null]) =>
            example("a b:a c:b d:c", { a: gives(a), b: gives(b), c: gives(c) }),
        ),
      ],
      situations: {
        ...Object.fromEntries(
          FALSY.map((value) => [
            `the output ${JSON.stringify(value)}`,
            handedOn((output) => sameJson(output, value)),
          ]),
        ),
        "an output that reads like an error": handedOn(
          (output) => typeof output === "string" && output.startsWith("error:"),
        ),
        "an output with the key error": [handedOn((output) => own(output, "error")), "error-keys"],
      },
    },
  ],
};

function holdsErrorKey(value: Json | undefined): boolean {
  return (
    typeof value === "object" &&
    value !== null &&
    (Object.hasOwn(value, "error") || Object.values(value).some(holdsErrorKey))
  );
}

const otherKey = (key: string): string => (key === "error" ? OTHER_KEY : key);

function withOtherKeys(object: JsonObject, change = inValue): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, inner]) => [otherKey(key), change(inner)]));
}

function inValue(value: Json): Json {
  return Array.isArray(value) ? value.map(inValue) : isObject(value) ? withOtherKeys(value) : value;
}

function inInput(value: Json): Json {
  const reference = referenceIn(value);
  return reference ? spell({ ...reference, path: reference.path.map(otherKey) }) : inValue(value);
}

/** Other features bring these in. */
export const errorKeys: GraphFeature = {
  isIn: ({ input, nodes }) =>
    holdsErrorKey(input) || nodes.some((step) => [step.input_map, ...outputsOf(step)].some(holdsErrorKey)),
  without: (data) => [
    withSteps({ ...data, input: withOtherKeys(data.input) }, (step) => ({
      ...eachReply(step, (reply) => ("output" in reply ? { output: inValue(reply.output) } : reply)),
      input_map: step.input_map && withOtherKeys(step.input_map, inInput),
    })),
  ],
};
