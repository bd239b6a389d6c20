import type { List } from "../baselines/list.js";
import { type Case, DESCRIPTION, dependenciesOf } from "../workloads/case.js";
import { checkChanged, checkStatus, checkTable } from "../workloads/outcome.js";

function timed(action: () => void): number {
  const start = process.hrtime.bigint();
  action();
  return Number(process.hrtime.bigint() - start);
}

/** Runs a case on an empty list and checks every task. Returns the nanoseconds that its action took. */
export function timeList(list: List, built: Case): number {
  const time = act(list, built);
  for (let id = 1; id <= built.size; id++) checkStatus(built, id, list.getTask(id)?.status);
  return time;
}

function build(list: List, built: Case): void {
  for (let id = 1; id <= built.size; id++) list.addTask(DESCRIPTION, dependenciesOf(built, id));
}

function act(list: List, built: Case): number {
  const { action } = built;
  const building = timed(() => build(list, built));
  if (action.kind === "add") return building;
  if (action.kind === "change") {
    return timed(() => {
      for (const id of action.ids) checkChanged(built, id, list.changeTaskStatus(id, action.status));
    });
  }
  let table = "";
  const time = timed(() => {
    table = list.renderForLlm();
    // Reading a character makes V8 join a string that it had left in pieces.
    table.charCodeAt(0);
  });
  checkTable(built, table);
  return time;
}
