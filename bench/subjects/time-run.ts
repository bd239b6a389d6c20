import { type GraphRun, RUN, STEP_RUN } from "../../conformance/profiles/graph/protocol.js";
import type { Claims } from "../../conformance/protocol/claims.js";
import { PING } from "../../conformance/protocol/messages.js";
import type { Pending, Session } from "../../conformance/protocol/session.js";
import { graph } from "../../src/model/index.js";
import type { Case, RunAction } from "../workloads/case.js";
import { INDEPENDENT_STEPS } from "../workloads/graph-workloads.js";
import { checkRun, idOf, type RunResult, stepsOf } from "../workloads/run-outcome.js";
import type { Stopwatch } from "./stopwatch.js";
import type { Timing, Trial } from "./subject.js";
import { temporaryFolder } from "./temporary-folder.js";

const EAGER_START_MS = 500;

export interface Runner {
  session: Session;
  claims: Claims;
  time: Stopwatch;
  nextRun(): number;
}

/** Runs a case on a runner behind the protocol. The model judges what happened once the timing is over. */
export async function timeRun(runner: Runner, built: Case, { ids, reruns }: RunAction): Promise<Trial> {
  const { claims, time } = runner;
  // A durable runner may keep what it resumes from nowhere but in `path`.
  const folder = reruns && claims.has("durable") ? temporaryFolder() : undefined;
  const params = { steps: stepsOf(built), input: {}, path: folder?.path };
  const [failing] = ids.map(idOf);
  let run = new Run(runner, failing);
  const first = await time(() => run.send(params));
  const cascade = failing ? await time(() => run.fail()) : undefined;
  let state = await run.check(built, graph.begin(params, claims));
  if (!reruns) return cascade ? { build: first, cascade } : { control: first };

  async function rerun(step: number): Promise<Timing> {
    const again = { ...params, resumes: run.number, changed: [idOf(step)] };
    run = new Run(runner);
    const timing = await time(() => run.send(again));
    state = await run.check(built, graph.resume(state, again.changed));
    return timing;
  }
  const trial = { leaf: await rerun(built.size - INDEPENDENT_STEPS), root: await rerun(1) };
  folder?.remove();
  return trial;
}

/** One `graph.run`. Every step is answered at once, except the one that is to fail. */
class Run {
  readonly number: number;
  readonly #session: Session;
  readonly #awaitsOthers: boolean;
  readonly #events: graph.GraphEvent[] = [];
  #result: Pending<RunResult> = {};
  #hasResult = false;
  #sendError: (() => void) | undefined;

  constructor({ session, claims, nextRun }: Runner, failing?: string) {
    this.number = nextRun();
    this.#session = session;
    this.#awaitsOthers = failing !== undefined && claims.has("eager");
    session.listen(STEP_RUN, ({ run, id }, send) => {
      if (run !== this.number) return false;
      const answer = (reply: graph.Reply): void => {
        this.#note({ type: "reply", id, reply });
        send(reply);
      };
      this.#note({ type: "start", id });
      if (id === failing && !this.#sendError) this.#sendError = () => answer({ error: "this step fails" });
      else answer({ output: `${id}.${run}` });
      return true;
    });
  }

  /** Waits for the result, or for the start of the step that is to fail. */
  async send(params: GraphRun): Promise<void> {
    const result = this.#session.ask(RUN, { ...params, run: this.number });
    this.#result = result;
    await this.#session.until(() => result.value !== undefined || this.#sendError !== undefined);
    // An eager runner takes the independent steps meanwhile, so that they are no part of its cascade.
    const isAlone = (): boolean => result.value !== undefined || this.#events.length > 2 * INDEPENDENT_STEPS;
    if (this.#awaitsOthers) await this.#session.happensWithin(EAGER_START_MS, isAlone);
  }

  async fail(): Promise<void> {
    this.#sendError?.();
    await this.#session.reply(this.#result);
  }

  async check(built: Case, from: graph.GraphState): Promise<graph.GraphState> {
    this.#note();
    // A forbidden start may follow the result.
    await this.#session.request(PING, {});
    return checkRun(built, from, this.#events, this.#result.value as RunResult);
  }

  /** The session does not say when the result comes, so it is noted ahead of whatever follows it. */
  #note(...events: graph.GraphEvent[]): void {
    if (this.#result.value !== undefined && !this.#hasResult) {
      this.#hasResult = true;
      this.#events.push({ type: "result" });
    }
    this.#events.push(...events);
  }
}
