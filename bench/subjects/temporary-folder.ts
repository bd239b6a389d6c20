import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onExit } from "../../conformance/protocol/on-exit.js";

/** An empty folder, which lasts until `remove` is called or this process ends. */
export function temporaryFolder(): { path: string; remove(): void } {
  const path = mkdtempSync(join(tmpdir(), "dagcheck-bench-"));
  return { path, remove: onExit(() => rmSync(path, { recursive: true, force: true, maxRetries: 5 })) };
}
