import type { TRACKER } from "../faults/tracker.js";
import { reached } from "./nodes.js";
import { type Context, load, type Service, store } from "./service.js";

const STATUSES = ["BLOCKED", "READY_TO_EXECUTE", "IN_PROGRESS", "SUCCEEDED", "FAILED"] as const;
type Status = (typeof STATUSES)[number];

interface Addition {
  description: string;
  depends_on: number[];
  priority?: number;
  parent?: number;
}

interface Task extends Addition {
  id: number;
  status: Status;
  subtasks: number[];
  byCascade?: boolean;
}

const rank = (status: Status): number => STATUSES.indexOf(status);
const failed = ({ status }: Task): boolean => status === "FAILED";
const succeeded = ({ status }: Task): boolean => status === "SUCCEEDED";
const shown = ({ id, description, status, depends_on }: Task): object => ({
  id,
  description,
  status,
  depends_on,
});

export function tracker({ has, claims }: Context<typeof TRACKER>): Service {
  let tasks: Task[] = [];
  let firstId = 1;
  let folder: string | undefined;

  const find = (id: number): Task | undefined => tasks[id - firstId];
  const named = (id: number): Task | undefined =>
    id < 0 && has("negative-id-counts-from-the-end") ? tasks.at(id) : find(id);
  const all = (ids: number[]): Task[] => ids.flatMap((id) => find(id) ?? []);
  const prerequisites = (task: Task): Task[] => all([...task.depends_on, ...task.subtasks]);
  const dependents = ({ id }: Task): Task[] =>
    tasks.filter((task) => task.depends_on.includes(id) || task.subtasks.includes(id));

  function saved(result: object): object {
    const forgets = has("store-forgets-which-failures-cascaded");
    store(folder, forgets ? tasks.map((task) => ({ ...task, byCascade: false })) : tasks);
    return result;
  }

  function settledStatus(task: Task): Status {
    const { status } = task;
    const above = prerequisites(task);
    const subtasks = all(task.subtasks);
    if (status === "FAILED") return task.byCascade && !above.some(failed) ? "BLOCKED" : status;
    if (status !== "SUCCEEDED" && has("cascade-fails-forced-tasks") && above.some(failed)) return "FAILED";
    if (status === "BLOCKED") {
      if (above.some(failed)) return "FAILED";
      const lenient = has("started-dependency-counts-as-done-for-a-join") && above.some(succeeded);
      if (above.every((other) => succeeded(other) || (lenient && other.status === "IN_PROGRESS"))) {
        return subtasks.length ? "SUCCEEDED" : "READY_TO_EXECUTE";
      }
    }
    if (status === "IN_PROGRESS" && subtasks.length) {
      if (subtasks.some(failed)) return "FAILED";
      if (subtasks.every(succeeded)) return "SUCCEEDED";
    }
    return status;
  }

  function settle(queue: Task[]): void {
    for (const task of queue) {
      const status = settledStatus(task);
      if (status === task.status) continue;
      task.status = status;
      task.byCascade = status === "FAILED";
      if (status === "FAILED" && has("cascade-stops-after-one-level")) continue;
      if (status === "SUCCEEDED" && has("parent-that-succeeds-wakes-nobody")) continue;
      queue.push(task, ...dependents(task));
    }
  }

  function add(addition: Addition): object {
    const depends_on = [...new Set(addition.depends_on)];
    if (has("dependencies-are-sorted")) depends_on.sort((a, b) => a - b);
    const parent = addition.parent === undefined ? undefined : find(addition.parent);
    if (!depends_on.every(find) || (addition.parent !== undefined && !parent)) {
      return { refused: true, reason: "unknown" };
    }
    if (parent && (failed(parent) || succeeded(parent))) return { refused: true };
    if (parent && reached(all(depends_on), prerequisites).has(parent))
      return { refused: true, reason: "cycle" };
    const task: Task = {
      ...addition,
      depends_on,
      id: firstId + tasks.length,
      status: "BLOCKED",
      subtasks: [],
    };
    tasks.push(task);
    parent?.subtasks.push(task.id);
    if (parent?.status === "READY_TO_EXECUTE") parent.status = "BLOCKED";
    if (!(has("new-task-overlooks-a-failed-dependency") && all(depends_on).some(failed))) {
      settle(parent ? [task, parent] : [task]);
    }
    return saved({ task: shown(task) });
  }

  function change({ id, status }: { id: number; status: Status }): object {
    const task = named(id);
    if (!task || rank(status) <= rank(task.status)) return { changed: false };
    if (succeeded(task) && !has("succeeded-task-can-still-fail")) return { changed: false };
    const onlyFails = task.subtasks.length > 0 || (task.status === "BLOCKED" && !claims("forced"));
    if (onlyFails && status !== "FAILED") return { changed: false };
    task.status = status;
    settle(dependents(task));
    return saved({ changed: true });
  }

  function retry({ id }: { id: number }): object {
    const task = find(id);
    if (!task || !failed(task) || prerequisites(task).some(failed)) return { changed: false };
    task.status = "BLOCKED";
    if (has("retry-revives-dependents-that-failed-by-hand")) {
      for (const other of reached(dependents(task), dependents)) other.byCascade = failed(other);
    }
    settle([task, ...dependents(task)]);
    return saved({ changed: true });
  }

  function causes({ id }: { id: number }): object {
    const stems = (task: Task): Task[] => (task.byCascade ? prerequisites(task).filter(failed) : []);
    const failures = [...reached(all([id]).filter(failed), stems)];
    const found = has("causes-repeat-across-a-diamond")
      ? [...failures.slice(0, 1), ...failures.flatMap(stems)]
      : failures;
    return { causes: found.flatMap((task) => (task.byCascade ? [] : task.id)).sort((a, b) => a - b) };
  }

  function link({ id, on }: { id: number; on: number }): object {
    const [task, other] = [find(id), find(on)];
    if (!task || !other || task.depends_on.includes(on) || rank(task.status) > 1) return { changed: false };
    const paths = new Map([[other, [id]]]);
    for (const [from, path] of paths) {
      if (from === task) return { changed: false, cycle: path };
      const above = has("link-overlooks-cycles-through-subtasks")
        ? all(from.depends_on)
        : prerequisites(from);
      for (const to of above) if (!paths.has(to)) paths.set(to, [...path, from.id]);
    }
    task.depends_on = [...task.depends_on, on];
    if (!succeeded(other)) task.status = "BLOCKED";
    if (failed(other) && has("link-to-a-failed-task-does-not-cascade")) task.status = "FAILED";
    settle([task]);
    return saved({ changed: true });
  }

  function next(): Task | undefined {
    const key = ({ priority = 0 }: Task): number =>
      has("priorities-are-cut-to-32-bits") ? priority | 0 : priority;
    return tasks.filter(({ status }) => status === "READY_TO_EXECUTE").sort((a, b) => key(a) - key(b))[0];
  }

  function render(): object {
    const counts = STATUSES.flatMap((status) => {
      const count = tasks.filter((task) => task.status === status).length;
      return count ? ` ${status}=${count}` : [];
    });
    const rows = tasks.map(({ id, status, depends_on, description }) => {
      const quoted = JSON.stringify(description);
      const text = has("render-leaves-backslashes-unescaped") ? quoted.replaceAll("\\\\", "\\") : quoted;
      return [id, status, depends_on.join(",") || "-", text].join("\t");
    });
    const head = [`# tasks=${tasks.length}${counts.join("")}`, "id\tstatus\tdepends_on\tdescription"];
    return { text: [...head, ...rows].join("\n") };
  }

  function hold(path?: string): object {
    firstId = has("new-list-keeps-counting-ids") ? firstId + tasks.length : 1;
    folder = path;
    tasks = (path && load<Task[]>(path)) || [];
    return {};
  }

  return {
    "tracker.new": () => hold(),
    "tracker.open": ({ path }: { path: string }) => hold(path),
    "tracker.add": add,
    "tracker.change": change,
    "tracker.retry": retry,
    "tracker.causes": causes,
    "tracker.link": link,
    "tracker.render": render,
    "tracker.get": ({ id }: { id: number }) => {
      const task = named(id);
      return { task: task ? shown(task) : null };
    },
    "tracker.list": () => {
      const asText = (a: Task, b: Task): number => (`${a.id}` < `${b.id}` ? -1 : 1);
      return { tasks: (has("list-sorts-ids-as-text") ? tasks.toSorted(asText) : tasks).map(shown) };
    },
    "tracker.next": () => ({ id: next()?.id ?? null }),
    "tracker.claim": () => {
      const task = next();
      if (!task) return { id: null };
      task.status = "IN_PROGRESS";
      return has("claim-is-stored-only-with-the-next-write") ? { id: task.id } : saved({ id: task.id });
    },
  };
}
