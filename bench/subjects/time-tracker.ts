import { METHODS } from "../../conformance/profiles/tracker/protocol.js";
import { isRefusal, type Method } from "../../conformance/protocol/method.js";
import type { Session } from "../../conformance/protocol/session.js";
import { quote } from "../../text/excerpt.js";
import { type Case, DESCRIPTION, dependenciesOf, edgesOf, WrongAnswer } from "../workloads/case.js";
import { checkChanged, checkStatus, checkTable } from "../workloads/list-outcome.js";
import type { Stopwatch } from "./stopwatch.js";
import type { Trial } from "./subject.js";

/** Requests in flight at once. */
const BATCH = 1000;
/** A list with more tasks and edges than this may not fit in one message, so it is checked by sample. */
const MOST_LISTED = 600_000;
const SAMPLED = 10_000;

/** Runs a case on a tracker behind the protocol, and checks the list that results. */
export async function timeTracker(session: Session, built: Case, time: Stopwatch): Promise<Trial> {
  await session.request(METHODS["tracker.new"], {});
  const calls = await time(await prepare(session, built));
  await checkStatuses(session, built);
  return { calls };
}

/** Brings an empty list to the point where the case's action begins, and gives that action. */
async function prepare(session: Session, built: Case): Promise<() => Promise<void>> {
  const { action, size } = built;
  const add = (first: number, last: number): Promise<void> =>
    pipeline(
      session,
      METHODS["tracker.add"],
      last - first + 1,
      (index) => ({
        description: DESCRIPTION,
        depends_on: action.kind === "link" ? [] : dependenciesOf(built, first + index),
      }),
      (result, index) => {
        if (isRefusal(result) || result.task.id !== first + index)
          throw new WrongAnswer(`add: expected task ${first + index}, got ${quote(result)}`);
      },
    );
  const changing = <Params extends { id: number }>(
    method: Method<Params, { changed: boolean }>,
    requests: NoInfer<Params>[],
  ): (() => Promise<void>) => {
    const at = (index: number): Params => requests[index] as Params;
    const check = ({ changed }: { changed: boolean }, index: number): void =>
      checkChanged(built, at(index).id, changed);
    return () => pipeline(session, method, requests.length, at, check);
  };

  if (action.kind === "add") return () => add(1, size);
  await add(1, action.kind === "join" ? size - 1 : size);
  if (action.kind === "render")
    return async () => checkTable(built, (await session.request(METHODS["tracker.render"], {})).text);
  if (action.kind === "link") return changing(METHODS["tracker.link"], edgesOf(built));
  if (action.kind === "retry") {
    await changing(METHODS["tracker.change"], [{ id: 1, status: "FAILED" }])();
    const { task } = await session.request(METHODS["tracker.get"], { id: size });
    checkStatus(built, size, task?.status, "FAILED");
    return changing(METHODS["tracker.retry"], [{ id: 1 }]);
  }
  const change = changing(
    METHODS["tracker.change"],
    action.ids.map((id) => ({ id, status: action.status })),
  );
  return action.kind === "join" ? () => add(size, size).then(change) : change;
}

async function pipeline<Params, Result>(
  session: Session,
  method: Method<Params, Result>,
  count: number,
  params: (index: number) => NoInfer<Params>,
  check: (result: Result, index: number) => void,
): Promise<void> {
  for (let first = 0; first < count; first += BATCH) {
    const length = Math.min(BATCH, count - first);
    const batch = Array.from({ length }, (_, index) => session.ask(method, params(first + index)));
    for (const [index, pending] of batch.entries()) {
      check(pending.value ?? (await session.reply(pending)), first + index);
    }
  }
}

async function checkStatuses(session: Session, built: Case): Promise<void> {
  if (built.size + built.dependencies.length <= MOST_LISTED) {
    const { tasks } = await session.request(METHODS["tracker.list"], {});
    for (let id = 1; id <= built.size; id++) checkStatus(built, id, tasks[id - 1]?.status);
    return;
  }
  // Spread evenly, and then the last tasks, which a cascade that stops short leaves out.
  const idAt = (index: number): number =>
    index < SAMPLED
      ? 1 + Math.floor((index * built.size) / SAMPLED)
      : Math.max(1, built.size + SAMPLED - index);
  await pipeline(
    session,
    METHODS["tracker.get"],
    SAMPLED + BATCH,
    (index) => ({ id: idAt(index) }),
    ({ task }, index) => checkStatus(built, idAt(index), task?.status),
  );
}
