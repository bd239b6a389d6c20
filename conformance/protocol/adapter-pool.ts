import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Breakdown } from "./breakdown.js";
import { type Claims, MOST_PROCESSES } from "./claims.js";
import { greet, START_UP_MS } from "./hello.js";
import type { Limits } from "./limits.js";
import { onExit } from "./on-exit.js";
import type { Launch } from "./peer.js";
import { type Session, type SessionOptions, Traffic } from "./session.js";

/** Those that are left at the end were started for nothing, so there are few. */
const SPARES = 2;

export interface PoolOptions extends SessionOptions {
  limits: Limits;
  settle: number;
  /** How many pools are at work, this one included. */
  pools: number;
}

/** The processes and folders that cases run on. Processes last from case to case, until one breaks down. */
export class AdapterPool {
  /** The claims to hold the implementation to in the present case. */
  claims: Claims = new Set();
  readonly limits: Limits;
  /** How long a silence must last, in ms, before it shows that nothing more will start. */
  readonly settle: number;
  /** The wait for one message, in ms. */
  readonly timeout: number;
  /** A wait for when the verdict no longer hangs on it, as in winding up a failed case. */
  readonly briefTimeout: number;
  /** That of the present case. */
  traffic = new Traffic();

  readonly #sessions = new Map<number, Session>();
  readonly #spares: Promise<Session>[] = [];
  #caseTimeout: number;
  #root: { path: string; remove(): void } | undefined;

  constructor(
    private readonly launch: Launch,
    private readonly options: PoolOptions,
    first?: Session,
  ) {
    const { timeout } = options;
    this.timeout = timeout;
    this.limits = options.limits;
    this.settle = options.settle;
    if (first) this.#sessions.set(0, first);
    this.#caseTimeout = timeout;
    this.briefTimeout = Math.min(timeout, Math.max(200, Math.round(timeout / 10)));
  }

  /** How long all its processes have been silent, in ms. */
  get silence(): number {
    return this.#sessions.size > 0
      ? Math.min(...[...this.#sessions.values()].map(({ silence }) => silence))
      : 0;
  }

  begin(claims: Claims, timeout: number): void {
    this.options.signal?.throwIfAborted();
    this.claims = claims;
    this.traffic = new Traffic();
    this.#caseTimeout = timeout;
  }

  /** The adapter's process with this number, started if need be. Only `shared` needs more than the first. */
  async session(process = 0): Promise<Session> {
    const session = this.#sessions.get(process) ?? (await (this.#spares.shift() ?? this.#start()));
    this.#sessions.set(process, session);
    session.timeout = this.#caseTimeout;
    session.traffic = this.traffic;
    return session;
  }

  /**
   * Has processes starting in the background for the cases to come. Only for an adapter that claims `shared`:
   * any other may rely on being the only one.
   */
  keepSpares(): void {
    while (this.claims.has("shared") && this.#spares.length < SPARES) {
      const spare = this.#start();
      // A failure to start belongs to the case that takes this process.
      spare.catch(() => {});
      this.#spares.push(spare);
    }
  }

  async #start(): Promise<Session> {
    this.options.signal?.throwIfAborted();
    // Several may be starting at once, and each may have to wait for the others.
    const together = (this.claims.has("shared") ? MOST_PROCESSES : 1) + this.options.pools - 1;
    const timeout = together * Math.max(this.timeout, START_UP_MS);
    return (await greet(this.launch, { ...this.options, timeout })).session;
  }

  async kill(process = 0): Promise<void> {
    const session = this.#sessions.get(process);
    this.#sessions.delete(process);
    await session?.kill();
  }

  /** Lets a case that has already failed run to `done`, so that the process is fit for the next one. */
  async windUp(done: () => boolean, process = 0, timeout = this.briefTimeout): Promise<void> {
    const session = this.#sessions.get(process);
    if (!session) return;
    session.timeout = timeout;
    if (!(await session.happens(done).catch(() => false))) await this.kill(process);
  }

  /** Ends a case: drops the processes that broke down, and says how the first of them did. */
  async sweep(): Promise<Breakdown | undefined> {
    let first: Breakdown | undefined;
    for (const [process, session] of this.#sessions) {
      session.stopListening();
      if (!session.breakdown) continue;
      this.#sessions.delete(process);
      const breakdown = await session.breakdownWithStderr();
      first ??= breakdown;
    }
    return first;
  }

  /** A new empty folder. It stays until `close`, as an adapter may hold it open after its case. */
  folder(prefix = "list-"): string {
    if (!this.#root) {
      const path = mkdtempSync(join(tmpdir(), "dagcheck-"));
      this.#root = {
        path,
        remove: onExit(() => rmSync(path, { recursive: true, force: true, maxRetries: 5 })),
      };
    }
    return mkdtempSync(join(this.#root.path, prefix));
  }

  /** Ends every process, so that the next case meets fresh ones. See `Peer.end` for `graceMs`. */
  async restart(graceMs?: number): Promise<void> {
    const sessions = [...this.#sessions.values()];
    this.#sessions.clear();
    await Promise.all(sessions.map((session) => session.close(graceMs)));
  }

  async close(graceMs?: number): Promise<void> {
    const spares = this.#spares.splice(0).map(async (spare) => (await spare).close(graceMs));
    await Promise.allSettled([this.restart(graceMs), ...spares]);
    this.#root?.remove();
  }
}
