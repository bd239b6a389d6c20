import { Flaw } from "../json/source.js";
import {
  asId,
  asObject,
  entries,
  field,
  has,
  idText,
  keysOf,
  type ObjectValue,
  plainKey,
  quote,
  requiredId,
  textsIn,
  type Value,
} from "../json/values.js";
import { chooseList, isInUsualPlace, listAt } from "./choose-list.js";
import { dependencyIds, isDependencyKey, isInverseKey, isSynonym } from "./dependency-keys.js";
import { type Documents, onlyDocument, records, type WrittenGraph, type WrittenNode } from "./format.js";
import { readInverseLists } from "./inverse-lists.js";
import { findLeftUnread } from "./left-unread.js";
import { WHAT_IS_READ } from "./names.js";
import { warnOfReferences } from "./references.js";
import { idsInTables, readSideTables } from "./side-tables.js";
import { describe, findTaskLists, type Item, type TaskList } from "./task-lists.js";
import { refuseUnreadDependencies } from "./unread-dependencies.js";

interface Step extends WrittenNode {
  step: ObjectValue;
}

export interface WrittenPlan extends WrittenGraph {
  /** A planner's tasks differ from a plan's steps in that they name no tools. */
  format: "plan" | "planner";
  nodes: Step[];
}

/** Reads a plan or a planner's tasks, from the list at `path` or else from the file's one list of tasks. */
export function readPlan(documents: Documents, path?: string): WrittenPlan {
  const [first, second] = documents;
  const root: Value = second ? { kind: "list", at: first.at, items: records(documents) } : first;
  const lists = findTaskLists(root);
  const list =
    path === undefined
      ? (loneStep(root) ?? chooseList(lists, root) ?? listWithoutObjects(root))
      : listAt(lists, path);
  if (list.path !== ".") onlyDocument(documents);

  const nodes = readSteps(list);
  const steps = nodes.map(({ step }) => step);
  const holders = steps.map(list.holderOf);
  const read = new Set<Value | undefined>(steps);
  const others = lists.filter(({ linked, groups }) => linked && !read.has(groups[0]?.[0]?.value));
  refuseUnreadDependencies(steps, [...list.ids], {
    properKey: "depends_on",
    isRead: list.isRead,
    alsoRead: isInverseKey,
    nested: [...holders, ...others.flatMap(({ groups }) => groups.flat().map(({ value }) => value))],
  });

  const { tables, ...beside } = readSideTables(root, nodes, steps);
  const inverse = readInverseLists(nodes, holders);
  const edges = [...beside.edges, ...inverse.edges];
  const byId = new Map(edges.length > 0 ? nodes.map((node) => [node.id, node]) : []);
  for (const { id, on } of edges) byId.get(id)?.depends_on.push(on);

  const warnings = [
    ...(path === undefined ? findLeftUnread(root, { tasks: new Set([...steps, ...holders]), tables }) : []),
    ...beside.warnings,
    ...inverse.warnings,
    ...warnOfReferences(nodes),
  ];
  const unread = warnings.find(({ unread }) => unread);
  if (unread && path === undefined && !(isInUsualPlace(list) && list.hasDependencyKey)) {
    throw new Flaw(
      unread.at,
      `${unread.message}, so the tasks may not be those at ${quote(list.path)}; ` +
        'give each task its own "depends_on", or name the list with inspect --tasks',
    );
  }
  const keys = [...keysOf(holders)];
  const dependencyKeys = keys.filter(list.isRead);
  if (
    nodes.length > 1 &&
    dependencyKeys.length + edges.length + tables.size === 0 &&
    !hasEmptyLists(holders)
  ) {
    const shown = keys.slice(0, 8).map(quote).join(", ");
    const message = `no task has a dependency key that names a task, such as "depends_on"${shown && ` (their keys: ${shown})`}`;
    warnings.push({ at: list.at, message });
  }

  const isPlanner = list.idKey === "taskid" || plainKey(list.path).endsWith("tasks");
  return {
    format: isPlanner && !steps.some((step) => has(step, "tool")) ? "planner" : "plan",
    nodes,
    edges: edges.filter(({ id }) => !byId.has(id)),
    found: {
      tasks_at: isInUsualPlace(list) ? undefined : list.path,
      ids_under: /^(task)?id$/.test(list.idKey ?? "id")
        ? undefined
        : [...keysOf(steps)].find((key) => plainKey(key) === list.idKey),
      dependencies_under: dependencyKeys.every(isDependencyKey) ? undefined : dependencyKeys,
    },
    warnings,
  };
}

