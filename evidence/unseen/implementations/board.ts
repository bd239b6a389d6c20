import type { BOARD } from "../faults/board.js";
import { reached } from "./nodes.js";
import { type Context, load, type Service, store } from "./service.js";

interface Task {
  id: number;
  title: string;
  state: string;
  depends_on: number[];
  /** The dependencies that were done when the task was added. */
  doneAtAdd: number[];
}

interface Edge {
  id: number;
  on: number;
}

export function board({ has, claims }: Context<typeof BOARD>): Service {
  let tasks: Task[] = [];
  let folder: string | undefined;
  let cachedReady: number[] | undefined;

  const all = (ids: number[]): Task[] => ids.flatMap((id) => tasks.find((task) => task.id === id) ?? []);
  const above = (task: Task): Task[] => all(task.depends_on);

  function satisfied({ state }: Task): boolean {
    if (state === "held") return has("only-open-and-active-dependencies-block");
    if (state === "cancelled") return claims("cancel-frees") || has("cancelled-dependency-frees");
    return state === "done";
  }

  function ready(task: Task): boolean {
    if (task.state !== "open") return false;
    if (has("dependency-that-was-done-before-the-add-blocks") && task.doneAtAdd.length) return false;
    if (has("one-done-dependency-frees-the-task") && above(task).some(satisfied)) return true;
    return (has("indirect-dependencies-block") ? [...reached(above(task), above)] : above(task)).every(
      satisfied,
    );
  }

  function saved(result: object = {}): object {
    const asOpen = (task: Task): Task => (task.state === "held" ? { ...task, state: "open" } : task);
    store(folder, has("held-is-stored-as-open") ? tasks.map(asOpen) : tasks);
    cachedReady = undefined;
    return result;
  }

  function detach(id: number, from: Task[]): void {
    for (const task of from) task.depends_on = task.depends_on.filter((on) => on !== id);
  }

  function add({ title, depends_on }: Task): object {
    const id = has("id-is-the-number-of-tasks")
      ? tasks.length
      : Math.max(-1, ...tasks.map(({ id }) => id)) + 1;
    const kept = has("dependency-on-id-zero-is-dropped") ? depends_on.filter(Boolean) : depends_on;
    const doneAtAdd = all(kept).flatMap((task) => (task.state === "done" ? task.id : []));
    tasks.push({ id, title, state: "open", depends_on: kept, doneAtAdd });
    return saved({ id });
  }

  function set({ id, state }: Task): object {
    for (const task of all([id])) task.state = state;
    if (state === "done" && has("done-task-is-taken-out-of-its-dependents")) detach(id, tasks);
    return saved();
  }

  function link({ id, on }: Edge): object {
    const onlyFirst = has("cycle-search-follows-only-first-dependencies");
    const reachable = reached(all([on]), (task) => (onlyFirst ? above(task).slice(0, 1) : above(task)));
    const refused = all([id]).some((task) => reachable.has(task));
    if (!refused || has("refused-link-stays")) for (const task of all([id])) task.depends_on.push(on);
    return saved(refused ? { refused } : {});
  }

  function unlink({ id, on }: Edge): object {
    if (has("unlink-takes-one-copy-of-a-repeat")) {
      for (const { depends_on } of all([id])) depends_on.splice(depends_on.indexOf(on), 1);
    } else detach(on, all([id]));
    return has("unlink-is-stored-only-with-the-next-write") ? {} : saved();
  }

  function remove({ id }: Task): object {
    const before = cachedReady;
    tasks = tasks.filter((task) => task.id !== id);
    if (!has("reused-id-inherits-dependents")) detach(id, tasks);
    saved();
    cachedReady = before?.filter((other) => other !== id);
    return {};
  }

  function hold(path?: string): object {
    folder = path;
    tasks = (path && load<Task[]>(path)) || [];
    cachedReady = undefined;
    return {};
  }

  return {
    "board.new": () => hold(),
    "board.open": ({ path }: { path: string }) => hold(path),
    "board.add": add,
    "board.set": set,
    "board.link": link,
    "board.unlink": unlink,
    "board.remove": remove,
    "board.ready": () => {
      if (!cachedReady || !has("ready-is-cached-across-a-remove")) {
        cachedReady = tasks.filter(ready).map(({ id }) => id);
      }
      return { ids: cachedReady };
    },
    "board.next": () => {
      const open = tasks.filter(({ state }) => state === "open");
      const looked = has("next-looks-only-at-the-oldest-open-task") ? open.slice(0, 1) : open;
      return { id: looked.find(ready)?.id ?? null };
    },
    "board.list": () => ({
      tasks: tasks.map(({ id, title, state, depends_on }) => ({
        id,
        title,
        state,
        depends_on: [...depends_on],
      })),
    }),
  };
}
