import { amended } from "../conformance/amend-hello.js";
import { parseOptions, sharedOptions } from "../conformance/options.js";
import { child } from "../conformance/protocol/child.js";
import type { Launch } from "../conformance/protocol/peer.js";
import type { Terminal } from "../conformance/reporters/terminal.js";
import type { SuiteOptions } from "../conformance/runner/options.js";
import { UsageError } from "../text/usage-error.js";
import { dagcheckWords, flagWords, shellLine } from "./command-line.js";
import { commandFor, hinting, moduleHint } from "./module.js";
import type { AdapterOptions } from "./options.js";
import { tracing } from "./trace.js";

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
  const { timeout, settle, trace, module, claim, avoid, workers, nodes } = options;
  parseOptions(sharedOptions, { avoid }, "bad flag");
  const dagcheck = dagcheckWords();
  if (command[0] === "" || (command.length === 0 && module === undefined)) {
    const own = shellLine([
      ...dagcheck,
      "check",
      "--",
      ...dagcheck.filter((word) => word !== "npx"),
      "serve",
    ]);
    throw new UsageError(
      `there is nothing to check: no command after --, no --module FILE, and neither in dagcheck.json\nto check dagcheck's own engine: ${own}`,
    );
  }
  // A module's claims are changed as it is loaded, where it is known what the file lacks for each.
  const started = module === undefined ? command : await commandFor(command, options);
  const amendments = { claim: module === undefined ? claim : [], avoid, workers, nodes };
  const tail = [
    ...flagWords({ timeout, settle, module, claim, avoid, workers, nodes }),
    ...(command.length > 0 ? ["--", ...command] : []),
  ];
  return {
    launch: amended(hinting(child(started), moduleHint(command, "check")), amendments),
    commandLine: (...words) => shellLine([...dagcheck, ...words, ...tail]),
    display: {
      timeout,
      settle,
      wiretap: trace ? tracing((line) => terminal.line(line)) : undefined,
      onHello: (implementation, seed) => terminal.heading(implementation, seed),
      onCase: (progress) => terminal.progress(progress),
    },
  };
}
