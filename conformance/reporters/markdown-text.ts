import { visible } from "../../text/visible.js";

function longestBackticks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

/** What an adapter says goes in code, where a host makes no link, mention or emoji of it either. */
export function code(text: string): string {
  const ticks = "`".repeat(longestBackticks(text) + 1);
  const padding = ticks.length > 1 || text === "" ? " " : "";
  return ticks + padding + visible(text) + padding + ticks;
}

/** A name in a table, where a bar would end the cell even inside code. */
export function nameCell(name: string): string {
  return name.includes("|") ? prose(name) : code(name);
}

export function fenced(lines: string[]): string {
  const text = lines.map(visible).join("\n");
  const fence = "`".repeat(Math.max(3, longestBackticks(text) + 1));
  return `${fence}text\n${text}\n${fence}`;
}

/**
 * Escapes whatever could begin markup or a bare link, but for the plain code spans of the suite's sentences. Inside a
 * link, some renderers drop the escapes of brackets, so a parenthesis after one is escaped too.
 */
export function prose(text: string): string {
  return visible(text)
    .trim()
    .replace(
      /`\w[\w .-]*`(?!`)|[\\`*_[\]<>&|~$@#!]|:(?=\S)|(?<=\])\(|(?<=www)\.|^[-+=]|(?<=^\d+)[.)](?= )/gi,
      (found) => (found.length > 1 ? found : `\\${found}`),
    );
}

/** Blocks that stay closed until the reader asks for them. */
export function details(summary: string, blocks: string[]): string[] {
  return [`<details><summary>${summary}</summary>`, ...blocks, "</details>"];
}
