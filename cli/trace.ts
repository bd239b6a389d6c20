import { onExit } from "../conformance/protocol/on-exit.js";
import type { Wiretap } from "../conformance/protocol/session.js";
import { excerpt } from "../text/excerpt.js";

const MARKS = { sent: "→", received: "←", logged: "|" };
const LONGEST = 4000;

/** Prints each message, and between them each line that the adapter writes to stderr, once that line is whole. */
export function tracing(print: (line: string) => void): Wiretap {
  const show: Wiretap = (direction, line) => print(`${MARKS[direction]} ${excerpt(line, LONGEST)}`);
  let unfinished = "";
  onExit(() => unfinished && show("logged", unfinished));
  return (direction, text) => {
    if (direction !== "logged") return show(direction, text);
    const lines = (unfinished + text).split(/\r?\n/);
    unfinished = (lines.at(-1) as string).length > LONGEST ? "" : (lines.pop() as string);
    for (const line of lines) show(direction, line);
  };
}
