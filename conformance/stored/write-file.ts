import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { UsageError } from "../../text/usage-error.js";

function writing(path: string, act: () => void): void {
  try {
    act();
  } catch (error) {
    const { code, syscall, message } = error as NodeJS.ErrnoException;
    const fileInTheWay = code === "ENOTDIR" || (code === "EEXIST" && syscall === "mkdir");
    throw new UsageError(`cannot write ${path}: ${fileInTheWay ? "one of its folders is a file" : message}`);
  }
}

/** Fails now, and not after a long run, if the file could not be written. Makes its folder. */
export function expectWritable(path: string): void {
  writing(path, () => {
    mkdirSync(dirname(path), { recursive: true });
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw new Error("it is a folder");
    accessSync(existing ? path : dirname(path), constants.W_OK);
  });
}

/** Writes in place to what is there already, which may be a pipe or a device. A new file appears whole or not at all. */
export function writeFile(path: string, text: string): void {
  writing(path, () => {
    if (lstatSync(path, { throwIfNoEntry: false })) writeFileSync(path, text);
    else writeWhole(path, text);
  });
}

/** Makes a file whole or not at all, and never replaces one. */
export function createFile(path: string, text: string): void {
  writing(path, () => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, "", { flag: "wx" });
    try {
      writeFileSync(path, text);
    } catch (error) {
      rmSync(path);
      throw error;
    }
  });
}

/** Replaces a file whole or not at all. */
export function replaceFile(path: string, text: string): void {
  writing(path, () => writeWhole(path, text));
}

function writeWhole(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  // The library's own write does not notice when a full disk takes only a part of the text.
  writeFileAtomic.sync(path, "", { tmpfileCreated: (draft) => writeFileSync(draft, text) });
}

/** Removes a file. If it is behind a link, or in a folder that cannot be changed, it is emptied instead. */
export function discardFile(path: string): void {
  writing(path, () => {
    if (!existsSync(path) || !statSync(path).isFile()) return;
    try {
      if (lstatSync(path).isFile()) return rmSync(path);
    } catch {
      // Emptying it needs no permission on the folder.
    }
    truncateSync(path);
  });
}

export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
