import type { Breakdown } from "./breakdown.js";

/** A running adapter: a child process, or an implementation in this process. */
export interface Peer {
  /** The id of its process, if it has one of its own. */
  pid?: number;
  write(lines: string): void;
  /** Ends its input, and gives it a second to leave before it is killed, or `graceMs` if that is less. */
  end(graceMs?: number): Promise<void>;
  /** Ends it at once. Resolves when all that it had written has been delivered. */
  kill(): Promise<void>;
  /** The start of a line that it has begun and not ended. */
  unfinished(): string;
}

export interface PeerEvents {
  line(text: string): void;
  /** Text that it wrote to stderr. */
  log(text: string): void;
  broke(breakdown: Breakdown): void;
}

/** Starts one more process of an adapter. */
export type Launch = (events: PeerEvents) => Peer;

/** Waits for `promise`, but no longer than `ms`. */
export async function atMost(ms: number, promise: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  await Promise.race([promise, new Promise((resolve) => (timer = setTimeout(resolve, ms)))]);
  clearTimeout(timer);
}
