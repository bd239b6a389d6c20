// The user's Bash script, as `dagcheck init --lang shell` writes it. See docs/command-runners.md.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { decode } from "../../../text/decode.js";
import { UsageError } from "../../../text/usage-error.js";
import { type GraphCapability, graph } from "../../profiles/graph/protocol.js";
import { flawIn } from "../../protocol/claims.js";
import { type Limits, limits, limitsOf } from "../../protocol/limits.js";

/** A command takes no inputs, and its tool gets no value from it. */
const BEYOND_COMMANDS = ["refs", "results", "templates"];

/** The function that a capability needs, beside `write_graph` and `start`. */
const FUNCTIONS: Record<string, string> = { cancel: "cancel", rerun: "change_step" };

/** The script sets these. One that it leaves out must not come from the environment. */
const VARIABLES = "name capabilities avoid workers nodes refusal";

const PRINT_SETTINGS = String.raw`set +u
printf '\0%s' "$name" "$(declare -F version >/dev/null && version)" "$capabilities" "$avoid" "$workers" "$nodes" \
  "$refusal" "$(compgen -A function)"`;

export interface Settings {
  name: string;
  version: string;
  capabilities: GraphCapability[];
  limits?: Limits;
  /** Text that the tool prints when it refuses a graph. Any one of them is enough. */
  refusals: string[];
}

export class Script {
  readonly #text: string;

  constructor(private readonly path: string) {
    try {
      this.#text = decode(path, readFileSync(path)).replace(/\r\n?/g, "\n");
    } catch (error) {
      if (error instanceof UsageError) throw error;
      throw new UsageError(`cannot read ${path}: ${(error as Error).message}`);
    }
    if (this.#text.includes("\0")) throw new UsageError(`${path} holds a NUL byte, so it is no Bash script`);
  }

  /** Runs the script and then `code`, which gets `args`. Gives what they print. */
  async run(code: string, ...args: string[]): Promise<string> {
    try {
      return (await promisify(execFile)("bash", this.#bashArguments(code, args))).stdout;
    } catch (error) {
      const { stderr = "", code: status } = error as { stderr?: string; code: string | number };
      const cause =
        status === "ENOENT" ? "bash is not installed" : stderr.trim() || `it exited with ${status}`;
      throw new UsageError(`cannot run ${this.path}: ${cause}`);
    }
  }

  /** The same, in the background, printing to the open file `output`. */
  start(output: number, code: string, ...args: string[]): ChildProcess {
    return spawn("bash", this.#bashArguments(code, args), { stdio: ["ignore", output, output] });
  }

  /** The script is `$0`, so that Bash names it in errors and it can find the files beside it. */
  #bashArguments(code: string, args: string[]): string[] {
    return ["-e", "-c", `unset ${VARIABLES}; ${this.#text}\n${code}`, resolve(this.path), ...args];
  }

  async settings(): Promise<Settings> {
    const [, name, version, claimed, avoid, workers, nodes, refusal, functions] = (
      await this.run(PRINT_SETTINGS)
    ).split("\0");
    const capabilities = wordsOf(claimed);
    const flaw = flawIn(new Set(capabilities), graph);
    if (flaw) throw new UsageError(`${this.path} claims ${flaw}`);
    const beyond = capabilities.find((claim) => BEYOND_COMMANDS.includes(claim));
    if (beyond) throw new UsageError(`${this.path} claims ${beyond}, but a command has no inputs or output`);

    const needed = ["write_graph", "start", ...capabilities.flatMap((claim) => FUNCTIONS[claim] ?? [])];
    const absent = needed.find((one) => !wordsOf(functions).includes(one));
    if (absent) throw new UsageError(`${this.path} must define the function ${absent}`);

    const given = limits.safeParse({
      avoid: wordsOf(avoid),
      workers: numberOf(workers),
      nodes: numberOf(nodes),
    });
    if (!given.success)
      throw new UsageError(`${this.path}: workers must be a whole number from 2 up, and nodes one from 4 up`);
    return {
      name: name || this.path,
      version: version || "unknown",
      capabilities: capabilities as GraphCapability[],
      limits: limitsOf(given.data),
      refusals: refusal?.match(/[^|]+/g) ?? [],
    };
  }
}

function wordsOf(text = ""): string[] {
  return text.match(/[^\s,]+/g) ?? [];
}

function numberOf(text: string | undefined): number | undefined {
  return text ? Number(text) : undefined;
}
