import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { STATUSES } from "../../conformance/profiles/tracker/protocol.js";
import { onExit } from "../../conformance/protocol/on-exit.js";
import type { Case } from "../workloads/case.js";
import { checkStatus } from "../workloads/list-outcome.js";
import { actionOf } from "../workloads/workload.js";
import { packageFile } from "./package-file.js";
import { Crash, type Subject, type Trial } from "./subject.js";
import { temporaryFolder } from "./temporary-folder.js";

const run = promisify(execFile);

/** The C++ baseline, built with `$CXX` or the first compiler found. Throws a `Crash` if none can build it. */
export async function compiled(): Promise<Subject> {
  const program = join(temporaryFolder().path, "cascade.exe");
  await compile(program);
  let kill = (): void => {};

  async function trial(built: Case): Promise<Trial> {
    const { size, starts, dependencies, action } = built;
    if (action.kind !== "change") throw new Crash(`it cannot ${action.kind}`);
    const running = run(program, { encoding: "buffer", maxBuffer: size + 64 });
    kill = onExit(() => running.child.kill("SIGKILL"));
    const head = Int32Array.of(size, dependencies.length, action.ids.length, STATUSES.indexOf(action.status));
    const parts = [head, starts, dependencies, Int32Array.from(action.ids)];
    running.child.stdin
      ?.on("error", () => {})
      .end(Buffer.concat(parts.map((part) => new Uint8Array(part.buffer))));
    const { stdout } = await running
      .catch((error: Error) => Promise.reject(new Crash(error.message)))
      .finally(kill);

    const statuses = stdout.subarray(stdout.indexOf("\n") + 1);
    for (let id = 1; id <= size; id++) checkStatus(built, id, STATUSES[statuses[id - 1] as number]);
    const [time = 0, bytes] = stdout.toString("ascii", 0, stdout.indexOf("\n")).split(" ").map(Number);
    return { calls: { processor: time, elapsed: time, bytes } };
  }

  return {
    id: "cpp",
    name: "C++ -O2",
    via: "process",
    supports: (workload) => actionOf(workload) === "change",
    // Each run of the program warms itself up.
    warmUp: async () => {},
    trial,
    stop: async () => kill(),
  };
}

async function compile(program: string): Promise<void> {
  const compilers = process.env.CXX ? [process.env.CXX] : ["c++", "g++", "clang++"];
  for (const compiler of compilers) {
    try {
      await run(compiler, ["-O2", "-std=c++17", "-o", program, packageFile("bench/baselines/cascade.cpp")]);
      return;
    } catch {
      // The next compiler may work.
    }
  }
  throw new Crash(`no working C++ compiler (tried ${compilers.join(", ")})`);
}
