import { type Command, InvalidArgumentError } from "commander";
import type { Amendments } from "../conformance/amend-hello.js";
import { DEFAULT_SETTLE, DEFAULT_TIMEOUT, MAX_TIMEOUT } from "../conformance/runner/defaults.js";

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER) {
  return (text: string): number => {
    const value = /^-?\d+$/.test(text) ? Number(text) : Number.NaN;
    if (value >= least && value <= most) return value;
    const range =
      least < 0 ? "" : most === Number.MAX_SAFE_INTEGER ? ` from ${least}` : ` from ${least} to ${most}`;
    throw new InvalidArgumentError(`Give a whole number${range}.`);
  };
}

/** For an option that may be repeated, and may hold several values with commas between. */
export function list(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(",").map((item) => item.trim())];
}

export interface ModuleOptions {
  module?: string;
  claim?: readonly string[];
}

export function withModule(command: Command): Command {
  return command
    .option(
      "--module <file>",
      "in place of an adapter: a Python file as dagcheck init writes it, or a JavaScript module that exports an Implementation",
    )
    .option("--claim <capabilities>", "add to the claims or, with a minus, remove: strict,-render", list);
}

export interface AdapterOptions extends ModuleOptions, Amendments {
  timeout?: number;
  settle?: number;
  trace?: boolean;
}

export function withAdapter(command: Command): Command {
  return withModule(command)
    .argument("[command...]", "your adapter and its arguments, after --")
    .option(
      "--timeout <ms>",
      `how long to wait for one message (default: ${DEFAULT_TIMEOUT})`,
      wholeNumber(1, MAX_TIMEOUT),
    )
    .option(
      "--settle <ms>",
      `how long to wait for a step that starts late (default: ${DEFAULT_SETTLE})`,
      wholeNumber(0, MAX_TIMEOUT),
    )
    .option("--avoid <names>", "never send these, as if hello had them in limits.avoid: cycles,empty", list)
    .option("--workers <n>", "it can have at most this many steps in flight", wholeNumber(2))
    .option("--nodes <n>", "send it at most this many nodes or tasks", wholeNumber(4))
    .option("--trace", "print every message to and from the adapter, and its log");
}

export const REPORT_FORMATS = {
  json: "JSON",
  junit: "JUnit XML",
  markdown: "a Markdown summary",
  html: "one HTML page",
};
export type ReportOptions = Partial<Record<keyof typeof REPORT_FORMATS, string>>;

export function withReports(command: Command): Command {
  for (const [flag, what] of Object.entries(REPORT_FORMATS))
    command.option(`--${flag} <file>`, `write the report as ${what}`);
  return command;
}
