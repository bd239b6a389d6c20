import { createHash } from "node:crypto";
import { keyOf, type TestCase } from "../core/case-kind.js";

/** Each case that passed is stored as this many hexadecimal digits, and all of a profile's as one string. */
const DIGITS = 8;

export function digestOf(testCase: TestCase): string {
  return createHash("sha256").update(keyOf(testCase)).digest("hex").slice(0, DIGITS);
}

export function packed(digests: Iterable<string>): string {
  return [...new Set(digests)].sort().join("");
}

export function unpacked(text = ""): string[] {
  return text.match(new RegExp(`.{${DIGITS}}`, "g")) ?? [];
}
