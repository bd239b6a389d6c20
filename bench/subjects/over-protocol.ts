import { z } from "zod";
import { amended } from "../../conformance/amend-hello.js";
import { STEP_RUN } from "../../conformance/profiles/graph/protocol.js";
import { PROTOCOLS } from "../../conformance/profiles/registry.js";
import { Breakdown } from "../../conformance/protocol/breakdown.js";
import { child } from "../../conformance/protocol/child.js";
import type { Claims } from "../../conformance/protocol/claims.js";
import { greet, meet, START_UP_MS } from "../../conformance/protocol/hello.js";
import { PING } from "../../conformance/protocol/messages.js";
import type { Launch } from "../../conformance/protocol/peer.js";
import type { Session } from "../../conformance/protocol/session.js";
import { quote } from "../../text/excerpt.js";
import type { Case } from "../workloads/case.js";
import { stopwatchOn } from "./stopwatch.js";
import { Crash, type Subject, type Trial } from "./subject.js";
import { timeRun } from "./time-run.js";
import { timeTracker } from "./time-tracker.js";

/** An adapter that has started once is given longer to start again, since a failure now counts as a crash. */
const RESTART_MS = 60_000;
/** The time budget ends a slow trial, so the session's own time-out never should. */
const NO_TIMEOUT = 2 ** 29;

/** `ping`, as an adapter that times its own system answers it. */
const READ_CLOCK = { ...PING, result: z.object({ processor_ns: z.number().nullish() }) };

export interface AdapterOptions {
  startUpMs?: number;
  /** As for `--claim`. */
  claim?: readonly string[];
  /** Time the whole process, even if the adapter has a clock of its own. */
  fromOutside?: boolean;
}

/** An adapter, with whichever profiles it claims. Throws a `UsageError` if it does not start. */
export async function overProtocol(
  id: string,
  command: string[],
  { startUpMs = START_UP_MS, claim, fromOutside }: AdapterOptions = {},
): Promise<Subject> {
  let pid: number | undefined;
  const launch: Launch = (events) => {
    const peer = child(command)(events);
    pid = peer.pid;
    return peer;
  };
  const met = await meet(amended(launch, { claim }), PROTOCOLS, {
    timeout: startUpMs,
    callbacks: [STEP_RUN],
  });
  const { hello, claims, limits } = met;
  let session: Session | undefined = met.session;
  let runs = 0;

  const readClock = async (open: Session): Promise<number> =>
    (await open.request(READ_CLOCK, {})).processor_ns ?? Number.NaN;
  // An adapter that breaks down at a ping will do so again in its first trial, where that is reported.
  const hasClock = !fromOutside && (await readClock(session).catch(() => Number.NaN)) >= 0;

  async function trial(built: Case): Promise<Trial> {
    try {
      session ??= (await greet(launch, { timeout: RESTART_MS, callbacks: [STEP_RUN] })).session;
      const open = session;
      open.timeout = NO_TIMEOUT;
      const time = stopwatchOn(pid, hasClock ? () => readClock(open) : undefined);
      if (built.action.kind !== "run") return await timeTracker(open, built, time);
      const runner = { session: open, claims: claims.get("graph") as Claims, time, nextRun: () => ++runs };
      return await timeRun(runner, built, built.action);
    } catch (error) {
      throw error instanceof Breakdown ? asCrash(error) : error;
    }
  }

  return {
    id,
    name: hello.name,
    via: hasClock ? "inside" : "protocol",
    limits,
    supports: ({ profile, needs }) =>
      needs ? claims.get(profile)?.has(needs) === true : claims.has(profile),
    warmUp: async (small) => void (await trial(small)),
    trial,
    async stop() {
      const stopped = session;
      session = undefined;
      await stopped?.close();
    },
  };
}

function asCrash({ message, stderr }: Breakdown): Crash {
  const lines = stderr.trim().split("\n");
  // Node and Java end with a stack trace, so the last line that names an error says more than the very last.
  const telling = lines.findLast((line) => /^\S.*(Error|Exception)\b/.test(line)) ?? lines.at(-1);
  return new Crash(`expected an answer, got ${message}${telling ? `; stderr has ${quote(telling)}` : ""}`);
}
