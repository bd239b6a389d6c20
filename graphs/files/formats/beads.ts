import { MAX_VALUES, TOO_MANY_DEPENDENCIES } from "../json/limits.js";
import { Flaw } from "../json/source.js";
import {
  asId,
  asObject,
  field,
  has,
  idText,
  itemsOf,
  plainKey,
  quote,
  requiredId,
  textsIn,
  type Value,
} from "../json/values.js";
import { dependencyList } from "./dependency-keys.js";
import {
  type Documents,
  type Format,
  records,
  type Warning,
  type WrittenEdge,
  type WrittenGraph,
} from "./format.js";
import type { Node } from "./node.js";
import { refuseUnreadDependencies } from "./unread-dependencies.js";

/** The types that can hold an issue back. The rest, such as `related`, are only notes. */
const TYPES = ["blocks", "conditionalblocks", "waitsfor", "parentchild"] as const;

interface Link extends WrittenEdge {
  type: (typeof TYPES)[number];
  /** A `waits-for` link may wait for any one child, in place of all. */
  anyChild?: boolean;
}

export const beads: Format = {
  recognises: (documents) => issuesIn(documents).some(looksLikeIssue),

  read(documents) {
    const all = issuesIn(documents).map((record) => asObject(record, "an issue"));
    const isDeleted = (issue: Value): boolean => idText(field(issue, "status")) === "tombstone";
    const issues = all.filter((issue) => !isDeleted(issue));
    const nodes = issues.map((issue) => ({
      id: requiredId(issue, "id", "issue"),
      depends_on: [],
      at: issue.at,
    }));
    const ids = nodes.map(({ id }) => id);
    refuseUnreadDependencies(issues, ids, { properKey: "dependencies" });
    const links = issues.flatMap((issue, index) =>
      dependencyList(issue).flatMap((entry) => readLink(entry, ids[index] as string)),
    );
    // A deleted issue blocks nothing.
    const known = new Set(ids);
    const deleted = new Set(all.filter(isDeleted).map((issue) => idText(field(issue, "id"))));
    return {
      nodes,
      ...interpret(
        links.filter(({ on }) => known.has(on) || !deleted.has(on)),
        known,
      ),
    };
  },
};

/** The file's records, or those in an envelope such as `{"schema_version": 1, "data": […]}`. */
function issuesIn(documents: Documents): Value[] {
  const [root, second] = documents;
  if (second || root.kind !== "object" || has(root, "id")) return records(documents).filter(isIssue);
  const data = has(root, "schemaversion") ? field(root, "data") : undefined;
  const lists = root.items.map(itemsOf).filter((items) => items.some(hasLinks));
  return (data ? itemsOf(data) : lists.length > 0 ? lists.flat() : [root]).filter(isIssue);
}

/** An export may begin with a `_schema` line, and hold records of other kinds, which say so under `_type`. */
function isIssue(record: Value): boolean {
  if (record.kind === "object" && record.keys.includes("_schema") && !has(record, "id")) return false;
  if (record.kind !== "object" || !record.keys.includes("_type") || has(record, "issuetype")) return true;
  const type = record.items[record.keys.indexOf("_type")];
  return type?.kind === "string" && type.text === "issue";
}

function looksLikeIssue(record: Value): boolean {
  if (record.kind !== "object" || has(record, "tool")) return false;
  return has(record, "issuetype") || dependencyList(record).some((entry) => has(entry, "dependsonid"));
}

const hasLinks = (record: Value): boolean =>
  itemsOf(field(record, "dependencies")).some((entry) => has(entry, "dependsonid") && has(entry, "type"));

function readLink(entry: Value, owner: string): Link[] {
  const { at } = entry;
  if (entry.kind !== "object") return [{ id: owner, on: asId(entry, "a dependency"), at, type: "blocks" }];
  const written = field(entry, "dependencytype") ?? field(entry, "type");
  const type = written ? TYPES.find((type) => type === plainKey(asId(written, '"type"'))) : "blocks";
  if (!type) return [];
  // `bd show --json` gives each dependency as a whole issue.
  const on = requiredId(entry, has(entry, "dependencytype") ? "id" : "depends_on_id", "dependency");
  const issue = field(entry, "issueid");
  // The metadata is an object, or JSON inside a string.
  const metadata = field(entry, "metadata");
  const anyChild = metadata && textsIn(metadata).some((text) => text.includes("any-children"));
  return [{ id: issue ? asId(issue, '"issue_id"') : owner, on, at, type, anyChild }];
}

function interpret(links: Link[], ids: Set<string>): Omit<WrittenGraph, "nodes"> {
  const children = new Map<string, Set<string>>();
  for (const { id, on, type } of links) {
    if (type === "parentchild" && ids.has(id)) children.set(on, (children.get(on) ?? new Set()).add(id));
  }
  const edges: Link[] = [];
  const external: WrittenEdge[] = [];
  const warnings: Warning[] = [];
  const failsWith = new Map([...ids].map((id): [string, Node] => [id, { id, depends_on: [] }]));
  let count = 0;

  const addEdge = (edge: Link): void => {
    edges.push(edge);
    // The issue runs only if its target fails, so that failure does not take it down.
    const blocked = new Set(edge.type === "conditionalblocks" ? [] : [edge.id]);
    for (const id of blocked) for (const child of children.get(id) ?? []) blocked.add(child);
    count += blocked.size;
    if (count > MAX_VALUES) throw new Flaw(edge.at, TOO_MANY_DEPENDENCIES);
    // An epic that waits for its own child does not hold its children back.
    for (const id of blocked.has(edge.on) ? [edge.id] : blocked) failsWith.get(id)?.depends_on.push(edge.on);
  };

  for (const link of links) {
    if (link.type === "parentchild") continue;
    const awaited = children.get(link.on) ?? new Set();
    if (link.on.startsWith("external:") && !ids.has(link.on)) external.push(link);
    else if (link.type !== "waitsfor" || !ids.has(link.on)) addEdge(link);
    else if (link.anyChild && awaited.size > 1) {
      const message = `${quote(link.id)} waits for any one child of ${quote(link.on)}, so it counts as depending on none`;
      warnings.push({ at: link.at, message });
    } else for (const on of awaited) addEdge({ ...link, on });
  }
  return { edges, external, warnings, failsWith: [...failsWith.values()] };
}
