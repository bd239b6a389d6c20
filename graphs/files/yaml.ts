import {
  CORE_SCHEMA,
  EVENT_ID,
  type Event,
  getScalarValue,
  parseEvents,
  SCALAR_STYLE,
  type ScalarEvent,
  YAMLException,
} from "js-yaml";
import { MAX_ALIASED_VALUES, MAX_DEPTH, MAX_YAML_LENGTH, TOO_DEEP } from "./json/limits.js";
import { Flaw } from "./json/source.js";
import { asObject, entries, type ObjectValue, quote, type Value } from "./json/values.js";

/** The documents in `yaml`, which begins at the offset `start` of its file. Empty ones are left out. */
export function parseYaml(yaml: string, start: number): Value[] {
  const events = eventsOf(yaml, start);
  const anchors = new Map<string, Value>();
  let next = 0;
  // An empty value has no offset, and takes that of its key.
  let at = start;
  let aliased = 0;

  const copy = (value: Value, depth: number): Value => {
    aliased += "text" in value ? 1 + value.text.length / 100 : 1;
    if (aliased > MAX_ALIASED_VALUES) {
      const limit = MAX_ALIASED_VALUES.toLocaleString("en");
      throw new Flaw(at, `aliases repeat more than the limit of ${limit} values`);
    }
    if (depth > MAX_DEPTH) throw new Flaw(at, TOO_DEEP);
    return "text" in value ? value : { ...value, items: value.items.map((item) => copy(item, depth + 1)) };
  };

  const readItems = (depth: number): Value[] => {
    const items: Value[] = [];
    for (let event = events[next++]; event && event.type !== EVENT_ID.POP; event = events[next++]) {
      if (event.type === EVENT_ID.DOCUMENT) {
        anchors.clear();
        items.push(...readItems(depth));
        continue;
      }
      const anchor = yaml.slice(event.anchorStart, event.anchorEnd);
      if (event.type === EVENT_ID.ALIAS) {
        at = start + event.anchorStart;
        const value = anchors.get(anchor);
        if (!value) throw new Flaw(at, `the alias ${quote(anchor)} names no anchor that ends before it`);
        items.push({ ...copy(value, depth), at });
        continue;
      }
      at = Math.max(at, start + (event.type === EVENT_ID.SCALAR ? event.valueStart : event.start));
      const tag = yaml.slice(event.tagStart, event.tagEnd);
      let value: Value;
      if (event.type === EVENT_ID.SCALAR) value = scalar(yaml, event, tag, at);
      else if (event.type === EVENT_ID.MAPPING) value = mapping(at, readItems(depth + 1));
      else value = { kind: "list", at, items: readItems(depth + 1) };
      // Only its own tool knows what a tag such as `!reference` stands for, so the value must not pass for plain data.
      if (/^![^!]/.test(tag)) value = { kind: "object", at: value.at, keys: [tag], items: [value] };
      if (anchor) anchors.set(anchor, value);
      items.push(value);
    }
    return items;
  };
  return readItems(1).filter(({ kind }) => kind !== "null");
}

function eventsOf(yaml: string, start: number): Event[] {
  if (yaml.length > MAX_YAML_LENGTH) {
    throw new Flaw(start, `YAML has a limit of ${MAX_YAML_LENGTH / 2 ** 20} MiB; convert the file to JSON`);
  }
  try {
    return parseEvents(yaml, { maxDepth: MAX_DEPTH });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw new Flaw(start + (error.mark?.position ?? 0), `this is not valid YAML: ${error.reason}`);
  }
}

/** The text stays as it was written, so the ids `010`, `1.10` and `True` are not 10, 1.1 and true. */
function scalar(yaml: string, event: ScalarEvent, tag: string, at: number): Value {
  const text = getScalarValue(yaml, event);
  if (event.style !== SCALAR_STYLE.PLAIN || tag === "!!str") return { kind: "string", at, text };
  if (/^[\w.-]+:\u00a0/.test(text)) {
    throw new Flaw(at, "a no-break space follows this key, so YAML reads it as text; retype the space");
  }
  const { value } = CORE_SCHEMA.resolveImplicitScalarTag(text);
  if (typeof value === "boolean") return { kind: "boolean", at, text, mayBeId: true };
  return { kind: value === null ? "null" : typeof value === "number" ? "number" : "string", at, text };
}

/** `pairs` holds keys and values by turns. `<<` adds the keys of other mappings that this one lacks. */
function mapping(at: number, pairs: Value[]): ObjectValue {
  const object: ObjectValue = { kind: "object", at, keys: [], items: [] };
  const merged: Value[] = [];
  for (let index = 0; index < pairs.length; index += 2) {
    const [key, value] = [pairs[index], pairs[index + 1]] as [Value, Value];
    if (key.kind === "string" && key.text === "<<") {
      for (const other of value.kind === "list" ? value.items : [value]) merged.push(other);
      continue;
    }
    // An unquoted template, `{{.NAME}}`, is a mapping with a mapping for its key.
    object.keys.push("text" in key ? key.text : "{{…}}");
    // A block begins on the line after its key, and the key's line is the one to report.
    object.items.push("items" in value ? { ...value, at: key.at } : value);
  }
  const present = new Set(object.keys);
  for (const [key, value] of merged.flatMap((other) => entries(asObject(other, 'the value of "<<"')))) {
    if (present.has(key)) continue;
    present.add(key);
    object.keys.push(key);
    object.items.push(value);
  }
  return object;
}
