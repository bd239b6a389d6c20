import { type Reference, referenceIn } from "../../../src/model/graph-references.js";
import type { Json, JsonObject } from "../../protocol/messages.js";
import type { ScriptedStep } from "./script.js";

export function spell({ source, path }: Reference): string {
  return `$${[source, ...path].join(".")}`;
}

export function referencesOf({ input_map = {} }: { input_map?: JsonObject }): Reference[] {
  return Object.values(input_map).flatMap((value) => referenceIn(value) ?? []);
}

/** The change that takes these values out of a step's `input_map`, or nothing if it has none of them. */
export function dropInputs(
  { input_map = {} }: ScriptedStep,
  drops: (reference: Reference | undefined, value: Json) => unknown,
): Partial<ScriptedStep> | undefined {
  const entries = Object.entries(input_map);
  const kept = entries.filter(([, value]) => !drops(referenceIn(value), value));
  return kept.length < entries.length
    ? { input_map: kept.length > 0 ? Object.fromEntries(kept) : undefined }
    : undefined;
}

/** A step's references and templates, with the steps that they read under other ids. */
export function renameSources(
  { input_map, templates }: ScriptedStep,
  name: (id: string) => string,
): Partial<ScriptedStep> {
  const inputs = Object.entries(input_map ?? {}).map(([key, value]) => {
    const reference = referenceIn(value);
    return [
      key,
      !reference || reference.source === "input"
        ? value
        : spell({ ...reference, source: name(reference.source) }),
    ];
  });
  const texts = Object.entries(templates ?? {}).map(([key, parts]) => [
    key,
    parts.map((part) => (typeof part === "string" ? part : { output: name(part.output) })),
  ]);
  return {
    input_map: input_map && Object.fromEntries(inputs),
    templates: templates && Object.fromEntries(texts),
  };
}
