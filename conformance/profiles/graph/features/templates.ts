import { stepOf } from "../../../../src/model/graph.js";
import type { Random } from "../../../generators/random.js";
import { range } from "../../../generators/shapes.js";
import { example, gives } from "../example.js";
import { referencesOf } from "../input-maps.js";
import { atStart, type RunTest } from "../run-record.js";
import { outputsOf, type Script, type ScriptedStep, withSteps } from "../script.js";
import { anyStep, changeAny, changeSome, type GraphFeature, preferably } from "./feature.js";

type Part = NonNullable<ScriptedStep["templates"]>[string][number];

const NAMES = ["text", "prompt", "length"];
const WORDS = ["use", "and", "then", "input", "a"];
/** What a replacement function expands, what trimming or escaping would change, and what could pass for missing. */
const TEXTS = ["$& $` $' $$ \\1 \\g<0> &", " padded\n", '<b> "it\'s" \\ \u00e9', "", "0042", '{"a":1}'];
/** A longer list of placeholders would show no more. */
const MOST_PLACEHOLDERS = 30;

/** Each id and each number in the syntaxes that planners use for an output. */
function placeholders({ nodes }: Script): string {
  const some = nodes.slice(0, MOST_PLACEHOLDERS);
  const names = [...some.map(({ id }) => id), ...range(some.length + 1)];
  return `costs ${names.map((name) => `$${name} \${${name}} {${name}}`).join(" ")}`;
}

const BOTH: Part[] = ["use ", { output: "a" }, " and ", { output: "b" }];

function someTemplate(random: Random, sources: string[]): Part[] {
  const outputs = range(sources.length > 0 ? random.int(1, 3) : 0).map(() => ({
    output: random.pick(sources),
  }));
  const words = (): string => ` ${random.pick(WORDS)}${random.chance(0.7) ? " " : ""}`;
  const parts = outputs.flatMap((output) => (random.chance(0.7) ? [output, words()] : [output]));
  return parts.length > outputs.length && random.chance(0.3) ? parts : [`${random.pick(WORDS)} `, ...parts];
}

const sourcesOf = (parts: readonly Part[]): string[] =>
  parts.flatMap((part) => (typeof part === "string" ? [] : part.output));

/** A template with these outputs was filled. */
const fills = (test: (outputs: string[]) => unknown): RunTest =>
  atStart(({ step }, state) =>
    Object.values(step.templates ?? {}).some((parts) =>
      test(sourcesOf(parts).map((id) => `${stepOf(state, id)?.output}`)),
    ),
  );

export const templates: GraphFeature = {
  needs: "templates",
  isIn: anyStep(({ templates }) => templates),
  add(random, given) {
    const hasPaths = new Set(
      given.nodes.flatMap(referencesOf).flatMap(({ source, path }) => (path.length > 0 ? source : [])),
    );
    const readers = preferably(given, ({ depends_on }) => depends_on.length > 0);
    const data = changeSome(
      random,
      given,
      0.6,
      ({ depends_on }) => {
        const sources = depends_on.filter((id) => !hasPaths.has(id));
        return {
          templates: Object.fromEntries(
            random.some(NAMES, random.int(1, 2)).map((name) => [name, someTemplate(random, sources)]),
          ),
        };
      },
      readers,
    );
    const read = new Set(
      data.nodes.flatMap((step) => Object.values(step.templates ?? {}).flatMap(sourcesOf)),
    );
    return withSteps(data, ({ id, reply }) =>
      read.has(id) && "output" in reply
        ? { reply: { output: random.chance(0.3) ? placeholders(data) : random.pick(TEXTS) } }
        : {},
    );
  },
  without: (data) => [withSteps(data, () => ({ templates: undefined }))],
  withoutOpen: (data, outlook) =>
    changeAny(data, (step) => {
      const isText = (id: string): boolean =>
        outputsOf(outlook.step(id) ?? step).every((output) => typeof output === "string");
      const entries = Object.entries(step.templates ?? {});
      const kept = entries.filter(
        ([name, parts]) =>
          !Object.hasOwn(step.input_map ?? {}, name) &&
          isWellFormed(parts) &&
          sourcesOf(parts).every(
            (id) => step.depends_on.includes(id) && outlook.mayRead(step, id) && isText(id),
          ),
      );
      return (
        kept.length < entries.length && { templates: kept.length > 0 ? Object.fromEntries(kept) : undefined }
      );
    }),
  requirements: [
    {
      id: "graph.templates",
      sentence:
        "A template becomes its parts joined, with each output as it was given: not scanned again, trimmed or escaped.",
      needs: ["templates"],
      harm: "work",
      owns: ["templates"],
      examples: [
        ...[
          [TEXTS[0], TEXTS[1]],
          [TEXTS[2], TEXTS[3]],
        ].map(([a = "", b = ""]) =>
          example("a b c:a,b", { a: gives(a), b: gives(b), c: { templates: { text: BOTH } } }),
        ),
        example(
          "a b c:a,b",
          {
            a: gives(placeholders(example("a b c"))),
            c: { templates: { text: BOTH, prompt: [{ output: "b" }, " then ", { output: "a" }] } },
          },
          { alone: true },
        ),
      ],
      situations: {
        "a template with two different outputs": fills((outputs) => new Set(outputs).size > 1),
        "an output with placeholders in it, before another": fills(
          ([first, ...later]) => first?.includes("${") && later.some((other) => other !== first),
        ),
        "an output with placeholders in it, after another": fills(([first, ...later]) =>
          later.some((other) => other !== first && other.includes("${")),
        ),
        "an output that a replacement function would expand": fills((outputs) =>
          outputs.some((output) => output.includes("$&")),
        ),
        "an output with spaces around it": fills((outputs) =>
          outputs.some((output) => output !== output.trim()),
        ),
        "an output with quotes in it": fills((outputs) => outputs.some((output) => output.includes('"'))),
      },
    },
  ],
};

/** There is a literal, and none runs into the output before it. */
function isWellFormed(parts: readonly Part[]): boolean {
  const fits = (part: Part, at: number): boolean =>
    typeof part !== "string" ||
    (/^[a-z ]+$/.test(part) && (typeof parts[at - 1] !== "object" || part.startsWith(" ")));
  return sourcesOf(parts).length < parts.length && parts.every(fits);
}
