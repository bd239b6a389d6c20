import { hash } from "node:crypto";
import { EventEmitter } from "node:events";
import { isAnyArrayBuffer, isRegExp } from "node:util/types";

const LONGEST_TEXT = 4096;

export function sha256(data: string | Uint8Array): string {
  return hash("sha256", data, "base64url");
}

/**
 * A short text that changes when the contents of `value` do, and is the same in every process.
 * The order of an object's keys does not count. Like `copy`, it takes cycles and any depth.
 */
export function digest(value: unknown): string {
  const numbers = new Map<object, number>();
  let text = "";
  const write = (item: unknown): void => {
    if (typeof item !== "object" || item === null) {
      const shown = String(item);
      text += `${typeof item}${shown.length}:${shown}`;
    } else {
      if (!numbers.has(item)) numbers.set(item, numbers.size);
      text += `#${numbers.get(item)}`;
    }
    if (text.length > LONGEST_TEXT) text = sha256(text);
  };
  write(value);
  // A Map's iterator also visits the entries added on the way.
  for (const object of numbers.keys()) {
    text += `(${Object.prototype.toString.call(object)}`;
    for (const item of contentsOf(object)) write(item);
  }
  return sha256(text);
}

function contentsOf(object: object): Iterable<unknown> {
  if (Array.isArray(object) || object instanceof Set) return object;
  if (object instanceof Map) return [...object].flat();
  if (isAnyArrayBuffer(object)) return [sha256(new Uint8Array(object))];
  if (ArrayBuffer.isView(object)) {
    return [sha256(new Uint8Array(object.buffer, object.byteOffset, object.byteLength))];
  }
  if (isRegExp(object) || object instanceof URLSearchParams || object instanceof Error)
    return [String(object)];
  // A connection, pool or stream: its fields change all the time, and say nothing about the work.
  if (object instanceof EventEmitter) return [];
  if ("toJSON" in object && typeof object.toJSON === "function") return [JSON.stringify(object)];
  return Object.keys(object)
    .sort()
    .flatMap((key) => [key, Reflect.get(object, key)]);
}
