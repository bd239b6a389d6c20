import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { UsageError } from "../../text/usage-error.js";
import { parseDocuments } from "./documents.js";
import type { Documents, Warning } from "./formats/format.js";
import { MAX_BYTES, MAX_VALUES, TOO_LARGE, TOO_MANY_VALUES } from "./json/limits.js";
import { Flaw, located, readSource, type Source } from "./json/source.js";
import { asObject, quote, type Value } from "./json/values.js";

export interface Place {
  line: number;
  /** Which file of a folder. */
  file?: string;
}

export interface Input {
  name: string;
  documents: Documents;
  /** The path of the list of tasks, where the kind of input settles it. */
  tasks?: string;
  warnings: Warning[];
  placeOf(offset: number): Place;
}

/** Hands `read` a file, stdin for `-`, or a folder with one task a file. A Flaw becomes a UsageError that says where. */
export async function readInput<T>(path: string, read: (input: Input) => T): Promise<T> {
  if (path !== "-" && (await stat(path).catch(() => undefined))?.isDirectory()) return readFolder(path, read);
  return readSource(path, (source) =>
    read({
      name: source.name,
      documents: parseDocuments(source),
      warnings: [],
      placeOf: (offset) => ({ line: source.lineAt(offset) }),
    }),
  );
}

/** A folder is one list of tasks, whose offsets run on from file to file. */
async function readFolder<T>(name: string, read: (input: Input) => T): Promise<T> {
  const all = await readdir(name).catch((error: Error) => {
    throw new UsageError(`${name}: ${error.message}`);
  });
  const names = all
    .filter((file) => !file.startsWith("."))
    .sort(new Intl.Collator("en", { numeric: true }).compare);
  const isRead = (file: string): boolean => /\.(jsonl?|ya?ml)$/i.test(file);
  const parts: { file: string; source: Source; start: number }[] = [];
  const items: Value[] = [];
  let [start, count] = [0, 0];

  const shifted = (value: Value): Value => {
    if (++count > MAX_VALUES) throw new UsageError(`${name}: ${TOO_MANY_VALUES}`);
    const at = value.at + start;
    return "text" in value ? { ...value, at } : { ...value, at, items: value.items.map(shifted) };
  };
  for (const file of names.filter(isRead)) {
    await readSource(join(name, file), (source) => {
      if (start + source.text.length > MAX_BYTES) throw new UsageError(`${name}: ${TOO_LARGE}`);
      for (const task of parseDocuments(source)) items.push(shifted(asObject(task, "a task in a folder")));
      parts.push({ file, source, start });
      start += source.text.length + 1;
    });
  }
  if (parts.length === 0) throw new UsageError(`${name}: this folder holds no .json or .yaml file`);

  const partAt = (offset: number): (typeof parts)[number] => {
    let [low, high] = [0, parts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((parts[middle]?.start ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return parts[low] as (typeof parts)[number];
  };
  const placeOf = (offset: number): Place => {
    const { file, source, start } = partAt(offset);
    return { line: source.lineAt(offset - start), file };
  };
  const others = names.filter((file) => !isRead(file));
  const message = `the folder's other entries are not read: ${others.slice(0, 5).map(quote).join(", ")}${others.length > 5 ? ", …" : ""}`;
  const warnings = others.length > 0 ? [{ at: 0, message }] : [];
  try {
    return read({ name, documents: [{ kind: "list", at: 0, items }], tasks: ".", warnings, placeOf });
  } catch (error) {
    if (!(error instanceof Flaw)) throw error;
    const { source, start } = partAt(error.at);
    throw located(source, error.at - start, `${error.message} (each file of a folder is read as one task)`);
  }
}
