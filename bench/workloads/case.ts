import { STATUSES, type Status } from "../../conformance/profiles/tracker/protocol.js";
import type { Shape } from "./shapes.js";

export const DESCRIPTION = "task";

/** What is timed on a tracker. Every other call only builds the list or checks it. */
export type ListAction =
  | { kind: "change"; status: "FAILED" | "SUCCEEDED"; ids: number[] }
  /** Adding the last task, and then the successes of `ids`, which it waits for. */
  | { kind: "join"; status: "SUCCEEDED"; ids: number[] }
  /** Retrying task 1, after it has failed. */
  | { kind: "retry" }
  /** Linking each task to its dependencies, in a list that was built without any. */
  | { kind: "link" }
  | { kind: "add" }
  | { kind: "render" };

/** One `graph.run`, in which the steps `ids` fail. With `reruns`, it is run again after a leaf changes, and the root. */
export type RunAction = { kind: "run"; status: "FAILED"; ids: number[]; reruns?: boolean };

export type Action = ListAction | RunAction;

/** One workload at one size, as plain data that can be sent to another process. */
export interface Case {
  size: number;
  /** Task `id` depends on `dependencies[starts[id]]` up to `starts[id + 1]`, all of them earlier tasks. */
  starts: Int32Array;
  dependencies: Int32Array;
  action: Action;
  /** Each task's status after the action, as an index into `STATUSES`. */
  expected: Uint8Array;
  /** The edges that the action reaches, or the tasks that it adds, renders or runs. */
  units: number;
  /** The user's own names for the tasks of one copy of a graph. */
  names?: string[];
}

const [BLOCKED, READY, SUCCEEDED, FAILED] = [0, 1, 3, 4];

/** `dependsOn` is asked once for each id, in order. */
export function makeCase(size: number, dependsOn: Shape, action: Action): Case {
  const starts = new Int32Array(size + 2);
  const dependencies: number[] = [];
  const expected = new Uint8Array(size + 1);
  if ("ids" in action) for (const id of action.ids) expected[id] = STATUSES.indexOf(action.status);

  // Dependencies come first, so one pass in order of id settles the list.
  let reached = 0;
  for (let id = 1; id <= size; id++) {
    let status = READY;
    for (const on of dependsOn(id)) {
      dependencies.push(on);
      if (expected[on] === FAILED) status = FAILED;
      else if (expected[on] !== SUCCEEDED && status === READY) status = BLOCKED;
      if (expected[on] === FAILED || expected[on] === SUCCEEDED) reached++;
    }
    starts[id + 1] = dependencies.length;
    expected[id] ||= status;
  }
  const edges = dependencies.length;
  const units = {
    change: reached,
    join: reached,
    retry: edges,
    link: edges,
    add: size,
    render: size,
    run: size,
  };
  return {
    size,
    starts,
    dependencies: Int32Array.from(dependencies),
    action,
    expected,
    units: units[action.kind],
  };
}

export function dependenciesOf({ starts, dependencies }: Case, id: number): number[] {
  const start = starts[id] as number;
  const ids = new Array<number>((starts[id + 1] as number) - start);
  for (let index = 0; index < ids.length; index++) ids[index] = dependencies[start + index] as number;
  return ids;
}

export function edgesOf(built: Case): { id: number; on: number }[] {
  const ids = Array.from({ length: built.size }, (_, index) => index + 1);
  return ids.flatMap((id) => dependenciesOf(built, id).map((on) => ({ id, on })));
}

export function expectedStatus({ expected }: Case, id: number): Status {
  return STATUSES[expected[id] as number] as Status;
}

/** The implementation was not right, so its time does not count. */
export class WrongAnswer extends Error {
  override readonly name = "WrongAnswer";
}
