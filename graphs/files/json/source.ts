import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { decode } from "../../../text/decode.js";
import { UsageError } from "../../../text/usage-error.js";
import { MAX_BYTES, TOO_LARGE } from "./limits.js";
import { columnAt, lineFinder } from "./lines.js";

/** What is wrong at an offset in the text. `readSource` adds the file's name and the line. */
export class Flaw extends Error {
  constructor(
    readonly at: number,
    cause: string,
  ) {
    super(cause);
  }
}

export interface Source {
  name: string;
  text: string;
  lineAt(offset: number): number;
}

/** Reads a file, or stdin for `-`, and hands its text to `read`. */
export async function readSource<T>(path: string, read: (source: Source) => T): Promise<T> {
  const name = path === "-" ? "stdin" : path;
  const text = decode(name, await readBytes(name, path));
  const source = { name, text, lineAt: lineFinder(text) };
  try {
    return read(source);
  } catch (error) {
    throw error instanceof Flaw ? located(source, error.at, error.message) : error;
  }
}

export function located({ name, text, lineAt }: Source, at: number, cause: string): UsageError {
  return new UsageError(`${name}, line ${lineAt(at)}, column ${columnAt(text, at)}: ${cause}`);
}

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "this is a folder; name a file in it",
  EACCES: "there is no permission to read it",
};

async function readBytes(name: string, path: string): Promise<Buffer> {
  const tooLarge = new UsageError(`${name}: ${TOO_LARGE}`);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    if (path !== "-" && (await stat(path)).size > MAX_BYTES) throw tooLarge;
    // A pipe has no size to ask for, so bytes are counted as they come.
    const stream = path === "-" ? process.stdin : createReadStream(path, { highWaterMark: 2 ** 20 });
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > MAX_BYTES) throw tooLarge;
      chunks.push(chunk);
    }
  } catch (error) {
    if (error === tooLarge) throw error;
    const { code = "", message } = error as NodeJS.ErrnoException;
    throw new UsageError(`${name}: ${CAUSES[code] ?? message}`);
  }
  return Buffer.concat(chunks);
}
