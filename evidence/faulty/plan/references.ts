import type { Json } from "../../../conformance/protocol/messages.js";
import type { Patch, Table } from "../../sound/fault.js";
import { Planner, type Step } from "../../sound/planner.js";

const sound = Planner.prototype;

/** Looks up a changed string in place of the argument itself. */
const reads = (changed: (text: string) => string): Patch<Planner> => ({
  named(text, step) {
    return sound.named.call(this, text, step) ?? sound.named.call(this, changed(text), step);
  },
});

const namesOnly = (allowed: (id: string, step: Step) => boolean): Patch<Planner> => ({
  named(text, step) {
    return allowed(text.slice(1), step) ? sound.named.call(this, text, step) : undefined;
  },
});

const literals = (changed: (value: Json, planner: Planner, step: Step) => Json): Patch<Planner> => ({
  substitute(value, step) {
    const named = typeof value === "string" && this.named(value, step) !== undefined;
    return named ? sound.substitute.call(this, value, step) : changed(value, this, step);
  },
});

const parsesOnly = (allowed: (value: Json, output: string) => boolean): Patch<Planner> => ({
  parse: (output) => (allowed(sound.parse(output), output) ? sound.parse(output) : output),
});

const descends = (step: Step, id: string): boolean => {
  const above = new Set(step.needs);
  for (const needed of above) for (const next of needed.needs) above.add(next);
  return [...above].some(({ node }) => node.id === id);
};

// These outlive the plan, as a cache at module level does.
const stepsOfEarlierPlans = new Set<Json>();
const outputsOfEarlierPlans = new Map<string, Json>();

