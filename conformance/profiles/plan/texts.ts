import type { Json } from "../../protocol/messages.js";

export const JSON_TEXTS = [
  ...["5", "-3", "0", "0.0", "3.0", "2.50", "1e2", "1E-2", "9007199254740991", "0.1234567890123456"],
  ...["-1.5E+3", "true", "false", "null", " 5", "5\n", "\t[1, 2]\r\n", '""', '"5"', '"\\u00e9\\n"'],
  ...['"\\ud83d\\ude00"', '"[1]"', "[]", "{}", '{ "a" : [null] }'],
];

/** Text that Python's, JavaScript's or YAML's looser readers would take for a value. */
export const NOT_JSON = [
  ...["", " ", "0042", "007", "+5", ".5", "5.", "0x10", "1_000", "1,2", "1 2", "5 apples", "1.2.3"],
  ...["2026-01-02", "1+1", "True", "None", "TRUE", "nil", "undefined", "yes", "'a'", '"open', "[1,2"],
  ...["[1,]", "{a:1}", "{'a': 1}", "(1, 2)", '{"a":1} and more', "```json\n1\n```", " padded "],
  ...["\u0665", "\u00a05", '"two\nlines"', '["tab\there"]', '"\\x41"', '"\\\'"', "[1] // one"],
  ...["/* one */ 1", "-", "1e", "[1]\n[2]"],
];

export const NEAR_ERRORS = [
  ...["error", "errors: 0", "error :", "error;", "Error: x", "ERROR: x", " error: x", "\nerror: x"],
  ...["no error: fine", "ok\nerror: x", '"error: x"', '{"error": "x"}', '{"status": "error"}'],
  ...["failed", "Traceback", "", "null", "false", "0"],
];

export const ERRORS = ["", "x", " ", " two\nlines", " error: x", ' {"a": 1}', " caf\u00e9 "].map(
  (message) => `error:${message}`,
);

/** Arguments that begin like a reference and name no step. */
export const DOLLAR_TEXTS = ["$", "$$", "$5 off", "$ghost", "$constructor", "$__proto__", "$input", "$0"];

/** Arguments that mention a step and are not a reference to it. */
export function nearReferences(id: string): Json[] {
  const reference = `$${id}`;
  return [
    ...[" ", "\n", "x", ".x", "0", ` and ${reference}`].map((after) => `${reference}${after}`),
    ...[" ", "x ", "$", "\\"].map((before) => `${before}${reference}`),
    ...[id, `#${id}`, `@${id}`, `$ ${id}`, `\${${id}}`, reference.toUpperCase()],
    ...[[reference], { x: reference }, { x: [{ y: reference }] }],
  ];
}

/** Outputs that would change if they were scanned for references, or used as a pattern of replacement. */
export function referenceLike(id: string): string[] {
  const text = `$${id}`;
  return [text, "$& $1 $$ \\1", ...[text, { x: text }, [text]].map((value) => JSON.stringify(value))];
}
