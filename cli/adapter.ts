import { child } from "../conformance/protocol/child.js";
import type { Launch } from "../conformance/protocol/peer.js";
import type { Terminal } from "../conformance/reporters/terminal.js";
import type { SuiteOptions } from "../conformance/runner/options.js";
import { excerpt } from "../text/excerpt.js";
import { UsageError } from "../text/usage-error.js";
import { dagcheckWords, shellLine } from "./command-line.js";
import { commandFor, hinting, moduleFlags, moduleHint } from "./module.js";
import type { AdapterOptions } from "./options.js";

interface Adapter {
  launch: Launch;
  /** A dagcheck command line for this adapter and time-out. */
  commandLine(...words: string[]): string;
  /** Ties a run to the terminal. */
  display: Pick<SuiteOptions, "timeout" | "settle" | "wiretap" | "onHello" | "onCase">;
}

export async function adapterOf(
  command: string[],
  options: AdapterOptions,
  terminal: Terminal,
): Promise<Adapter> {
  const { timeout, settle, trace } = options;
  const dagcheck = dagcheckWords();
  if (command[0] === "" || (command.length === 0 && options.module === undefined)) {
    const own = shellLine([
      ...dagcheck,
      "check",
      "--",
      ...dagcheck.filter((word) => word !== "npx"),
      "serve",
    ]);
    throw new UsageError(
      `there is nothing to check: no command after --, and no --module FILE\nto check dagcheck's own engine: ${own}`,
    );
  }
  const started = await commandFor(command, options);
  const tail = [
    ...(timeout ? ["--timeout", `${timeout}`] : []),
    ...(settle === undefined ? [] : ["--settle", `${settle}`]),
    ...moduleFlags(options),
    ...(command.length > 0 ? ["--", ...command] : []),
  ];
  return {
    launch: hinting(child(started), moduleHint(command, "check")),
    commandLine: (...words) => shellLine([...dagcheck, ...words, ...tail]),
    display: {
      timeout,
      settle,
      wiretap: trace
        ? (direction, line) => terminal.line(`${direction === "sent" ? "→" : "←"} ${excerpt(line, 4000)}`)
        : undefined,
      onHello: (implementation, seed) => terminal.heading(implementation, seed),
      onCase: (progress) => terminal.progress(progress),
    },
  };
}
