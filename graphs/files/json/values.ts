import { MAX_ID_LENGTH } from "./limits.js";
import { Flaw } from "./source.js";

/**
 * A value and its offset in the text. A number's `text` is its literal, so `28.10` is not `28.1`.
 * YAML writes ids without quotes, so there `true` is a boolean that `mayBeId`.
 */
export type Value =
  | { kind: "string" | "number" | "boolean" | "null"; at: number; text: string; mayBeId?: true }
  | { kind: "list"; at: number; items: Value[] }
  | ObjectValue;

export interface ObjectValue {
  kind: "object";
  at: number;
  keys: string[];
  items: Value[];
}

/** Users' text in a message: quoted, and cut where it is long. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 120 ? `${text.slice(0, 119)}…` : text);
}

/** A file repeats a few keys in every task. */
const plainKeys = new Map<string, string>();

/** A key as it is matched: `dependsOn`, `Depends_On` and `depends-on` are one key. */
export function plainKey(key: string): string {
  if (key.length > MAX_ID_LENGTH) return key;
  let plain = plainKeys.get(key);
  if (plain === undefined) {
    plain = key.toLowerCase().replace(/[\s_-]/g, "");
    if (plainKeys.size < 1000) plainKeys.set(key, plain);
  }
  return plain;
}

export function entries({ keys, items }: ObjectValue): [string, Value][] {
  return keys.map((key, index) => [key, items[index] as Value]);
}

/** Whether the value is an object with the key, given as a plain key. */
export function has(value: Value | undefined, key: string): boolean {
  return value?.kind === "object" && value.keys.some((written) => plainKey(written) === key);
}

/** The value of a key, given as a plain key. `null` counts as absent; two different values are ambiguous. */
export function field(value: Value | undefined, key: string): Value | undefined {
  if (value?.kind !== "object") return undefined;
  let found: Value | undefined;
  value.keys.forEach((written, index) => {
    if (plainKey(written) !== key) return;
    const item = value.items[index] as Value;
    if (found && !same(found, item)) {
      throw new Flaw(item.at, `${quote(written)} is given twice with different values; keep one`);
    }
    found = item;
  });
  return found?.kind === "null" ? undefined : found;
}

export function same(a: Value, b: Value): boolean {
  if ("text" in a || "text" in b) return a.kind === b.kind && "text" in a && "text" in b && a.text === b.text;
  const keys = (value: Value): string => JSON.stringify(value.kind === "object" && value.keys);
  return (
    keys(a) === keys(b) &&
    a.items.length === b.items.length &&
    a.items.every((item, index) => same(item, b.items[index] as Value))
  );
}

export function mismatch(value: Value, what: string, wanted: string): Flaw {
  const found =
    "text" in value ? (value.kind === "string" ? quote(value.text) : value.text.slice(0, 40) || "empty") : "";
  if (value.kind === "object" && value.keys[0]?.startsWith("!")) {
    return new Flaw(value.at, `the tag ${quote(value.keys[0])} is not read; write out ${what}`);
  }
  return new Flaw(
    value.at,
    `${what} must be ${wanted}, not ${found || (value.kind === "list" ? "a list" : "an object")}`,
  );
}

export function asObject(value: Value, what: string): ObjectValue {
  if (value.kind !== "object") throw mismatch(value, what, "an object");
  return value;
}

/** An absent list is an empty one. */
export function asList(value: Value | undefined, what: string): Value[] {
  if (value === undefined || value.kind === "null") return [];
  if (value.kind !== "list") throw mismatch(value, what, "a list");
  return value.items;
}

/** The items of a list, where one value stands for a list of one. */
export function itemsOf(value: Value | undefined): Value[] {
  if (value === undefined || value.kind === "null") return [];
  return value.kind === "list" ? value.items : [value];
}

function isId(value: Value): value is Value & { text: string } {
  return (
    "text" in value &&
    (value.kind === "string" || value.kind === "number" || !!value.mayBeId) &&
    value.text !== ""
  );
}

/** The value's text if it can be an id. */
export function idText(value: Value | undefined): string | undefined {
  return value && isId(value) ? value.text : undefined;
}

export function asId(value: Value, what: string): string {
  if (!isId(value)) throw mismatch(value, what, "a non-empty string or a number");
  if (value.text.length > MAX_ID_LENGTH) {
    throw new Flaw(
      value.at,
      `${what} is longer than the limit of ${MAX_ID_LENGTH.toLocaleString("en")} characters`,
    );
  }
  return value.text;
}

/** The value of a key that must be there, given as the format spells it. */
export function required(owner: Value, key: string, what: string): Value {
  const { keys } = asObject(owner, `the ${what}`);
  const value = field(owner, plainKey(key));
  if (value) return value;
  if (has(owner, plainKey(key))) throw new Flaw(owner.at, `the ${quote(key)} of this ${what} is null`);
  const others = keys.slice(0, 8).map(quote).join(", ") + (keys.length > 8 ? ", …" : "");
  throw new Flaw(owner.at, `this ${what} has no ${quote(key)}${others && ` (its keys: ${others})`}`);
}

export function requiredId(owner: Value, key: string, what: string): string {
  return asId(required(owner, key, what), `"${key}"`);
}

/** Every string and number in a value, at any depth, appended to `texts`. */
function collectTexts(value: Value, texts: string[]): string[] {
  if ("items" in value) for (const item of value.items) collectTexts(item, texts);
  else if (idText(value) !== undefined) texts.push(value.text);
  return texts;
}

export const textsIn = (value: Value): string[] => collectTexts(value, []);

/** The strings and numbers under some keys of the objects. */
export function textsUnder(objects: ObjectValue[], isKey: (key: string) => boolean): string[] {
  const texts: string[] = [];
  for (const { keys, items } of objects) {
    for (const [index, key] of keys.entries()) if (isKey(key)) collectTexts(items[index] as Value, texts);
  }
  return texts;
}

/** The distinct keys of the objects. */
export function keysOf(objects: ObjectValue[]): Set<string> {
  const all = new Set<string>();
  for (const { keys } of objects) for (const key of keys) all.add(key);
  return all;
}
