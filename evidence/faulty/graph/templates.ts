import type { Patch, Table } from "../../sound/fault.js";
import { FullRunner } from "../../sound/full-runner.js";
import type { Step } from "../../sound/runner.js";

const sound = FullRunner.prototype;

type Syntax = (id: string, number: number) => string;
type Replace = (text: string, placeholder: string, output: string) => string;

const everywhere: Replace = (text, placeholder, output) => text.replaceAll(placeholder, () => output);
/** No output has this in it. */
const UNMISTAKABLE: Syntax = (_, number) => `\0${number}\0`;

/** A runner that writes a template in this syntax, and then replaces one dependency's placeholder after another. */
const replacing = (
  syntax: Syntax,
  replace = everywhere,
  order = (steps: Step[]): Step[] => steps,
): Patch<FullRunner> => ({
  fill(template, step) {
    const placeholder = (id: string): string =>
      syntax(id, this.steps.findIndex(({ node }) => node.id === id) + 1);
    return order(this.steps.filter((on) => step.needs.includes(on))).reduce(
      (text, { node: { id } }) => replace(text, placeholder(id), this.textOf(id, step)),
      template.map((part) => (typeof part === "string" ? part : placeholder(part.output))).join(""),
    );
  },
});

const altering = (alter: (output: string) => string): Patch<FullRunner> => ({
  textOf(id, step) {
    return alter(sound.textOf.call(this, id, step));
  },
});

function reformatted(text: string): string {
  try {
    return JSON.stringify(JSON.parse(text));
  } catch {
    return text;
  }
}

export const templates: Table<FullRunner> = {
  templates: {
    "output-is-scanned-again": {
      shipped: true,
      ...replacing(
        (_, number) => `$${number}`,
        everywhere,
        (steps) => steps.toReversed(),
      ),
    },
    "output-is-scanned-again-for-numbers-in-braces": replacing((_, number) => `\${${number}}`),
    "output-is-scanned-again-for-ids": replacing((id) => `{${id}}`),
    "filled-template-is-resolved-as-a-reference": {
      fill(template, step) {
        const text = sound.fill.call(this, template, step);
        return text.startsWith("$") ? String(this.resolve(text, step)) : text;
      },
    },
    "dollar-patterns-are-expanded": replacing(UNMISTAKABLE, (text, placeholder, output) =>
      text.replaceAll(placeholder, output),
    ),
    "backslash-groups-are-expanded": altering((output) => output.replaceAll("\\1", "")),
    "only-the-first-use-of-an-output-is-filled": replacing(UNMISTAKABLE, (text, placeholder, output) =>
      text.replace(placeholder, () => output),
    ),
    "only-the-first-template-is-filled": {
      fill(template, step) {
        const isFirst = Object.values(step.node.templates ?? {})[0] === template;
        return sound.fill.call(
          this,
          isFirst ? template : template.filter((part) => typeof part === "string"),
          step,
        );
      },
    },
    "outputs-are-filled-in-by-position": {
      fill(template, step) {
        const ids = template.flatMap((part) => (typeof part === "string" ? [] : part.output));
        ids.sort((a, b) => step.node.depends_on.indexOf(a) - step.node.depends_on.indexOf(b));
        const parts = template.map((part) =>
          typeof part === "string" ? part : { output: ids.shift() ?? "" },
        );
        return sound.fill.call(this, parts, step);
      },
    },
    "output-is-trimmed": altering((output) => output.trim()),
    "output-is-put-on-one-line": altering((output) => output.replace(/\n(?=.)/g, " ")),
    "output-is-escaped-as-json": altering((output) => JSON.stringify(output).slice(1, -1)),
    "output-is-escaped-as-html": altering((output) => output.replaceAll("<", "&lt;")),
    "output-is-escaped-to-ascii": altering((output) => output.replace(/[^\0-~]/g, "?")),
    "output-that-is-json-is-reformatted": altering(reformatted),
    "long-output-is-cut": altering((output) => output.slice(0, 1000)),
    "empty-output-counts-as-missing": altering((output) => output || "None"),
    "filled-template-is-trimmed": {
      fill(template, step) {
        return sound.fill.call(this, template, step).trim();
      },
    },
    "template-without-an-output-is-dropped": {
      fill(template, step) {
        return template.every((part) => typeof part === "string")
          ? ""
          : sound.fill.call(this, template, step);
      },
    },
    "templates-replace-the-input-map": {
      inputsOf(step) {
        const { templates, input_map } = step.node;
        return sound.inputsOf.call(this, {
          ...step,
          node: { ...step.node, input_map: templates ? {} : input_map },
        });
      },
    },
  },
};
