import { entries, idText, plainKey, quote, textsIn, type Value } from "../json/values.js";
import { edgeEnds, isInverseKey, mayHoldUsersData, suggestsDependencies } from "./dependency-keys.js";
import type { Warning } from "./format.js";

const MOST_LISTED = 5;
/** Keys that link tasks in a way that no reader follows. */
const FLOW_KEY = /^(next(task|step)?(id)?s?|(run)?before|connections|transitions|edges)$/;
const NAMING_KEY = /(id|name|key|ref|step|task|job|stage|phase|number|title|label)$/;

/**
 * Finds dependencies anywhere in a file that were not read: a key that suggests them, or a list of edges,
 * which names something in the file. A list of packages or of prose names nothing. `read` holds the tasks,
 * whose own keys are checked elsewhere, and the tables.
 */
export function findLeftUnread(root: Value, read: { tasks: Set<Value>; tables: Set<Value> }): Warning[] {
  const suspects: [path: string, value: Value][] = [];
  const holdsTasks = (value: Value): boolean =>
    read.tasks.has(value) || read.tables.has(value) || ("items" in value && value.items.some(holdsTasks));
  const visit = (owner: Value, path: string): void => {
    if (owner.kind === "list") for (const item of owner.items) if ("items" in item) visit(item, `${path}[]`);
    if (owner.kind !== "object") return;
    for (const [key, value] of entries(owner)) {
      if (mayHoldUsersData(key) || read.tables.has(value)) continue;
      const isEdges = value.kind === "list" && !!value.items[0] && !!edgeEnds(value.items[0]);
      const isFlow = FLOW_KEY.test(plainKey(key));
      const isSuspect = isEdges || isFlow || suggestsDependencies(key) || isInverseKey(key);
      if (isSuspect && !holdsTasks(value)) {
        if (isFlow || !read.tasks.has(owner)) suspects.push([`${path}.${key}`, value]);
      } else if ("items" in value) visit(value, `${path}.${key.slice(0, 80)}`);
    }
  };
  visit(root, "");
  if (suspects.length === 0) return [];

  const names = new Set<string | undefined>();
  const skipped = new Set(suspects.map(([, value]) => value));
  const collect = (owner: Value): void => {
    if ("text" in owner) return;
    if (owner.kind === "object") {
      for (const [key, value] of entries(owner)) {
        if ("items" in value) names.add(key);
        else if (NAMING_KEY.test(plainKey(key))) names.add(idText(value));
      }
    }
    for (const item of owner.items) if (!skipped.has(item) || item.kind === "object") collect(item);
  };
  collect(root);

  const found = new Map<string, Warning>();
  for (const [path, value] of suspects) {
    const listed = value.kind === "object" ? value.items.filter((item) => "items" in item) : [value];
    if (
      found.has(path) ||
      found.size >= MOST_LISTED ||
      !listed.flatMap(textsIn).some((text) => names.has(text))
    )
      continue;
    const message = `${quote(path.replace(/^\./, ""))} holds dependencies that are not read`;
    found.set(path, { at: value.at, message, unread: true });
  }
  return [...found.values()];
}
