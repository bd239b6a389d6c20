import { exactJson } from "./exact-json.js";

const USUAL_LENGTH = 300;

/** Text from an adapter, cut to a length that a report can hold. */
export function excerpt(text: string, length = USUAL_LENGTH): string {
  if (text.length <= length) return text;
  // A slice would keep the whole text in memory, so its characters are copied.
  return `${[...text.slice(0, length)].join("")}… (${text.length} characters)`;
}

/** A value as JSON, cut likewise. It takes nothing else, so that `map(quote)` cannot pass an index for a length. */
export function quote(value: unknown): string {
  return quoteUpTo(USUAL_LENGTH, value);
}

export function quoteUpTo(length: number, value: unknown): string {
  try {
    return excerpt(exactJson(value) ?? "nothing", length);
  } catch {
    return "a value nested too deeply to print";
  }
}