export const references: Table<Planner> = {
  "references-replaced": {
    "only-first-reference": {
      shipped: true,
      argumentsOf(step) {
        const entries = Object.entries(step.node.arguments);
        const first = entries.find(([, value]) => typeof value === "string" && this.named(value, step));
        return { ...step.node.arguments, ...(first && { [first[0]]: this.substitute(first[1], step) }) };
      },
    },
    "each-step-is-put-in-once": () => {
      const used = new Set<string>();
      return namesOnly(
        (id, step) => !used.has(`${step.position} ${id}`) && !!used.add(`${step.position} ${id}`),
      );
    },
    "output-is-consumed": () => {
      const readers = new Map<string, Step>();
      return namesOnly((id, step) => readers.set(id, readers.get(id) ?? step).get(id) === step);
    },
    "output-cached-across-plans": {
      substitute(value, step) {
        if (typeof value !== "string" || this.named(value, step) === undefined) return value;
        if (!outputsOfEarlierPlans.has(value))
          outputsOfEarlierPlans.set(value, sound.substitute.call(this, value, step));
        return outputsOfEarlierPlans.get(value) ?? null;
      },
    },
    "falsy-output-is-missing": {
      shipped: true,
      substitute(value, step) {
        return sound.substitute.call(this, value, step) || value;
      },
    },
    "reference-matches-by-prefix": {
      shipped: true,
      named(text, step) {
        const exact = sound.named.call(this, text, step);
        return exact && [...this.results.keys()].find((id) => text.startsWith(`$${id}`));
      },
    },
  },
  "earlier-step-references": {
    "only-dependencies-are-named": namesOnly((id, step) => step.node.depends_on.includes(id)),
    "only-ancestors-are-named": namesOnly((id, step) => descends(step, id)),
  },
  "outputs-parsed": {
    "never-parsed": { parse: (output) => output },
    "null-stays-text": parsesOnly((value) => value !== null),
    "structure-stays-text": { shipped: true, ...parsesOnly((value) => typeof value !== "object" || !value) },
    "quoted-string-stays-quoted": parsesOnly((value) => typeof value !== "string"),
    "padded-json-stays-text": parsesOnly((_, output) => output === output.trim()),
    "exponent-stays-text": parsesOnly((value, output) => typeof value !== "number" || !/e/i.test(output)),
    "digits-are-coerced": {
      shipped: true,
      parse: (output) => (/^\d+$/.test(output) ? Number(output) : sound.parse(output)),
    },
    "hex-is-coerced": {
      parse: (output) => (/^0x[\da-f]+$/i.test(output) ? Number(output) : sound.parse(output)),
    },
    "python-literals-parsed": {
      parse: (output) => sound.parse(/^(True|False)$/.test(output) ? output.toLowerCase() : output),
    },
    "parsed-twice": {
      parse(output) {
        const value = sound.parse(output);
        return typeof value === "string" ? sound.parse(value) : value;
      },
    },
    "text-is-trimmed": { parse: (output) => sound.parse(output.trim()) },
    "trailing-text-ignored": {
      parse: (output) => sound.parse(/^(\{.*\}|\[.*\])./s.exec(output)?.[1] ?? output),
    },
    "code-fence-stripped": {
      parse: (output) => sound.parse(/^```\w*\n(.*)\n```$/s.exec(output)?.[1] ?? output),
    },
    "integers-in-32-bits": {
      parse: (output) => (/^-?[1-9]\d*$/.test(output) ? Number(output) | 0 : sound.parse(output)),
    },
    "long-output-not-parsed": parsesOnly((_, output) => output.length <= 65_536),
    "raw-newline-allowed-in-a-string": {
      parse(output) {
        const escaped = output.replace(/"[^"]*"/g, (string) => string.replaceAll("\n", "\\n"));
        return sound.parse(escaped) === escaped ? sound.parse(output) : sound.parse(escaped);
      },
    },
    "fraction-keeps-15-digits": {
      parse(output) {
        const value = sound.parse(output);
        return typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(15)) : value;
      },
    },
  },
  "no-second-scan": {
    "output-scanned-again": {
      substitute(value, step) {
        return sound.substitute.call(this, sound.substitute.call(this, value, step), step);
      },
    },
    "output-members-scanned": {
      substitute(value, step) {
        const put = sound.substitute.call(this, value, step);
        return put !== value && Array.isArray(put)
          ? put.map((item) => sound.substitute.call(this, item, step))
          : put;
      },
    },
    "dollar-patterns-expand": {
      parse: (output) => (sound.parse(output) === output ? "@".replace("@", output) : sound.parse(output)),
    },
  },
  "runs-each-once": {
    "nested-mention-of-a-failure-skips": {
      skips(step) {
        const nested = JSON.stringify(
          Object.values(step.node.arguments).filter((value) => typeof value === "object"),
        );
        const mentioned = [...this.results].filter(([id]) => nested.includes(`"$${id}"`));
        return mentioned.some(([, { status }]) => status !== "ok") || sound.skips.call(this, step);
      },
    },
  },
  "other-arguments-unchanged": {
    "literal-dollar-erased": {
      shipped: true,
      ...literals((value) => (typeof value === "string" && value.startsWith("$") ? "" : value)),
    },
    "double-dollar-unescaped": literals((value) =>
      typeof value === "string" ? value.replace(/^\$\$/, "$") : value,
    ),
    "literals-are-parsed": literals((value) => (typeof value === "string" ? sound.parse(value) : value)),
    "references-in-arrays": literals((value, planner, step) =>
      Array.isArray(value) ? value.map((item) => planner.substitute(item, step)) : value,
    ),
    "references-in-objects": literals((value, planner, step) =>
      value && typeof value === "object" && !Array.isArray(value)
        ? planner.argumentsOf({ ...step, node: { ...step.node, arguments: value } })
        : value,
    ),
    "references-inside-text": literals((value, planner, step) =>
      typeof value === "string"
        ? value.replace(/\$\w+/g, (word) => `${sound.substitute.call(planner, word, step)}`)
        : value,
    ),
    "bare-id-is-a-reference": reads((text) => `$${text}`),
    "any-first-character-is-a-dollar": reads((text) => `$${text.slice(1)}`),
    "reference-is-trimmed": reads((text) => text.trim()),
    "reference-before-newline": reads((text) => text.replace(/\n$/, "")),
    "reference-in-any-case": reads((text) => text.toLowerCase()),
    "reference-in-braces": reads((text) => text.replace(/^\$\{(.*)\}$/, "$$$1")),
    "reference-with-a-path": reads((text) => text.split(".")[0] ?? ""),
    "inherited-name-is-a-step": literals((value) =>
      typeof value === "string" && value.startsWith("$") && value.slice(1) in {} ? null : value,
    ),
    "null-arguments-dropped": {
      argumentsOf(step) {
        const entries = Object.entries(sound.argumentsOf.call(this, step));
        return Object.fromEntries(entries.filter(([name]) => step.node.arguments[name] !== null));
      },
    },
    "argument-names-replaced": {
      argumentsOf(step) {
        const entries = Object.entries(sound.argumentsOf.call(this, step));
        return Object.fromEntries(entries.map(([name, value]) => [`${this.substitute(name, step)}`, value]));
      },
    },
    "step-of-an-earlier-plan-is-named": {
      substitute(value, step) {
        for (const id of this.results.keys()) stepsOfEarlierPlans.add(`$${id}`);
        const found = sound.substitute.call(this, value, step);
        return found === value && stepsOfEarlierPlans.has(value) ? "stale" : found;
      },
    },
  },
  "ids-are-exact": {
    "reference-must-be-a-word": namesOnly((id) => /^\w+$/.test(id)),
    "reference-must-not-be-a-price": namesOnly((id) => !/^\d/.test(id)),
    "reference-splits-at-dot": namesOnly((id) => !id.includes(".")),
    "reference-loses-every-dollar": namesOnly((id) => !id.startsWith("$")),
  },
};
