import { stepOf } from "../../../../src/model/graph.js";
import type { Random } from "../../../generators/random.js";
import { range } from "../../../generators/shapes.js";
import { LARGEST_DESCRIBED } from "../../nodes/situations.js";
import { example, gives } from "../example.js";
import { referencesOf } from "../input-maps.js";
import { atStart, type RunTest } from "../run-record.js";
import { outputsOf, type Script, type ScriptedStep, withSteps } from "../script.js";
import { anyStep, changeAny, changeSome, type GraphFeature, preferably } from "./feature.js";

type Part = NonNullable<ScriptedStep["templates"]>[string][number];

const NAMES = ["text", "prompt", "length"];
const WORDS = ["use", "and", "then", "input", "a"];
/** What a replacement function expands, what trimming or escaping would change, and what could pass for missing. */
const TEXTS = [
  "$& $` $' $$ \\1 \\g<0> &",
  " padded,\n\nand on three lines\n",
  '<b> "it\'s" \\ \u00e9',
  "",
  '{"a": 1.0}',
  "0042",
  "long ".repeat(1000),
];
/** The whole of a text that `placeholders` made, and its first word. */
const PLACEHOLDERS = /^(costs|pays) \$0 \$\{0\} \{0\} .* in all$/s;

/** Each number and each id in the syntaxes that planners use for an output. A longer list would show no more. */
function placeholders(verb: string, nodes: ScriptedStep[] = []): string {
  const some = nodes.slice(0, LARGEST_DESCRIBED);
  const names = [...range(Math.max(some.length, 1) + 1), ...some.map(({ id }) => id)];
  return `${verb} ${names.map((name) => `$${name} \${${name}} {${name}}`).join(" ")} in all`;
}

/** The script with the placeholders in its outputs made anew, since its steps or their ids have changed. */
export function withFittingPlaceholders(data: Script): Script {
  return withSteps(data, ({ reply }) => {
    const [, verb] =
      ("output" in reply && typeof reply.output === "string" && PLACEHOLDERS.exec(reply.output)) || [];
    return verb ? { reply: { output: placeholders(verb, data.nodes) } } : {};
  });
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
        ? {
            reply: {
              output: random.chance(0.3)
                ? placeholders(random.pick(["costs", "pays"]), data.nodes)
                : random.pick(TEXTS),
            },
          }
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
        ...range(Math.ceil(TEXTS.length / 3)).map((third) => {
          const [a = "", b = "", c = ""] = TEXTS.slice(third * 3);
          const templates = { text: BOTH, prompt: [{ output: "a" }, " then", { output: "c" }] };
          return example("a b c d:a,b,c", { a: gives(a), b: gives(b), c: gives(c), d: { templates } });
        }),
        example("a", { a: { templates: { text: [" use "] }, input_map: { x: 1 } } }),
        example("a b c:a,b", {
          a: gives(placeholders("costs")),
          b: gives(placeholders("pays")),
          c: {
            templates: { text: BOTH, prompt: [{ output: "b" }, " then ", { output: "a" }, { output: "b" }] },
          },
        }),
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
        "an output that is empty": fills((outputs) => outputs.includes("")),
        "a long output": fills((outputs) => outputs.some((output) => output.startsWith("long long"))),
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
