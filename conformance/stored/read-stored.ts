import type { z } from "zod";
import { readSource } from "../graphs/files/source.js";
import { own } from "../profiles/compare.js";
import { excerpt } from "../protocol/excerpt.js";
import { UsageError } from "../usage-error.js";

/** Reads a file that dagcheck wrote. `format` is the key that holds its version, as in `{"baseline": 1}`. */
export function readStored<T>(path: string, format: string, schema: z.ZodType<T>): Promise<T> {
  return readSource(path, ({ name, text }) => {
    const refuse = (why: string): never => {
      throw new UsageError(`${name}: ${why}`);
    };
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch (error) {
      refuse(`not valid JSON: ${excerpt((error as Error).message)}`);
    }
    const version = own(value, format);
    if (typeof version !== "number") refuse(`not a dagcheck ${format}: it has no "${format}" version`);
    if (version !== 1)
      refuse(`this ${format} has format version ${version}, and this dagcheck reads 1; upgrade dagcheck`);
    return parsedAs(schema, value, `${name}: a damaged ${format}`);
  });
}

/** Gives back `value` itself, so that keys which a schema would drop, such as `__proto__`, are kept. */
export function parsedAs<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  const issue = schema.safeParse(value).error?.issues[0];
  if (issue) throw new UsageError(`${what}: at ${issue.path.join(".") || "the top"}: ${issue.message}`);
  return value as T;
}