/** `"needs": []` says that a task has no dependencies, though the key names no task. */
const hasEmptyLists = (tasks: ObjectValue[]): boolean => {
  const lists = tasks.flatMap(entries).filter(([key]) => isSynonym(key));
  return lists.length > 0 && lists.every(([, value]) => textsIn(value).length === 0);
};

/** A file with one step a line may have only one line. */
function loneStep(root: Value): TaskList | undefined {
  if (root.kind !== "object" || !(has(root, "id") || has(root, "taskid"))) return undefined;
  const holdsMore = entries(root).some(
    ([key, value]) =>
      "items" in value &&
      plainKey(key) !== "arguments" &&
      !isDependencyKey(key) &&
      findTaskLists(value).length > 0,
  );
  return holdsMore && !has(root, "tool") ? undefined : describe(".", root.at, [[{ value: root }]]);
}

/** The list in the usual place of a file with no list of objects. It may be empty, or hold the ids of a table's tasks. */
function listWithoutObjects(root: Value): TaskList {
  const hasTable = idsInTables(root).size > 0;
  const toItem = (value: Value): Item => {
    const name = hasTable ? idText(value) : undefined;
    return name === undefined
      ? { value }
      : { name, value: { kind: "object", at: value.at, keys: [], items: [] } };
  };
  const listOf = (path: string, value: Value | undefined): TaskList | undefined => {
    if (value?.kind === "list") return describe(path, value.at, [value.items.map(toItem)]);
    if (value?.kind !== "object") return undefined;
    return ["tasks", "steps", "nodes", "plan"].map((key) => listOf(key, field(value, key))).find(Boolean);
  };
  const list = listOf(".", root);
  if (list) return list;
  const keys = root.kind === "object" ? root.keys.slice(0, 8).map(quote).join(", ") : "";
  throw new Flaw(
    root.at,
    `this ${root.kind}${keys && ` (with the keys ${keys})`} holds no list of tasks with ids. ${WHAT_IS_READ}`,
  );
}

function readSteps(list: TaskList): Step[] {
  const groups = list.groups.map((group) => group.map((item) => readStep(item, list)));
  const firstIds = new Set(groups.map(([first]) => first?.id));
  if (groups.length === 1 || firstIds.size > 1) return groups.flat();
  // Every group numbers its tasks afresh, so the group's position becomes part of the id.
  return groups.flatMap((steps, index) => {
    const own = new Set(steps.map(({ id }) => id));
    const inFull = (id: string): string => (own.has(id) ? `${index + 1}.${id}` : id);
    return steps.map((step) => ({ ...step, id: inFull(step.id), depends_on: step.depends_on.map(inFull) }));
  });
}

function readStep({ value, name }: Item, { idKey, ids, holderOf, isRead }: TaskList): Step {
  const step = asObject(value, "a task");
  const written = (plain: string | undefined) => step.keys.find((key) => plainKey(key) === plain);
  const id =
    idKey === undefined && name !== undefined
      ? asId({ kind: "string", at: step.at, text: name }, "an id")
      : requiredId(step, written(idKey) ?? written("id") ?? written("taskid") ?? "id", "task");
  const depends_on = dependencyIds(holderOf(step), isRead);
  // Models write "none" for no dependencies, and HuggingGPT's plans write `"dep": [-1]`.
  const [only = ""] = depends_on;
  const isNone = /^none$/i.test(only) || (only === "-1" && has(step, "dep"));
  return {
    id,
    depends_on: isNone && depends_on.length === 1 && !ids.has(only) ? [] : depends_on,
    at: step.at,
    step,
  };
}
