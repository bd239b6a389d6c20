import { type ChildProcess, fork } from "node:child_process";
import { totalmem } from "node:os";
import { onExit } from "../../conformance/protocol/on-exit.js";
import type { ListName } from "../baselines/lists.js";
import { type Case, WrongAnswer } from "../workloads/case.js";
import { packageFile } from "./package-file.js";
import { Crash, type Subject, type Timing } from "./subject.js";
import type { Order, Reply } from "./worker.js";

/** A list written in JavaScript, called directly. Each has its own process, so none shares a heap or a JIT. */
export function inProcess(id: ListName, name: string, capabilities: string[]): Subject {
  let worker: ChildProcess | undefined;
  let kill = (): void => {};
  const weighed = new WeakSet<Case>();

  function start(): ChildProcess {
    const heapMiB = Math.min(8192, Math.floor(totalmem() / 2 ** 21));
    const started = fork(packageFile("dist/bench/subjects/worker.js"), [id], {
      execArgv: ["--expose-gc", `--max-old-space-size=${heapMiB}`],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    // A send to a worker that has gone fails; its exit is what gets reported.
    started.on("error", () => {});
    kill = onExit(() => started.kill("SIGKILL"));
    return started;
  }

  function ask(task: Order["task"], built: Case): Promise<Timing> {
    worker ??= start();
    const asked = worker;
    asked.send({ task, built } satisfies Order);
    return new Promise((resolve, reject) => {
      const exited = (code: number | null, signal: string | null): void =>
        reject(new Crash(`its process ended with ${signal ?? `code ${code}`}, perhaps out of memory`));
      asked.once("exit", exited).once("message", (reply: Reply) => {
        asked.off("exit", exited);
        if ("wrong" in reply) reject(new WrongAnswer(reply.wrong));
        else resolve(reply);
      });
    });
  }

  return {
    id,
    name,
    via: "process",
    supports: ({ profile, needs }) => profile === "tracker" && (!needs || capabilities.includes(needs)),
    warmUp: async (small) => void (await ask("warm up", small)),
    async trial(built) {
      const task = weighed.has(built) ? "trial" : "weigh";
      weighed.add(built);
      return { calls: await ask(task, built) };
    },
    async stop() {
      kill();
      worker = undefined;
    },
  };
}
