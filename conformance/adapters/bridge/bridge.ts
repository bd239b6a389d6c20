import { createHash } from "node:crypto";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { GraphImplementation, GraphRun, StepReply } from "../../profiles/graph/protocol.js";
import type { Refusal } from "../../protocol/method.js";
import { graphVariables, namesIn, STEP_PROGRAM } from "./graph-variables.js";
import { scratchFolder } from "./scratch-folder.js";
import type { Script, Settings } from "./script.js";
import { type Ending, listenForSteps } from "./step-server.js";

const VARIABLES_FILE = "dagcheck-graph.sh";
const OUTPUT_FILE = "dagcheck-output.txt";
const START = `cd "$1"; source ./${VARIABLES_FILE}
if ! $resuming; then write_graph; fi
for step in $changed; do change_step; done
start`;

/** The exit code by which Automake and Meson know a skipped test. */
const SKIPPED = 77;

/** The graph profile on a tool whose steps are commands. */
export class Bridge implements GraphImplementation {
  readonly capabilities: Settings["capabilities"];
  #scratch: string | undefined;
  /** The folder of the latest run, inside the scratch folder. */
  #latest: string | undefined;
  #running: { folder: string; processes(): string[] } | undefined;

  constructor(
    private readonly script: Script,
    private readonly settings: Settings,
  ) {
    this.capabilities = settings.capabilities;
  }

  async run(
    graph: GraphRun,
    runStep: Parameters<GraphImplementation["run"]>[1],
  ): Promise<{ ok: boolean } | Refusal> {
    const folder = this.#folderFor(graph);
    const names = namesIn(graph);
    const ids = new Map([...names].map(([id, name]) => [name, id]));
    let started = false;
    const server = await listenForSteps(async (name) => {
      started = true;
      return endingOf(await runStep(ids.get(name) ?? name, {}));
    });
    try {
      writeFileSync(join(folder, STEP_PROGRAM), server.program);
      writeFileSync(join(folder, VARIABLES_FILE), graphVariables(graph, names));
      const outputFile = openSync(join(folder, OUTPUT_FILE), "w");
      const tool = this.script.start(outputFile, START, folder);
      closeSync(outputFile);
      this.#running = { folder, processes: () => [`${tool.pid}`, ...server.waiting()] };
      const [code, signal] = await once(tool, "exit");
      if (code === 0) return { ok: true };

      const output = readFileSync(join(folder, OUTPUT_FILE), "utf8");
      if (this.settings.refusals.some((text) => output.includes(text))) return { refused: true };
      if (started) return { ok: false };
      throw new Error(
        `${this.settings.name} exited with ${code ?? signal} before any step: ${output.trim()}`,
      );
    } finally {
      this.#running = undefined;
      server.close();
    }
  }

  async cancel(): Promise<void> {
    if (!this.#running) return;
    const { folder, processes } = this.#running;
    await this.script.run('cd "$1"; shift; cancel "$@"', folder, ...processes());
  }

  /** A run that resumes another finds the files that it left. */
  #folderFor({ path, resumes }: GraphRun): string {
    if (path !== undefined) return path;
    this.#scratch ??= scratchFolder();
    if (resumes !== undefined && this.#latest) return this.#latest;
    if (this.#latest) rmSync(this.#latest, { recursive: true, force: true, maxRetries: 5 });
    this.#latest = mkdtempSync(join(this.#scratch, "run-"));
    return this.#latest;
  }
}

function endingOf(reply: StepReply): Ending {
  if ("error" in reply) return { code: 1 };
  if (reply.skipped) return { code: SKIPPED };
  return { code: 0, digest: createHash("sha256").update(JSON.stringify(reply.output)).digest("hex") };
}
