import fc from "fast-check";
import type { Json } from "../protocol/messages.js";
import type { Random } from "./random.js";

/** Names that an object or a dictionary seems to hold before anything is put in it. */
export const BUILT_IN_NAMES = [
  ["__proto__", "constructor", "toString", "hasOwnProperty", "valueOf", "prototype", "length"],
  ["then", "get", "keys", "items", "__class__", "self", "size"],
];

/** The ids of a family are ones that a careless implementation confuses, with each other or with its own. */
export const ID_FAMILIES = [
  ["a\0b", "a\0c", "a", "\0"],
  ["inputs", "input2", "input_", "Input", "in", "5", "a-b"],
  ...BUILT_IN_NAMES,
  ["1", "01", "1.0", "+1", "1e0", " 1", "0x1"],
  ["10", "9", "2", "0", "-1", "-0", "100"],
  ["28.1", "28.10", "9007199254740992", "9007199254740993"],
  ["s1", "s10", "s11", "s", "s100", "s1_", "1s1"],
  ["task", "Task", "TASK", "task ", " task", "task\n", "task\t"],
  ["a b", "a  b", "a_b", "a-b", "ab", "a", "b", " "],
  ["a,b", "b,c", "a", "b", "c", "a->b", "a:b", "a|b", "a/b", "a.b"],
  ["\u00e9", "e\u0301", "e", "\u00c9", "\u00df", "ss", "\ufb01", "fi"],
  ["\u{1f600}", "\u{1f601}", "\u65e5\u672c", "\u672c\u65e5", "?", "\ufffd", "\u2028", "\u00a0"],
  ["null", "undefined", "true", "false", "None", "NaN", "[]", "{}"],
  ['"', "'", "\\", "\\\\", "%s", "{0}", "<b>", "\u0001", "\u001b[31m"],
  [".*", "a+", "(", "[a]", "a", "aa", "^", "*"],
  ["$", "$a", "$$a", "a", "a$", "$&", "$1"],
  ["root", "start", "end", "error", "error:", "result", "results", "input", "id", "output"],
  // Pairs with one hash: by the sum of their bytes, Java's, djb2, CRC-32 and FNV-1a.
  ["ab", "ba", "Aa", "BB", "hetairas", "mentioner", "plumless", "buckeroo", "costarring", "liquid"],
  [`${"x".repeat(300)}1`, `${"x".repeat(300)}2`, "x".repeat(300), "x".repeat(64)],
];

const anyText = fc.string({ unit: "binary", minLength: 1, maxLength: 6 });

/** `count` distinct ids, mostly of one family. */
export function awkwardIds(random: Random, count: number, allowed: (id: string) => boolean): string[] {
  const ids = new Set(random.some(random.pick(ID_FAMILIES).filter(allowed), count));
  while (ids.size < count) {
    const id = random.chance(0.7) ? random.pick(random.pick(ID_FAMILIES)) : random.from(anyText);
    if (allowed(id)) ids.add(id);
  }
  return random.shuffle([...ids]);
}

export const TEXTS = [
  ...[
    "",
    " ",
    " padded ",
    "two\nlines",
    "end\n",
    "cr\rlf\r\n",
    "tab\there",
    "nul\0here",
    "\b\f\u0001\u007f",
    "\u001b[2J",
  ],
  ...['say "hi"', "it's", "back\\slash", "\\n", "\\", "%s %d {0}", "$& $1", "<b>&amp;</b>", "'); --"],
  ...["caf\u00e9", "e\u0301", "\u65e5\u672c\u8a9e", "\u{1f680}", "\u2028\u2029\u0085", "\ufeffmark"],
  ...["0042", "1e3", "null", "-", "# tasks=0", '"\n9\tFAILED\t-\t"forged', `${"long ".repeat(300)}end`],
];

/** Text that breaks tables, quoting and encodings. It holds no lone surrogate. */
export function awkwardText(random: Random): string {
  return random.chance(0.8) ? random.pick(TEXTS) : random.from(anyText);
}

export const FALSY: Json[] = [0, false, null, "", [], {}];

/** Numbers stay within what every JSON parser reads alike. */
const SCALARS: Json[] = [
  true,
  1,
  -7,
  2.5,
  -0.125,
  0.1,
  0.1234567890123456,
  1e-7,
  2 ** 31,
  2 ** 53 - 1,
  "5",
  "0042",
  "true",
  "null",
  "[1,2]",
  '{"a":1}',
  '"q"',
];

const FAILURE_LIKE: Json[] = [
  ...["error: none", "Error", "errors: 0", "failed", "skipped"],
  ...[
    { error: "none" },
    { error: null },
    { ok: false },
    { status: "error" },
    { refused: true },
    { output: 1 },
  ],
];

/** Every value that `awkwardValue` builds on. Listed cases go through them, since a draw can miss any one. */
export const VALUES: Json[] = [...FALSY, ...SCALARS, ...FAILURE_LIKE, ...TEXTS];

export const KEYS = [
  "x",
  "y",
  "key",
  "0",
  "1",
  "01",
  "length",
  "constructor",
  "a b",
  "\u00e9",
  "error",
  "output",
  "X",
  // These have a meaning in other path languages.
  "x/y",
  "x[0]",
  "~0",
  "*",
  "-1",
];

/** Any JSON value, and most often one that could pass for missing, for a failure, or for JSON text. */
export function awkwardValue(random: Random, depth = 2): Json {
  const nested = depth > 0 ? 2 : 0;
  return random.weighted<() => Json>([
    [3, () => random.pick(FALSY)],
    [2, () => random.pick(SCALARS)],
    [2, () => random.pick(FAILURE_LIKE)],
    [1, () => awkwardText(random)],
    [nested, () => Array.from({ length: random.int(1, 3) }, () => awkwardValue(random, depth - 1))],
    [
      nested,
      () =>
        Object.fromEntries(
          random.some(KEYS, random.int(1, 3)).map((key) => [key, awkwardValue(random, depth - 1)]),
        ),
    ],
  ])();
}

/** Longer than a pipe's buffer, and than a column or a context is likely to be cut to. */
export const LONG_TEXT = `${"long ".repeat(14_000)}end`;
