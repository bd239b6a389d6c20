import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { moduleAdapter } from "../conformance/adapters/module/command.js";
import { NoHello, START_UP_MS } from "../conformance/protocol/hello.js";
import type { Launch } from "../conformance/protocol/peer.js";
import { UsageError } from "../text/usage-error.js";
import { visible } from "../text/visible.js";
import { dagcheckWords, shellLine } from "./command-line.js";
import type { ModuleOptions } from "./options.js";

const HINT_AFTER_MS = 1000;

/** The adapter's command: the one that was given, or the one for `--module`. */
export async function commandFor(
  command: string[],
  { module, claim, timeout = 0, budget = Infinity }: ModuleOptions & { timeout?: number; budget?: number },
): Promise<string[]> {
  if (module === undefined) return command;
  if (module === "") throw new UsageError("--module needs the name of a file");
  if (command.length > 0) throw new UsageError("give --module FILE or an adapter's command, not both");
  const loadingMs = Math.min(Math.max(timeout, START_UP_MS), budget * 1000);
  const adapter = await moduleAdapter(module, claim ?? [], loadingMs);
  for (const note of adapter.notes) console.error(`note: ${visible(note)}`);
  return adapter.command;
}

/** For a command that runs what looks like a module and not an adapter: the advice to use `--module`. */
export function moduleHint(command: string[], subcommand: "check" | "bench"): string | undefined {
  const file = command.find((word) => /\.(py|[cm]?js)$/.test(word) && looksLikeModule(word));
  if (file === undefined) return undefined;
  const line = shellLine([...dagcheckWords(), subcommand, "--module", file]);
  return `hint: ${visible(basename(file))} looks like a module, which needs no adapter. Try: ${line}`;
}

/** Adds `hint` to the error for a command that gave no `hello`. */
export function withHint(error: unknown, hint: string | undefined): unknown {
  return hint && error instanceof NoHello ? new UsageError(`${error.message}\n${hint}`) : error;
}

function looksLikeModule(file: string): boolean {
  let text: string;
  try {
    text = readFileSync(file, "utf8");
  } catch {
    return false;
  }
  if (/jsonrpc|\bserve\(/.test(text)) return false;
  return file.endsWith(".py")
    ? /^\W?((async )?def (run_graph|order_nodes|execute_plan)|class (TodoList|Board))\b/m.test(text)
    : /\bexports?\b/.test(text) && /\bcapabilities\b/.test(text);
}

/** Prints `hint` if the first process does not begin with a message. One that waits for input need not time out first. */
export function hinting(launch: Launch, hint: string | undefined): Launch {
  let pending = hint;
  const decide = (isAdapter: boolean): void => {
    if (pending && !isAdapter) console.error(pending);
    pending = undefined;
  };
  return (events) => {
    if (!pending) return launch(events);
    setTimeout(() => decide(false), HINT_AFTER_MS).unref();
    return launch({
      ...events,
      line(text) {
        if (pending) decide(text.includes('"jsonrpc"'));
        events.line(text);
      },
      broke(breakdown) {
        decide(false);
        events.broke(breakdown);
      },
    });
  };
}
