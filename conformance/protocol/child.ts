import type { ChildProcessWithoutNullStreams } from "node:child_process";
import spawn from "cross-spawn";
import { quote } from "../../text/excerpt.js";
import { Breakdown } from "./breakdown.js";
import { LineReader } from "./line-reader.js";
import { onExit } from "./on-exit.js";
import { atMost, type Launch } from "./peer.js";

const GRACE_MS = 1000;
const HAS_GROUPS = process.platform !== "win32";

const START_FAILURES: Record<string, string> = {
  ENOENT: "there is no such program",
  ENOTDIR: "there is no such program",
  EACCES: "it is not executable",
};

function cannotStart(program: string, { code = "", message }: NodeJS.ErrnoException): Breakdown {
  return new Breakdown("start", `a failure to start ${quote(program)}: ${START_FAILURES[code] ?? message}`);
}

/** Node reports some failures to start as an event, and throws the others. */
function start(program: string, args: string[]): ChildProcessWithoutNullStreams {
  try {
    return spawn(program, args, { detached: HAS_GROUPS }) as ChildProcessWithoutNullStreams;
  } catch (error) {
    throw cannotStart(program, error as Error);
  }
}

/** An adapter as a child process, which leads a process group of its own. */
export function child([program = "", ...args]: readonly string[]): Launch {
  return (events) => {
    const adapter = start(program, args);
    const closed = new Promise((resolve) => adapter.on("close", resolve));
    const reader = new LineReader(events.line);
    let readable = true;

    const killGroup = onExit(() => {
      try {
        if (adapter.pid !== undefined) process.kill(HAS_GROUPS ? -adapter.pid : adapter.pid, "SIGKILL");
      } catch {
        // The whole group has gone already.
      }
    });
    const kill = async (): Promise<void> => {
      killGroup();
      // A descendant that left the group can hold the pipes open for ever.
      await atMost(GRACE_MS, closed);
      for (const pipe of adapter.stdio) pipe?.destroy();
    };

    adapter.stdout.on("data", (chunk: Buffer) => {
      try {
        if (readable) reader.push(chunk);
      } catch (error) {
        if (!(error instanceof Breakdown)) throw error;
        readable = false;
        events.broke(error);
      }
    });
    adapter.stderr.setEncoding("utf8").on("data", events.log);
    // Writing to an adapter that has gone fails; its exit is what gets reported.
    adapter.stdin.on("error", () => {});
    adapter.on("error", (error) => events.broke(cannotStart(program, error)));
    adapter.on("exit", async (code, signal) => {
      await kill();
      events.broke(new Breakdown("exit", signal ? `an exit by ${signal}` : `an exit with code ${code}`));
    });

    return {
      pid: adapter.pid,
      write: (lines) => void adapter.stdin.write(lines),
      kill,
      async end(graceMs = GRACE_MS) {
        adapter.stdin.end();
        await atMost(Math.max(0, Math.min(graceMs, GRACE_MS)), closed);
        await kill();
      },
      unfinished: () => reader.unfinished,
    };
  };
}
