import {
  STATUSES,
  type Status,
  type Task,
  type Tracker,
} from "../../conformance/profiles/tracker/protocol.js";

export interface PlainTask {
  id: number;
  description: string;
  status: Status;
  dependsOn: number[];
}

/** The part of `TodoList` that the workloads use. A list without an optional method is spared its workload. */
export interface List {
  addTask(description: string, dependsOn: number[]): PlainTask;
  getTask(id: number): PlainTask | undefined;
  changeTaskStatus(id: number, status: Status): boolean;
  renderForLlm(): string;
  retryTask?(id: number): boolean;
  addDependency?(id: number, on: number): { changed: boolean };
}

export function mayMove(task: PlainTask, to: Status): boolean {
  return task.status !== "SUCCEEDED" && STATUSES.indexOf(to) > STATUSES.indexOf(task.status);
}

/** The status of a task that has not started, from those of its dependencies. */
export function waitingStatus(dependencies: Status[]): Status {
  if (dependencies.includes("FAILED")) return "FAILED";
  return dependencies.every((status) => status === "SUCCEEDED") ? "READY_TO_EXECUTE" : "BLOCKED";
}

export function plainTable(tasks: Iterable<PlainTask>): string {
  const counts = new Map(STATUSES.map((status) => [status, 0]));
  const rows: string[] = [];
  for (const { id, description, status, dependsOn } of tasks) {
    counts.set(status, (counts.get(status) as number) + 1);
    rows.push(`\n${id}\t${status}\t${dependsOn.join(",") || "-"}\t${JSON.stringify(description)}`);
  }
  const summary = [...counts].map(([status, count]) => (count > 0 ? ` ${status}=${count}` : "")).join("");
  return `# tasks=${rows.length}${summary}\nid\tstatus\tdepends_on\tdescription${rows.join("")}`;
}

/** A list behind the protocol. */
export function asTracker(list: List): Tracker {
  const shown = ({ dependsOn, ...task }: PlainTask): Task => ({ ...task, depends_on: dependsOn });
  const get = (id: number): Task => shown(list.getTask(id) as PlainTask);
  let size = 0;
  return {
    add({ description, depends_on }) {
      size = list.addTask(description, [...depends_on]).id;
      return get(size);
    },
    get,
    list: () => Array.from({ length: size }, (_, index) => get(index + 1)),
    change: (id, status) => list.changeTaskStatus(id, status),
    render: () => list.renderForLlm(),
    retry: list.retryTask?.bind(list),
    link: list.addDependency?.bind(list),
  };
}
