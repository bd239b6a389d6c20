import { Flaw } from "../json/source.js";
import { asId, entries, idText, plainKey, quote, textsIn, type Value } from "../json/values.js";
import {
  dependencyIds,
  edgeEnds,
  isDependencyKey,
  isSynonym,
  type KeyTest,
  suggestsDependencies,
} from "./dependency-keys.js";
import type { Warning, WrittenEdge, WrittenNode } from "./format.js";

interface Table {
  edges: WrittenEdge[];
  /** How it was read, if the table does not say which end depends on the other. */
  assumption?: string;
}

const holdsDependencies: KeyTest = (key) => isDependencyKey(key) || isSynonym(key);
const namesDependencies: KeyTest = (key) => suggestsDependencies(key) || /dependenc/i.test(key);
const mayBeTable: KeyTest = (key) =>
  namesDependencies(key) || /^(edges|links|dag|graph)$/.test(plainKey(key));

/**
 * Reads dependencies that stand in tables outside the tasks. A value that names no task, such as a list of
 * packages under `dependencies`, is no table. `tasks` holds the objects that were read as `nodes`.
 */
export function readSideTables(
  root: Value,
  nodes: WrittenNode[],
  tasks: Value[],
): { edges: WrittenEdge[]; warnings: Warning[]; tables: Set<Value> } {
  if (root.kind !== "object") return { edges: [], warnings: [], tables: new Set() };
  const known = new Set(nodes.map(({ id }) => id));
  const read = new Set(tasks);
  const tables: (Table & { key: string; value: Value })[] = [];
  let unread: Flaw | undefined;

  const visit = (owner: Value): void => {
    if (owner.kind !== "object" || read.has(owner)) return;
    for (const [key, value] of entries(owner)) {
      if (!("items" in value) || value.items.some((item) => read.has(item))) continue;
      const table = readTable(key, value, known);
      if (table?.edges.some(({ id, on }) => known.has(id) || known.has(on))) {
        tables.push({ ...table, key, value });
      } else if (!table) {
        const holdsTasks = value.items.some(
          (item) => "items" in item && item.items.some((one) => read.has(one)),
        );
        const isTable = mayBeTable(key) || value.items.some(edgeEnds);
        if (isTable && !holdsTasks && textsIn(value).some((id) => known.has(id))) {
          unread ??= new Flaw(
            value.at,
            `${quote(key)} looks like a table of dependencies but is not read; give each task its own "depends_on"`,
          );
        }
        visit(value);
      }
    }
  };
  visit(root);

  const pair = (id: string, on: string): string => JSON.stringify([id, on]);
  const hasOwn = nodes.some(({ depends_on }) => depends_on.length > 0);
  if (unread && !hasOwn && tables.length === 0) throw unread;
  const written = new Set(
    tables.length > 0 ? nodes.flatMap(({ id, depends_on }) => depends_on.map((on) => pair(id, on))) : [],
  );
  const edges: WrittenEdge[] = [];
  const warnings: Warning[] = [];
  for (const { key, value, assumption, edges: rows } of tables.sort(
    (a, b) => +!!a.assumption - +!!b.assumption,
  )) {
    // A table often repeats the tasks' own dependencies, in either direction.
    const forward = rows.filter(({ id, on }) => !written.has(pair(id, on)));
    const backward = rows.filter(({ id, on }) => !written.has(pair(on, id)));
    const reversed = backward.length < forward.length;
    const added = reversed ? backward : forward;
    const [example] = added;
    if (!example) continue;
    if (reversed || (assumption && written.size > 0)) {
      const link = `${quote(example.on)} and ${quote(example.id)}`;
      warnings.push({
        at: example.at,
        message: `${quote(key)} links ${link}, but is not read as a dependency`,
        unread: true,
      });
      continue;
    }
    if (assumption) {
      warnings.push({
        at: value.at,
        message: `${quote(key)} is read as dependencies, assuming that ${assumption}`,
        assumed: true,
      });
    }
    for (const edge of added) {
      edges.push(edge);
      written.add(pair(edge.id, edge.on));
    }
  }
  return { edges, warnings, tables: new Set(tables.map(({ value }) => value)) };
}

/** The texts in whatever may be a table of dependencies, outside any list. */
export function idsInTables(root: Value): Set<string> {
  const texts = (owner: Value): string[] =>
    (owner.kind === "object" ? entries(owner) : []).flatMap(([key, value]) =>
      mayBeTable(key) ? textsIn(value) : texts(value),
    );
  return new Set(texts(root));
}

function readTable(key: string, table: Value & { items: Value[] }, known: Set<string>): Table | undefined {
  const rows = table.items;
  const ends = rows[0] && edgeEnds(rows[0]);
  if (table.kind === "list" && ends) {
    const edges: WrittenEdge[] = [];
    for (const row of rows) {
      const [on, id] = (edgeEnds(row) ?? []).map(([, end]) => idText(end));
      if (on === undefined || id === undefined) return undefined;
      edges.push({ id, on, at: row.at });
    }
    return { edges, assumption: `${quote(ends[1][0])} depends on ${quote(ends[0][0])}` };
  }
  if (!namesDependencies(key)) return undefined;
  const owners = table.kind === "object" ? table.keys : rows.map((row) => ownerOfRow(row, known));
  if (!owners.some((id) => known.has(id ?? ""))) return undefined;
  const edges: WrittenEdge[] = [];
  for (const [index, row] of rows.entries()) {
    const [id, dependencies] = [owners[index], dependenciesOfRow(row, known)];
    if (id === undefined || !dependencies) return undefined;
    for (const on of dependencies) edges.push({ id, on, at: row.at });
  }
  return { edges };
}

/** The task that a row such as `{"task": "b", "depends_on": ["a"]}` is about. */
function ownerOfRow(row: Value, known: Set<string>): string | undefined {
  if (row.kind !== "object") return undefined;
  const texts = entries(row).flatMap(([key, value]) => (holdsDependencies(key) ? [] : (idText(value) ?? [])));
  return texts.find((id) => known.has(id)) ?? texts[0];
}

/** Nothing if the row is prose or has another shape. */
function dependenciesOfRow(row: Value, known: Set<string>): string[] | undefined {
  if (row.kind === "list") return row.items.map((item) => asId(item, "a dependency"));
  if (row.kind === "object")
    return row.keys.some(holdsDependencies) ? dependencyIds(row, holdsDependencies) : undefined;
  if (row.kind === "null" || row.text === "") return [];
  return known.has(row.text) || !/\s/.test(row.text) ? [row.text] : undefined;
}
