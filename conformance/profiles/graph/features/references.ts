import { type GraphState, stepOf } from "../../../../src/model/graph.js";
import { follow, type Reference, referenceIn } from "../../../../src/model/graph-references.js";
import { isObject } from "../../../core/compare.js";
import { awkwardValue, KEYS, VALUES } from "../../../generators/awkward.js";
import type { Random } from "../../../generators/random.js";
import { range } from "../../../generators/shapes.js";
import type { Json, JsonObject } from "../../../protocol/messages.js";
import { example, gives } from "../example.js";
import { dropInputs, referencesOf, spell } from "../input-maps.js";
import { Outlook } from "../outlook.js";
import { all, atLast, atStart, hasDependent, type RunTest, waitsAfterResult } from "../run-record.js";
import { outputsOf, type Script, type ScriptedStep, withSteps } from "../script.js";
import { anyStep, changeAny, changeSome, type GraphFeature } from "./feature.js";

const INPUT_NAMES = ["x", "y", "z"];

/** Parts of a path that some language takes for a key or an index, and the spec does not. */
export const WRONG_PARTS = [
  ...["nope", "length", "constructor", "__proto__", "toString", "keys", "__class__", "X", "x "],
  ...["0", "1", "3", "-1", "-0", "+0", "00", "01", "1e0", "0x0", " 0", "0 ", "0\n", "0_0", "0a", "\u0660"],
  ...["4294967296", "18446744073709551616", "[0]", "x/", "*", "-"],
];

const EVERY_KEY = Object.fromEntries(KEYS.map((key, at) => [key, [{ x: { y: at } }]]));
const LOOKALIKES = [...VALUES, "$input", "$a"];

function container(random: Random, leaf: () => Json, depth: number): Json {
  const part = (): Json => (depth > 0 && random.chance(0.5) ? container(random, leaf, depth - 1) : leaf());
  if (random.chance(0.06)) return range(120);
  if (random.chance(0.04))
    return range(12).reduce<Json>((inner, level) => (level % 2 ? [inner] : { x: inner }), leaf());
  if (random.chance(0.4)) return range(random.int(1, 3)).map(part);
  return Object.fromEntries(random.some(KEYS, random.int(1, 3)).map((key) => [key, part()]));
}

/** Outputs and an input with paths to follow. Some leaves look like references themselves. */
function structured(random: Random, data: Script): Script {
  const leaf = (): Json => {
    if (random.chance(0.15)) return random.pick(["$input", "$input.query", `$${random.pick(data.nodes).id}`]);
    return random.chance(0.7) ? awkwardValue(random, 0) : random.int(1, 99);
  };
  const outputs = changeSome(random, data, 0.6, ({ reply }) =>
    "output" in reply ? { reply: { output: random.chance(0.8) ? container(random, leaf, 2) : leaf() } } : {},
  );
  const input: JsonObject = random.chance(0.1) ? {} : { query: leaf(), options: container(random, leaf, 1) };
  return { ...outputs, input };
}

function somePath(random: Random, value: Json | undefined): string[] {
  const keys = isObject(value) || Array.isArray(value) ? Object.keys(value) : [];
  if (keys.length === 0 || random.chance(keys.length === 1 ? 0.08 : 0.25)) return [];
  const key = random.pick(keys);
  return [key, ...somePath(random, follow(value, [key]))];
}

/** A reference to the run's input or to a dependency, direct or not. */
function someReference(
  random: Random,
  { id, depends_on }: ScriptedStep,
  data: Script,
  outlook: Outlook,
): Reference {
  const sources = random.chance(0.6)
    ? depends_on
    : outlook
        .lineOf(id)
        .slice(1)
        .map((step) => step.id);
  const step = random.chance(0.15) ? undefined : outlook.step(random.pick(sources));
  return { source: step?.id ?? "input", path: somePath(random, step ? outputsOf(step)[0] : data.input) };
}

function valueAt(state: GraphState, { source, path }: Reference): Json | undefined {
  return follow(source === "input" ? state.run.input : stepOf(state, source)?.output, path);
}

const parentOf = (state: GraphState, { source, path }: Reference): Json | undefined =>
  path.length > 0 ? valueAt(state, { source, path: path.slice(0, -1) }) : undefined;

const reads = (test: (reference: Reference, state: GraphState, direct: boolean) => unknown): RunTest =>
  atStart(({ step }, state) =>
    referencesOf(step).some((each) => test(each, state, step.depends_on.includes(each.source))),
  );

