export const MAX_BYTES = 256 * 2 ** 20;
/** Bounds memory, which size alone does not: `[0,0,…]` holds a value in every two bytes. */
export const MAX_VALUES = 10_000_000;
/** YAML's values cannot be counted before it is parsed, so its length stands in for them. */
export const MAX_YAML_LENGTH = 4 * 2 ** 20;
/** Aliases of aliases can make a billion values of ten lines. A text counts once more for each 100 characters. */
export const MAX_ALIASED_VALUES = 1_000_000;
/** The parser recurses, so this also bounds its stack. */
export const MAX_DEPTH = 200;
/** The parser builds each run of blanks into a string, a character at a time. */
export const MAX_BLANKS = 1_000_000;
/** Ids are printed whole. */
export const MAX_ID_LENGTH = 100_000;

export const TOO_LARGE = `larger than the limit of ${MAX_BYTES / 2 ** 20} MiB`;
export const TOO_DEEP = `nested deeper than the limit of ${MAX_DEPTH} levels`;
export const TOO_MANY_VALUES = `more than the limit of ${MAX_VALUES.toLocaleString("en")} JSON values`;
export const TOO_MANY_DEPENDENCIES = `the file implies more than the limit of ${MAX_VALUES.toLocaleString("en")} dependencies`;

const STRING_OR_COMMENT = /"[^"\n\r]*"?|\/\/[^\n\r]*|\/\*.*?(?:\*\/|$)/sy;

/** Finds where JSON without escapes passes a limit, in no memory and many times sooner than parsing it would. */
export function findExcess(json: string): { at: number; cause: string } | undefined {
  let [values, blanks, inLiteral] = [0, 0, false];
  for (let at = 0; at < json.length; at++) {
    const unit = json.charAt(at);
    const wasInLiteral = inLiteral;
    inLiteral = false;
    blanks = unit === " " || unit === "\t" ? blanks + 1 : 0;
    if (unit === '"' || unit === "/") {
      if (unit === '"') values++;
      STRING_OR_COMMENT.lastIndex = at;
      if (STRING_OR_COMMENT.test(json)) at = STRING_OR_COMMENT.lastIndex - 1;
    } else if (unit === "[" || unit === "{") values++;
    // The string before a colon was a key.
    else if (unit === ":") values--;
    else if (unit > " " && unit !== "," && unit !== "]" && unit !== "}") {
      inLiteral = true;
      if (!wasInLiteral) values++;
    }
    if (values > MAX_VALUES) return { at, cause: TOO_MANY_VALUES };
    if (blanks > MAX_BLANKS) {
      return { at, cause: `more than the limit of ${MAX_BLANKS.toLocaleString("en")} blanks in a row` };
    }
  }
  return undefined;
}
