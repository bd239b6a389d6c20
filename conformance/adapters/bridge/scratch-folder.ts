import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import type { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** It tries again because a command that outlives the bridge may still be writing there. */
const REMOVE_AT_END_OF_INPUT = 'read -r; for _ in 1 2 3 4 5; do rm -rf -- "$1" && break; sleep 0.1; done';

/**
 * A new folder that is removed when this process ends, even by a SIGKILL to its group. A process outside the group
 * does that. It shares our stderr, so that whoever waits for the end of our output also waits for the removal.
 */
export function scratchFolder(): string {
  const path = join(tmpdir(), `dagcheck-bridge-${randomUUID()}`);
  const remover = spawn("bash", ["-c", REMOVE_AT_END_OF_INPUT, "dagcheck-remover", path], {
    detached: true,
    stdio: ["pipe", "ignore", "inherit"],
  });
  remover.unref();
  (remover.stdin as Socket).unref();
  mkdirSync(path, { mode: 0o700 });
  return path;
}
