import { type JSONVisitor, printParseErrorCode, visit } from "jsonc-parser";
import { findJson } from "./fence.js";
import { findExcess, MAX_DEPTH, TOO_DEEP } from "./limits.js";
import { Flaw, type Source } from "./source.js";
import { type ObjectValue, quote, type Value } from "./values.js";

/**
 * The top-level values of a file: one for JSON, one a line for JSON Lines. Unlike `JSON.parse`, it keeps
 * where each value was, how each number was written, and keys that repeat.
 */
export function parse(source: Source): [Value, ...Value[]] {
  const { start, end } = findJson(source);
  const json = withoutEscapes(source.text.slice(start, end));
  const excess = findExcess(json);
  if (excess) throw new Flaw(start + excess.at, excess.cause);
  const documents: Value[] = [];
  const open: Extract<Value, { items: Value[] }>[] = [];
  let base = start;
  let next: number | undefined = start;

  const add = (value: Value): void => {
    (open.at(-1)?.items ?? documents).push(value);
  };
  const begin = (value: (typeof open)[number]): void => {
    add(value);
    if (open.push(value) > MAX_DEPTH) throw new Flaw(value.at, TOO_DEEP);
  };
  const finish = (_: number, length: number): void => {
    // The parser also ends a value where the text runs out, and then reports the error.
    const value = length > 0 ? open.pop() : undefined;
    // An array that has grown keeps spare room, several times what a small one needs. A copy has none.
    if (value) value.items = value.items.slice();
    if (value?.kind === "object") value.keys = value.keys.slice();
  };
  const visitor: JSONVisitor = {
    onObjectBegin: (offset) => begin({ kind: "object", at: base + offset, keys: [], items: [] }),
    onArrayBegin: (offset) => begin({ kind: "list", at: base + offset, items: [] }),
    onObjectEnd: finish,
    onArrayEnd: finish,
    onObjectProperty: (_, offset, length) => {
      (open.at(-1) as ObjectValue).keys.push(stringAt(source.text, base + offset, length));
    },
    onLiteralValue: (literal: unknown, offset, length) => {
      const at = base + offset;
      if (typeof literal === "string") add({ kind: "string", at, text: stringAt(source.text, at, length) });
      else {
        const kind = literal === null ? "null" : typeof literal === "number" ? "number" : "boolean";
        add({ kind, at, text: source.text.slice(at, at + length) });
      }
    },
    onError: (code, offset, length) => {
      const at = base + offset;
      const found = source.text.slice(at, at + length);
      const error = printParseErrorCode(code);
      if (error === "EndOfFileExpected" && /^[{[]/.test(found)) next = at;
      else if (length > 0) throw new Flaw(at, explain(error, found));
      else {
        const unclosed = open.at(-1);
        if (!unclosed) throw new Flaw(start, "there is no JSON here: it is empty");
        const line = source.lineAt(unclosed.at);
        throw new Flaw(
          at,
          `the JSON ends inside the ${unclosed.kind} opened on line ${line}; is it cut short?`,
        );
      }
    },
  };

  while (next !== undefined) {
    base = next;
    next = undefined;
    visit(json.slice(base - start), visitor, { allowTrailingComma: true });
  }
  return documents as [Value, ...Value[]];
}

/**
 * The same text with every escape overwritten. The parser takes tens of bytes for each escape in a string,
 * so it is shown none, and `stringAt` reads the strings from the real text.
 */
function withoutEscapes(json: string): string {
  if (!json.includes("\\")) return json;
  // `replace` would take as much memory as the parser.
  const units = Buffer.from(json, "utf16le");
  const mask = "_".charCodeAt(0);
  for (let at = json.indexOf("\\"); at >= 0; at = json.indexOf("\\", at + 2)) {
    units[2 * at] = mask;
    if (json[at + 1] === "\\" || json[at + 1] === '"') units[2 * at + 2] = mask;
  }
  return units.toString("utf16le");
}

function stringAt(text: string, at: number, length: number): string {
  const inside = text.slice(at + 1, at + length - 1);
  try {
    return inside.includes("\\") ? JSON.parse(text.slice(at, at + length)) : inside;
  } catch {
    throw new Flaw(at, "this string holds an invalid escape; write a backslash as \\\\");
  }
}

function explain(error: ReturnType<typeof printParseErrorCode>, found: string): string {
  const shown = found.startsWith('"') ? quote(found.replace(/^"|"$/g, "")) : quote(found);
  switch (error) {
    case "InvalidSymbol":
      return `${shown} is not JSON${symbolHint(found)}`;
    case "PropertyNameExpected":
      return `expected a key in double quotes, found ${shown}`;
    case "ValueExpected":
      return `expected a value, found ${shown}`;
    case "ColonExpected":
      return `expected a colon before ${shown}`;
    case "CommaExpected":
      return `expected a comma or a closing bracket before ${shown}`;
    case "EndOfFileExpected":
      return `${shown} comes after the end of the JSON`;
    case "UnexpectedEndOfComment":
      return "this comment is never closed";
    case "UnexpectedEndOfString":
      return "this string is not closed on its line; write a line break as \\n";
    case "InvalidCharacter":
      return "this string holds a raw tab or control character; escape it, as in \\t";
    default:
      return `${shown} is not valid JSON here`;
  }
}

function symbolHint(found: string): string {
  if (found.includes("\0")) return "; save the file as UTF-8 text (UTF-16 needs a byte order mark)";
  if (/^(<{7}|={7}|>{7})/.test(found)) return "; resolve the merge conflict first";
  if (/^['‘’“”]/.test(found)) return '; strings take straight double quotes (")';
  if (/^(None|True|False)$/.test(found)) return "; write null, true or false";
  if (/^(-?Infinity|NaN)$/.test(found)) return "; write a finite number or null";
  if (found.startsWith("#")) return "; a comment begins with //";
  if (/^(\.\.\.|…)/.test(found)) return "; something was left out here";
  if (/^\s/.test(found)) return "; it begins with an unusual space, so retype it";
  return "; keys and strings take double quotes, and JSON among prose needs a ``` code fence";
}
