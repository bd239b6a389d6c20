import type { Json } from "../../../conformance/protocol/messages.js";
import type { Patch, Table } from "../../sound/fault.js";
import { FullRunner } from "../../sound/full-runner.js";
import type { Step } from "../../sound/runner.js";

const sound = FullRunner.prototype;

const isReference = (value: Json): value is string => typeof value === "string" && value.startsWith("$");

/** Changes what a reference resolves to. */
const resolved = (
  changed: (found: Json, runner: FullRunner, step: Step) => Json | undefined,
): Patch<FullRunner> => ({
  resolve(value, step) {
    const found = sound.resolve.call(this, value, step);
    return isReference(value) && found !== undefined ? changed(found, this, step) : found;
  },
});

const literals = (
  changed: (value: Json, runner: FullRunner, step: Step) => Json | undefined,
): Patch<FullRunner> => ({
  resolve(value, step) {
    return isReference(value) ? sound.resolve.call(this, value, step) : changed(value, this, step);
  },
});

/** Finds something where the path is missing. */
const alsoFinds = (guess: (value: Json, part: string) => Json | undefined): Patch<FullRunner> => ({
  member(value, part) {
    const found = sound.member(value, part);
    return found === undefined ? guess(value, part) : found;
  },
});

const indexes = (pattern: RegExp): Patch<FullRunner> =>
  alsoFinds((value, part) =>
    Array.isArray(value) && pattern.test(part) ? value.at(Number(part)) : undefined,
  );

function parsed(value: Json): Json {
  try {
    return typeof value === "string" ? (JSON.parse(value) as Json) : value;
  } catch {
    return value;
  }
}

