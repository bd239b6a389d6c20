import { Flaw } from "../json/source.js";
import {
  asId,
  asList,
  asObject,
  entries,
  field,
  has,
  idText,
  type ObjectValue,
  plainKey,
  quote,
  required,
  type Value,
} from "../json/values.js";
import { isNumberedGroup } from "./choose-list.js";
import { dependencyList, isInverseKey } from "./dependency-keys.js";
import { type Format, onlyDocument, type Warning, type WrittenEdge, type WrittenNode } from "./format.js";
import { readInverseLists } from "./inverse-lists.js";
import { readSideTables } from "./side-tables.js";
import { refuseUnreadDependencies } from "./unread-dependencies.js";

interface Task {
  id: string;
  /** The id as the file has it: `3` for subtask `24.3`. */
  written: string;
  parent?: string;
  object: ObjectValue;
}

interface Tag {
  nodes: WrittenNode[];
  edges: WrittenEdge[];
  suggestions: [string, string][];
  warnings: Warning[];
}

export const taskmaster: Format = {
  recognises([root]) {
    const tasks = tasksOf(root);
    if (field(root, "tasks")?.kind === "list") {
      // Without tags, the file has a planner's outline and differs only in its tasks' keys.
      const titled = anyHas(tasks, "title") && anyHas(tasks, "dependencies");
      return hasTaskMasterKeys(tasks) && (hasSubtasks(tasks) || (titled && areNumbered(tasks)));
    }
    const all = tags(root).filter(
      ([name, tag]) => plainKey(name) !== "plan" && (!isNumberedGroup(name) || has(tag, "metadata")),
    );
    const tagged = all.flatMap(([, tag]) => tasksOf(tag));
    if (all.length === 0 || !hasTaskMasterKeys(tagged)) return false;
    const hasMaster = all.some(([name]) => name === "master");
    return hasMaster || hasSubtasks(tagged) || (areNumbered(tagged) && !anyHas(tagged, "dependson"));
  },

  read(documents) {
    const root = onlyDocument(documents);
    const untagged = field(root, "tasks")?.kind === "list";
    if (!untagged && tags(root).length === 0)
      throw new Flaw(root.at, 'found no "tasks", here or under a tag');
    const used = [...(untagged ? [["master", root] as const] : []), ...tags(root)].filter(
      ([, tag]) => asList(field(tag, "tasks"), '"tasks"').length > 0,
    );
    // Each tag numbers its tasks from 1, so among several the tag becomes part of the id.
    const read = used.map(([name, tag]) =>
      used.length > 1 ? withPrefix(`${name}:`, readTag(tag)) : readTag(tag),
    );
    return {
      nodes: read.flatMap(({ nodes }) => nodes),
      edges: read.flatMap(({ edges }) => edges),
      suggestions: new Map(read.flatMap(({ suggestions }) => suggestions)),
      warnings: read.flatMap(({ warnings }) => warnings),
    };
  },
};

function tasksOf(owner: Value, key = "tasks"): Value[] {
  const tasks = field(owner, key);
  return tasks?.kind === "list" ? tasks.items : [];
}

const tags = (root: Value): [string, Value][] =>
  root.kind === "object" ? entries(root).filter(([, value]) => isTag(value)) : [];
const isTag = (value: Value): boolean =>
  has(value, "tasks") && (field(value, "tasks")?.kind ?? "list") === "list";
const anyHas = (tasks: Value[], key: string): boolean => tasks.some((task) => has(task, key));
const areNumbered = (tasks: Value[]): boolean =>
  tasks.every((task) => /^[\d.]+$/.test(idText(field(task, "id")) ?? ""));
const hasTaskMasterKeys = (tasks: Value[]): boolean =>
  !anyHas(tasks, "taskid") && !anyHas(tasks, "tool") && (tasks.length === 0 || anyHas(tasks, "id"));

function hasSubtasks(tasks: Value[]): boolean {
  const subtasks = tasks.flatMap((task) => tasksOf(task, "subtasks"));
  return subtasks.length > 0 ? anyHas(subtasks, "id") : anyHas(tasks, "subtasks");
}

/** Subtasks count from 1, so the number `3.0` is task 3, written by a program that has only floats. */
function taskId(value: Value, what: string): string {
  return value.kind === "number" ? value.text.replace(/\.0$/, "") : asId(value, what);
}

function readTasks(items: Value[], parent?: string): Task[] {
  return items.flatMap((item) => {
    const object = asObject(item, "a task");
    const written = taskId(required(object, "id", parent ? "subtask" : "task"), '"id"');
    const id = parent && !written.startsWith(`${parent}.`) ? `${parent}.${written}` : written;
    const subtasks = asList(field(object, "subtasks"), '"subtasks"').filter(({ kind }) => kind !== "string");
    return [{ id, written, parent, object }, ...readTasks(subtasks, id)];
  });
}

function readTag(tag: Value): Tag {
  const tasks = readTasks(tasksOf(tag));
  const known = new Set(tasks.map(({ id }) => id));
  const byOwnName = new Map(
    tasks.filter(({ written }) => /\D/.test(written)).map(({ written, id }) => [written, id]),
  );
  const suggestions: Tag["suggestions"] = [];
  const warnings: Warning[] = [];

  /** In a subtask, a number names a sibling, a string without a dot a main task, and one with a dot any subtask. */
  const resolve = ({ id, parent, object }: Task, entry: Value): string => {
    const name = taskId(entry, "a dependency");
    const sibling = parent && !name.includes(".") ? `${parent}.${name}` : name;
    if (!known.has(name)) return known.has(sibling) ? sibling : (byOwnName.get(name) ?? sibling);
    if (sibling === name) return name;
    const hasSibling = known.has(sibling) && sibling !== id;
    const warn = (message: string) =>
      warnings.push({ at: entry.at, message: `in subtask ${quote(id)}, ${message}` });
    if (entry.kind === "number") {
      if (!known.has(sibling)) suggestions.push([sibling, name]);
      if (!hasSibling)
        warn(`the number ${name} names ${quote(sibling)}; for task ${name}, write ${quote(name)}`);
      return sibling;
    }
    if (!hasSibling) return name;
    // Where the subtasks' own ids are strings too, the quotes tell nothing.
    if (field(object, "id")?.kind === "string") return sibling;
    warn(`${quote(name)} is read as task ${name}; for the sibling, write ${quote(sibling)}`);
    return name;
  };

  const nodes = tasks.map((task) => ({
    id: task.id,
    depends_on: dependencyList(task.object).map((entry) => resolve(task, entry)),
    at: task.object.at,
  }));
  const objects = tasks.map(({ object }) => object);
  refuseUnreadDependencies(
    objects,
    tasks.flatMap(({ id, written }) => [id, written]),
    { properKey: "dependencies", alsoRead: isInverseKey },
  );
  const tables = readSideTables(tag, nodes, objects);
  const inverse = readInverseLists(nodes, objects);
  return {
    nodes,
    edges: [...tables.edges, ...inverse.edges],
    suggestions,
    warnings: [...warnings, ...tables.warnings, ...inverse.warnings],
  };
}

function withPrefix(prefix: string, { nodes, edges, suggestions, warnings }: Tag): Tag {
  return {
    nodes: nodes.map(({ id, depends_on, at }) => ({
      id: prefix + id,
      depends_on: depends_on.map((on) => prefix + on),
      at,
    })),
    edges: edges.map(({ id, on, at }) => ({ id: prefix + id, on: prefix + on, at })),
    suggestions: suggestions.map(([missing, meant]) => [prefix + missing, prefix + meant]),
    warnings,
  };
}
