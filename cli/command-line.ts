import { existsSync, realpathSync } from "node:fs";
import { basename, delimiter, dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { quote } from "shlex";
import { visible } from "../text/visible.js";

export const MAIN = fileURLToPath(new URL("main.js", import.meta.url));

/** A command on one line, for a POSIX shell. */
export function shellLine(words: readonly string[]): string {
  return words.map(shellWord).join(" ");
}

/** The flags that give these options. One that is absent or empty is left out. */
export function flagWords(
  options: Record<string, string | number | readonly string[] | undefined>,
): string[] {
  return Object.entries(options).flatMap(([flag, value = ""]) =>
    `${value}` ? [`--${flag}`, `${value}`] : [],
  );
}

/** What a report cannot print, such as a line break, is spelled with `printf`, since `$'…'` is not in every shell. */
function shellWord(word: string): string {
  if (visible(word) === word) return quote(word);
  // `$(…)` drops line breaks at the end. The third character of IFS is one.
  if (word.endsWith("\n")) return `${shellWord(word.slice(0, -1))}"\${IFS#??}"`;
  return `"$(printf %b ${quote([...word].map(forPrintf).join(""))})"`;
}

function forPrintf(character: string): string {
  if (character === "\\") return "\\\\";
  if (character === "\n") return "\\n";
  if (visible(character) === character) return character;
  return [...Buffer.from(character)].map((byte) => `\\0${byte.toString(8).padStart(3, "0")}`).join("");
}

/** The words that start this same dagcheck from the user's shell, in this folder. */
export function dagcheckWords(): string[] {
  // The wheel's launcher knows its own name.
  if (process.env.DAGCHECK_WORDS) return JSON.parse(process.env.DAGCHECK_WORDS) as string[];
  // npm adds these folders to PATH for what it runs. The user's shell does not have them.
  const path = (process.env.PATH ?? "").split(delimiter).filter((folder) => basename(folder) !== ".bin");
  if (findsThisDagcheck(path)) return ["dagcheck"];
  if (findsThisDagcheck(npxFolders(process.cwd()))) return ["npx", "dagcheck"];
  return ["node", MAIN.startsWith(process.cwd() + sep) ? relative(".", MAIN) : MAIN];
}

function findsThisDagcheck(folders: string[]): boolean {
  const first = folders.map((folder) => join(folder, "dagcheck")).find((file) => existsSync(file));
  if (first === undefined) return false;
  // pnpm, and npm on Windows, install a script where others install a link.
  const behindScript = join(dirname(first), "../dagcheck/dist/cli/main.js");
  return [first, behindScript].some((file) => existsSync(file) && realpathSync(file) === MAIN);
}

function npxFolders(folder: string): string[] {
  const parent = dirname(folder);
  return [join(folder, "node_modules/.bin"), ...(parent === folder ? [] : npxFolders(parent))];
}
