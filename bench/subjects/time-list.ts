import type { List } from "../baselines/list.js";
import { type Case, DESCRIPTION, dependenciesOf, edgesOf } from "../workloads/case.js";
import { checkChanged, checkStatus, checkTable } from "../workloads/list-outcome.js";
import { now, ownProcessorTime, type Timing } from "./subject.js";

/** Windows counts processor time in ticks of this many nanoseconds. */
const TICK = process.platform === "win32" ? 16e6 : undefined;

function timed(action: () => void): Timing {
  const [start, used] = [now(), ownProcessorTime()];
  action();
  return { processor: ownProcessorTime() - used, elapsed: now() - start, tick: TICK };
}

/** Runs a case on an empty list and checks every task. Gives the time of its action. */
export function timeList(list: List, built: Case): Timing {
  const time = act(list, built);
  for (let id = 1; id <= built.size; id++) checkStatus(built, id, list.getTask(id)?.status);
  return time;
}

function add(list: List, built: Case, first: number, last: number): void {
  const hasEdges = built.action.kind !== "link";
  for (let id = first; id <= last; id++) list.addTask(DESCRIPTION, hasEdges ? dependenciesOf(built, id) : []);
}

function act(list: List, built: Case): Timing {
  const { action, size } = built;
  if (action.kind === "add") return timed(() => add(list, built, 1, size));
  add(list, built, 1, action.kind === "join" ? size - 1 : size);
  if (action.kind === "render") return timeRender(list, built);
  if (action.kind === "link") {
    const edges = edgesOf(built);
    return timed(() => {
      for (const { id, on } of edges) checkChanged(built, id, list.addDependency?.(id, on).changed === true);
    });
  }
  if (action.kind === "retry") {
    list.changeTaskStatus(1, "FAILED");
    checkStatus(built, size, list.getTask(size)?.status, "FAILED");
    return timed(() => checkChanged(built, 1, list.retryTask?.(1) === true));
  }
  return timed(() => {
    if (action.kind === "join") add(list, built, size, size);
    for (const id of action.ids) checkChanged(built, id, list.changeTaskStatus(id, action.status));
  });
}

function timeRender(list: List, built: Case): Timing {
  let table = "";
  const time = timed(() => {
    table = list.renderForLlm();
    // Reading a character makes V8 join a string that it had left in pieces.
    table.charCodeAt(0);
  });
  checkTable(built, table);
  return time;
}