export const references: GraphFeature = {
  needs: "refs",
  isIn: anyStep((step) => referencesOf(step).length > 0),
  add(random, plain) {
    const data = structured(random, plain);
    const outlook = new Outlook(data);
    return changeSome(random, data, 0.8, (step) => {
      const added = random
        .some(INPUT_NAMES, random.int(1, 3))
        .map((name) => [name, spell(someReference(random, step, data, outlook))]);
      return { input_map: { ...step.input_map, ...Object.fromEntries(added) } };
    });
  },
  without: (data) => [withSteps(data, (step) => dropInputs(step, (reference) => reference))],
  withoutOpen: (data, outlook) =>
    changeAny(data, (step) =>
      // A second `$` can be read as an escape.
      dropInputs(
        step,
        (it) =>
          it && (it.path.includes("") || it.source.startsWith("$") || !outlook.mayRead(step, it.source)),
      ),
    ),
  requirements: [
    {
      id: "graph.references-resolved",
      sentence:
        "A reference becomes the value at its path, as it was given: not parsed, scanned again or edited.",
      needs: ["refs"],
      harm: "work",
      owns: ["resolved", "crash with references"],
      despite: ["odd outputs"],
      examples: [
        example("a b:a c:b d:c", {
          a: gives(EVERY_KEY),
          b: {
            ...gives(0),
            input_map: Object.fromEntries(KEYS.map((key) => [`to ${key}`, `$a.${key}.0.x.y`])),
          },
          c: { ...gives(null), input_map: { bare: "$b", whole: "$a", again: "$a" } },
          d: { input_map: { bare: "$c", input: "$input", query: "$input.query" } },
        }),
        example("a b:a", {
          a: gives(LOOKALIKES),
          b: { input_map: Object.fromEntries(LOOKALIKES.map((_, at) => [`v${at}`, `$a.${at}`])) },
        }),
      ],
      situations: {
        "a reference to a whole output": reads(({ path }, _, direct) => direct && path.length === 0),
        "a reference into the input": reads(({ source, path }) => source === "input" && path.length > 0),
        "a reference to an indirect dependency": reads(
          ({ source }, _, direct) => source !== "input" && !direct,
        ),
        "a path through an array": reads((reference, state) => Array.isArray(parentOf(state, reference))),
        "a path of several parts": reads(({ path }) => path.length > 1),
        "a path to null": reads(
          (reference, state) => reference.path.length > 0 && valueAt(state, reference) === null,
        ),
        "a reference to 0, false or an empty text": reads((reference, state) =>
          [0, false, ""].includes(valueAt(state, reference) as 0),
        ),
        "a reference to a text that looks like a reference": reads((reference, state) =>
          referenceIn(valueAt(state, reference)),
        ),
        "a reference to a text that looks like JSON": reads((reference, state) =>
          /^"(\d|\[|\{)/.test(JSON.stringify(valueAt(state, reference))),
        ),
      },
    },
  ],
};

const misses = (test: (parent: Json | undefined) => unknown): RunTest =>
  atLast(({ step, status, starts }, state) => {
    const [only, other] =
      status === "error" && starts === 0
        ? referencesOf(step).filter((each) => valueAt(state, each) === undefined)
        : [];
    return only && !other && test(parentOf(state, only));
  });

export const missingPaths: GraphFeature = {
  needs: "refs",
  rarity: 0.7,
  isIn(data) {
    const outlook = new Outlook(data);
    return data.nodes.some((step) => outlook.mayMiss(step));
  },
  add(random, given, { claims }) {
    const data = references.isIn(given) ? given : structured(random, given);
    const outlook = new Outlook(data);
    return changeSome(random, data, claims.has("continue") ? 0.15 : 0, (step) => {
      const { source, path } = someReference(random, step, data, outlook);
      const wrong = range(random.chance(0.85) ? 1 : 2).map(() => random.pick(WRONG_PARTS));
      const astray = spell({ source, path: [...path.slice(0, random.int(0, path.length)), ...wrong] });
      return { input_map: { ...step.input_map, [random.pick(INPUT_NAMES)]: astray } };
    });
  },
  without(data) {
    const outlook = new Outlook(data);
    return [
      withSteps(data, (step) => dropInputs(step, (reference) => reference && outlook.misses(reference))),
    ];
  },
  requirements: [
    {
      id: "graph.missing-path-fails",
      sentence: "A step with a reference to a missing path fails without being started.",
      needs: ["refs"],
      harm: "work",
      owns: ["missing", "crash with missing paths"],
      despite: ["odd outputs"],
      examples: [
        ...(
          [
            [{ x: 1 }, "constructor"],
            [[10, 11], "length"],
            [[10, 11], "2"],
            [null, "x"],
          ] as [Json, string][]
        ).map(([output, part]) =>
          example("a b:a c:b", { a: gives(output), b: { input_map: { x: `$a.${part}` } } }),
        ),
      ],
      situations: {
        "a key that an object lacks": misses(isObject),
        "an index that an array lacks": misses(Array.isArray),
        "a path into a value that has no parts": misses(
          (parent) => parent === null || (parent !== undefined && typeof parent !== "object"),
        ),
        "a missing path in a step with a dependent, and then a wait for late starts": all(
          waitsAfterResult,
          atLast(
            (step) =>
              step.status === "error" &&
              step.starts === 0 &&
              step.dependencies.length > 0 &&
              hasDependent(step),
          ),
        ),
      },
    },
  ],
};
