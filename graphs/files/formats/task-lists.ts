import {
  entries,
  keysOf,
  type ObjectValue,
  plainKey,
  textsIn,
  textsUnder,
  type Value,
} from "../json/values.js";
import { isDependencyKey, isSynonym, type KeyTest, splitIds } from "./dependency-keys.js";
import { findIdKey } from "./id-key.js";

/** An item of a list, or a value in an object of tasks by id, which then has its key as `name`. */
export interface Item {
  value: Value;
  name?: string;
}

/** Objects at one path of a file that may be its tasks, and the evidence that they are. */
export interface TaskList {
  /** As in `plan.waves[].tasks`. It is `.` for the file's own items. */
  path: string;
  at: number;
  /** A path through a list, such as that one, has a group of tasks in each item of that list. */
  groups: Item[][];
  /** The plain key of the ids. Absent if the tasks have none, or are named by their keys. */
  idKey?: string;
  ids: Set<string>;
  /** The object that holds a task's dependencies: nearly always the task itself. */
  holderOf(task: ObjectValue): ObjectValue;
  /** Which of its keys hold dependencies. */
  isRead: KeyTest;
  hasDependencyKey: boolean;
  /** The ids that the dependencies name. */
  named: Set<string>;
  /** Whether some task depends on a task of this list. */
  linked: boolean;
}

const isObject = (value: Value): value is ObjectValue => value.kind === "object";
const holdsObjects = (value: Value): boolean =>
  isObject(value) || (value.kind === "list" && value.items.some((item) => "items" in item));

/** Whether a key has a name that is usual for a list of tasks. */
export const isTasksKey: KeyTest = (key) => /(tasks|steps|nodes)$/.test(plainKey(key));

/** Every list of objects in a file, at any depth, in file order. */
export function findTaskLists(root: Value): TaskList[] {
  const found = new Map<string, { at: number; groups: Item[][] }>();
  const add = (path: string, at: number, group: Item[]): void => {
    if (!found.get(path)?.groups.push(group)) found.set(path, { at, groups: [group] });
  };
  const visit = (value: Value, path: string): void => {
    if (value.kind === "list") {
      if (value.items.some(isObject))
        add(
          path,
          value.at,
          value.items.map((value) => ({ value })),
        );
      for (const item of value.items) visit(item, `${path}[]`);
    } else if (isObject(value)) {
      const byId = holdsTasksById(value, path);
      if (byId)
        add(
          path,
          value.at,
          entries(value).map(([name, value]) => ({ name, value })),
        );
      for (const [index, key] of value.keys.entries()) {
        const item = value.items[index] as Value;
        if (holdsObjects(item) && plainKey(key) !== "arguments")
          visit(item, byId ? `${path}[]` : `${path}.${key.slice(0, 80)}`);
      }
    }
  };
  visit(root, "");
  return [...found].map(([path, { at, groups }]) => describe(path.replace(/^\./, "") || ".", at, groups));
}

function holdsTasksById(object: ObjectValue, path: string): boolean {
  const { keys, items } = object;
  if (items.length === 0 || !items.every(isObject)) return false;
  if (isTasksKey(path.slice(-6)) && !path.includes("[]")) return true;
  const names = new Set(keys);
  const lists = items.flatMap(entries).filter(([key]) => isDependencyKey(key) || isSynonym(key));
  return lists.some(([, list]) => !isObject(list) && textsIn(list).some((id) => names.has(id)));
}

/** With `mayUseNames`, a name or a number serves as the id even where no task has a dependency key. */
export function describe(path: string, at: number, groups: Item[][], mayUseNames = false): TaskList {
  const items = groups.flat();
  const tasks = items.map(({ value }) => value).filter(isObject);
  const names = items.flatMap(({ name }) => name ?? []);

  const withHolder = (holderOf: TaskList["holderOf"]): TaskList => {
    const holders = tasks.map(holderOf);
    const keys = [...keysOf(holders)];
    const hasUsualKey = keys.some(isDependencyKey);
    const offered = new Set(textsUnder(holders, hasUsualKey ? isDependencyKey : isSynonym));
    const byName = names.length > 0 && (offered.size === 0 || names.some((name) => offered.has(name)));
    const canName = names.length === 0 && (mayUseNames || hasUsualKey || offered.size > 0);
    const idKey = byName ? undefined : findIdKey(tasks, offered, canName);
    const ids = new Set(idKey === undefined ? names : textsUnder(tasks, (key) => plainKey(key) === idKey));
    const isRead = hasUsualKey ? isDependencyKey : synonymsInUse(holders, ids);
    const named = hasUsualKey ? offered : new Set(textsUnder(holders, isRead));
    const linked = [...named].some((id) => ids.has(id));
    return {
      path,
      at,
      groups,
      idKey,
      ids,
      holderOf,
      isRead,
      hasDependencyKey: keys.some(isRead),
      named,
      linked,
    };
  };

  const direct = withHolder((task) => task);
  if (direct.hasDependencyKey) return direct;
  const nested = withHolder(nestedHolder);
  return nested.linked ? nested : direct;
}

/** The object inside a task that holds its dependencies, as `metadata` may. */
function nestedHolder(task: ObjectValue): ObjectValue {
  const inside = task.items.filter((_, index) => !/^(arg|param)/i.test(task.keys[index] as string));
  return inside.filter(isObject).find(({ keys }) => keys.some(isDependencyKey)) ?? task;
}

/** `prerequisites` may list tools or prose, so such a key holds dependencies only if it names a task. */
function synonymsInUse(holders: ObjectValue[], ids: Set<string>): KeyTest {
  const namesTask = (value: Value): boolean =>
    textsIn(value).some(
      (id) => ids.has(id) || (/[,;&|]/.test(id) && splitIds(id).every((part) => ids.has(part))),
    );
  const inUse = new Set<string>();
  for (const [key, value] of holders.flatMap(entries)) {
    if (!inUse.has(key) && isSynonym(key) && (/^dep/i.test(key) || namesTask(value))) inUse.add(key);
  }
  return (key) => inUse.has(key);
}
