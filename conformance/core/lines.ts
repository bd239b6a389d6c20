import { quote } from "../../text/excerpt.js";
import type { Node } from "../protocol/messages.js";

const WIDEST_COLUMN = 48;

export type Row = [call: string, answer?: string];

/** Lines of a counterexample, with the answers in a column. */
export function aligned(rows: Row[]): string[] {
  const widths = rows.map(([call, answer]) => (answer && call.length <= WIDEST_COLUMN ? call.length : 0));
  const width = widths.reduce((a, b) => Math.max(a, b), 18);
  return rows.map(([call, answer]) => (answer ? `${call.padEnd(width)} → ${answer}` : call));
}

export function listOf(items: readonly unknown[]): string {
  return `[${items.map((item) => quote(item)).join(", ")}]`;
}

function nodeLine(noun: string, { id, depends_on }: Node): string {
  return `${noun} ${quote(id)}${depends_on.length > 0 ? ` on ${listOf(depends_on)}` : ""}`;
}

export function nodeLines<N extends Node>(
  noun: string,
  nodes: N[],
  row: (line: string, node: N) => Row,
): string[] {
  return nodes.length === 0 ? [`no ${noun}s`] : aligned(nodes.map((node) => row(nodeLine(noun, node), node)));
}