export const references: Table<FullRunner> = {
  "no-map-no-inputs": {
    "no-map-gets-the-input": {
      inputsOf(step) {
        return step.node.input_map ? sound.inputsOf.call(this, step) : { input: this.input };
      },
    },
    "no-map-gets-dependencies": {
      inputsOf(step) {
        const outputs = step.needs.map(({ node }) => [node.id, this.source(node.id, step)]);
        return step.node.input_map ? sound.inputsOf.call(this, step) : Object.fromEntries(outputs);
      },
    },
  },
  "references-resolved": {
    "step-matches-by-prefix": {
      source(name, step) {
        return sound.source.call(
          this,
          [...this.results.keys()].find((id) => name !== "input" && name.startsWith(id)) ?? name,
          step,
        );
      },
    },
    "falsy-value-is-missing": { shipped: true, ...resolved((found) => found || undefined) },
    "null-is-missing": resolved((found) => found ?? undefined),
    "null-output-is-missing": {
      source(name, step) {
        return sound.source.call(this, name, step) ?? undefined;
      },
    },
    "digits-are-coerced": {
      shipped: true,
      ...resolved((found) => (typeof found === "string" && /^\d+$/.test(found) ? Number(found) : found)),
    },
    "strings-are-parsed": resolved(parsed),
    "value-scanned-again": resolved(
      (found, runner, step) => sound.resolve.call(runner, found, step) ?? found,
    ),
    "consumers-share-one-object": {
      shipped: true,
      launch(step, inputs) {
        sound.launch.call(this, step, inputs);
        for (const value of Object.values(inputs)) if (Array.isArray(value)) value.pop();
      },
    },
    "only-direct-dependencies-named": {
      hangs: true,
      source(name, step) {
        return name === "input" || step.node.depends_on.includes(name)
          ? sound.source.call(this, name, step)
          : undefined;
      },
    },
    "output-freed-after-its-dependents": {
      source(name, step) {
        const owner = this.steps.find(({ node }) => node.id === name);
        const freed = owner?.dependents.every((dependent) => this.statusOf(dependent));
        return freed ? undefined : sound.source.call(this, name, step);
      },
    },
    "path-of-one-part": { partsOf: (reference) => sound.partsOf(reference).slice(0, 2) },
    "path-of-four-parts": { partsOf: (reference) => sound.partsOf(reference).slice(0, 5) },
    "path-parts-must-be-words": { partsOf: (reference) => reference.match(/\w+/g) ?? [] },
    "arrays-not-indexed": {
      member: (value, part) => (Array.isArray(value) ? undefined : sound.member(value, part)),
    },
    "index-of-one-digit": {
      member: (value, part) =>
        Array.isArray(value) && part.length > 1 ? undefined : sound.member(value, part),
    },
    "numeric-key-needs-an-array": {
      member: (value, part) =>
        /^\d+$/.test(part) && !Array.isArray(value) ? undefined : sound.member(value, part),
    },
    "own-key-constructor-is-barred": {
      member: (value, part) => (part in {} ? undefined : sound.member(value, part)),
    },
    "slash-parts-a-path": {
      partsOf: (reference) => sound.partsOf(reference).flatMap((part, at) => (at ? part.split("/") : part)),
    },
    "brackets-read-as-an-index": {
      partsOf: (reference) => sound.partsOf(reference.replace(/\[(\d+)\]/g, ".$1")),
    },
    "empty-input-is-missing": {
      source(name, step) {
        return name === "input" && JSON.stringify(this.input) === "{}"
          ? undefined
          : sound.source.call(this, name, step);
      },
    },
  },
  "missing-path-fails": {
    "missing-path-is-null": alsoFinds(() => null),
    "missing-path-stays-text": {
      resolve(value, step) {
        const found = sound.resolve.call(this, value, step);
        return found === undefined ? value : found;
      },
    },
    "path-through-null-is-null": alsoFinds((value) => (value === null ? null : undefined)),
    "path-through-null-throws": alsoFinds(
      (value, part) => (value as Record<string, never>)[part] && undefined,
    ),
    "array-has-length": alsoFinds((value, part) =>
      Array.isArray(value) && part === "length" ? value.length : undefined,
    ),
    "inherited-key-is-found": alsoFinds((value, part) =>
      value && typeof value === "object" && part in {} ? {} : undefined,
    ),
    "strings-are-indexed": alsoFinds((value, part) =>
      typeof value === "string" ? sound.member([...value], part) : undefined,
    ),
    "path-enters-json-text": alsoFinds((value, part) => sound.member(parsed(value), part)),
    "key-in-any-case": alsoFinds((value, part) => sound.member(value, part.toLowerCase())),
    "negative-index": indexes(/^-\d+$/),
    "index-with-leading-zero": indexes(/^\d+$/),
    "index-with-plus": indexes(/^\+\d+$/),
    "index-with-trailing-text": alsoFinds((value, part) =>
      Array.isArray(value) && /^\d\D/.test(part) ? value[Number.parseInt(part, 10)] : undefined,
    ),
    "missing-path-leaves-ok": {
      miss(step) {
        const { ok } = this;
        this.fail(step);
        this.ok = ok;
      },
    },
    "missing-path-called-skipped": {
      miss(step) {
        this.fail(step);
        this.results.set(step.node.id, { status: "skipped" });
      },
    },
    "index-wraps-at-32-bits": alsoFinds((value, part) =>
      Array.isArray(value) && /^[1-9]\d*$/.test(part) ? value[Number(part) | 0] : undefined,
    ),
  },
  "other-inputs-unchanged": {
    "references-in-arrays": literals((value, runner, step) =>
      Array.isArray(value) ? value.map((item) => runner.resolve(item, step) ?? item) : value,
    ),
    "references-inside-text": literals((value, runner, step) =>
      typeof value === "string"
        ? value.replace(/\$[\w.]+/g, (word) => `${sound.resolve.call(runner, word, step)}`)
        : value,
    ),
    "bare-id-is-a-reference": literals((value, runner, step) =>
      typeof value === "string" ? (runner.source(value, step) ?? value) : value,
    ),
    "literals-are-parsed": literals(parsed),
    "null-literal-is-missing": literals((value) => value ?? undefined),
  },
  "ids-are-exact": {
    "input-matches-by-prefix": {
      source(name, step) {
        return sound.source.call(this, name.startsWith("input") ? "input" : name, step);
      },
    },
  },
};
