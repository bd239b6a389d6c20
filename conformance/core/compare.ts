import { quote } from "../../text/excerpt.js";
import type { Json, JsonObject } from "../protocol/messages.js";
import type { Difference } from "./case-kind.js";

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** An object's own value, so that `constructor` is as absent as any other key. */
export function own(object: unknown, key: string): Json | undefined {
  return isObject(object) && Object.hasOwn(object, key) ? object[key] : undefined;
}

/** Equality as JSON: key order is free, and `-0` is `0`. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, at) => sameJson(item, b[at]));
  return isObject(a) && isObject(b) ? differingKey(a, b) === undefined : a === b;
}

export function differingKey(expected: JsonObject, actual: JsonObject): string | undefined {
  return [...Object.keys(expected), ...Object.keys(actual)].find(
    (key) => !sameJson(own(expected, key), own(actual, key)),
  );
}

export function differs(subject: string, expected: unknown, actual: unknown): Difference {
  return { subject, expected: quote(expected), actual: quote(actual) };
}

/** Why `order` is not these ids, each once. */
export function notEachOnce(ids: string[], order: string[]): Difference | undefined {
  const times = new Map(ids.map((id) => [id, 0]));
  for (const id of order) {
    if (!times.has(id)) return { subject: "order", expected: "only the ids sent", actual: quote(order) };
    times.set(id, (times.get(id) ?? 0) + 1);
  }
  const wrong = ids.find((id) => times.get(id) !== 1);
  return wrong === undefined
    ? undefined
    : { subject: "order", expected: `${quote(wrong)} once`, actual: quote(order) };
}
