import { type BigIntStats, fstatSync, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { UsageError } from "../../text/usage-error.js";
import { holds, OUTPUT_KINDS, type OutputKind } from "./output-kinds.js";
import { discardFile, expectWritable } from "./write-file.js";

/** A file that a command is to write. The path is `-` for stdout, and absent if the flag was not given. */
export type Output = [flag: string, path: string | undefined, kind: OutputKind];

/** The paths that a command reads, `-` being stdin. Words that name no file do no harm. */
export type Inputs = readonly (string | undefined)[];

/**
 * Every command calls this before its work. It refuses, with nothing changed, if an output is one of the inputs or
 * another output, or holds anything but dagcheck's own output of that kind. Then it sees that each can be written.
 * With `discard` it removes what an earlier run wrote, so that this is not taken for the new result.
 */
export function prepareOutputs(outputs: readonly Output[], inputs: Inputs, { discard = false } = {}): void {
  expectReplaceable(outputs, inputs);
  const files = outputs.flatMap(([, path]) => (path === undefined || path === "-" ? [] : path));
  if (discard) for (const path of files) discardFile(path);
  for (const path of files) expectWritable(path);
}

export function expectReplaceable(outputs: readonly Output[], inputs: Inputs): void {
  const read = new Set(inputs.flatMap((path) => (path ? identity(path === "-" ? 0 : path) : [])));
  const written = new Map<string, string>();
  for (const [flag, path, kind] of outputs) {
    if (path === undefined) continue;
    if (path === "") throw new UsageError(`${flag} needs the name of a file`);
    const file = path === "-" ? "stdout" : identity(path);
    const other = written.get(file);
    if (other)
      throw new UsageError(`${other} and ${flag} cannot both write to ${path === "-" ? file : path}`);
    written.set(file, flag);
    if (read.has(file)) throw new UsageError(`${flag} would overwrite ${path}, which this command also uses`);
    if (path !== "-" && regularFile(path)?.size && !holds(path, kind)) {
      throw new UsageError(
        `${flag} would overwrite ${path}, which is not ${OUTPUT_KINDS[kind][0]} from dagcheck; name another file, or remove it first`,
      );
    }
  }
}

/** The same for any two ways to name one file, even one that is yet to be made. */
function identity(file: string | 0): string {
  const stats = regularFile(file);
  if (stats) return `${stats.dev}:${stats.ino}`;
  return file === 0 ? "stdin" : withoutLinks(file);
}

function regularFile(file: string | 0): BigIntStats | undefined {
  try {
    const stats = file === 0 ? fstatSync(0, { bigint: true }) : statSync(file, { bigint: true });
    return stats.isFile() ? stats : undefined;
  } catch {
    return undefined;
  }
}

export function withoutLinks(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT" || dirname(path) === path) return resolve(path);
    const folder = withoutLinks(dirname(path));
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
      ? withoutLinks(resolve(folder, readlinkSync(path)))
      : join(folder, basename(path));
  }
}
