import { type ChildProcess, fork } from "node:child_process";
import { totalmem } from "node:os";
import { onExit } from "../../conformance/protocol/on-exit.js";
import { packageFile } from "../package-file.js";
import type { Case } from "../workloads/case.js";
import { WrongAnswer } from "../workloads/outcome.js";
import { Crash, type Subject, type Trial } from "./subject.js";
import type { ListName, Order, Reply } from "./worker.js";

/** A list written in JavaScript, called directly. Each has its own process, so none shares a heap or a JIT. */
export function inProcess(id: ListName, name: string): Subject {
  let worker: ChildProcess | undefined;
  let kill = (): void => {};
  let loaded: Case | undefined;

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

  function ask(task: Order["task"], built: Case): Promise<Trial> {
    worker ??= start();
    const asked = worker;
    asked.send({ task, built: built === loaded ? undefined : built } satisfies Order);
    loaded = built;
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
    supports: () => true,
    warmUp: async (small) => void (await ask("warm up", small)),
    trial: (built) => ask("trial", built),
    async stop() {
      kill();
      worker = loaded = undefined;
    },
  };
}
