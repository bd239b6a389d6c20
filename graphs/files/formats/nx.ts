import { Flaw } from "../json/source.js";
import {
  asId,
  asList,
  asObject,
  entries,
  field,
  has,
  idText,
  itemsOf,
  required,
  type Value,
} from "../json/values.js";
import { type Format, onlyDocument, type WrittenEdge, type WrittenGraph } from "./format.js";

/** `nx graph --file` wraps the project graph, and Nx's cache does not. */
const projectGraph = (root: Value): Value => field(root, "graph") ?? root;

const isTarget = (target: Value): boolean =>
  has(target, "executor") ||
  itemsOf(field(target, "dependson")).some((name) => idText(name)?.startsWith("^"));

/** `nx.json`, or a `project.json`. */
const isConfiguration = (root: Value): boolean =>
  has(root, "targetdefaults") || valuesOf(field(root, "targets")).some(isTarget);

const valuesOf = (value: Value | undefined): Value[] => (value?.kind === "object" ? value.items : []);

export const nx: Format = {
  recognises([root]) {
    const graph = projectGraph(root);
    const isProject = (node: Value): boolean => has(field(node, "data"), "root");
    const isRow = (row: Value): boolean => has(row, "source") && has(row, "target");
    const table = field(graph, "dependencies");
    const hasSign =
      valuesOf(field(graph, "nodes")).some(isProject) || valuesOf(table).flatMap(itemsOf).some(isRow);
    return (field(graph, "nodes")?.kind === "object" && !!table && hasSign) || isConfiguration(root);
  },

  read(documents) {
    const root = onlyDocument(documents);
    if (isConfiguration(root)) {
      throw new Flaw(
        root.at,
        "Nx's configuration holds only part of the graph; use what `nx graph --file=graph.json` writes",
      );
    }
    // `nx run-many --graph` adds the graph of tasks, which is what would be run.
    const tasks = field(root, "tasks");
    if (!tasks || !has(tasks, "dependencies")) return readGraph(projectGraph(root), "nodes");
    const message =
      "the graph of tasks is read, and not that of projects; `nx graph --file=graph.json` writes that alone";
    return {
      ...readGraph(tasks, "tasks"),
      found: { tasks_at: "tasks.tasks" },
      warnings: [{ at: root.at, message }],
    };
  },
};

function readGraph(graph: Value, key: string): WrittenGraph {
  const part = (name: string) => entries(asObject(required(graph, name, "graph"), `"${name}"`));
  const nodes = part(key).map(([id, { at }]) => ({ id, depends_on: [], at }));
  const tables = [
    "dependencies",
    ...(field(graph, "continuousdependencies") ? ["continuousDependencies"] : []),
  ];
  const edges = tables
    .flatMap(part)
    .flatMap(([id, rows]) =>
      asList(rows, "a list of dependencies").map(
        (row): WrittenEdge => ({ id, on: asId(field(row, "target") ?? row, "a dependency"), at: row.at }),
      ),
    );
  const known = new Set(nodes.map(({ id }) => id));
  const packages = field(graph, "externalnodes");
  const listed = new Set(packages?.kind === "object" ? packages.keys : []);
  const isPackage = (id: string): boolean => !known.has(id) && (id.startsWith("npm:") || listed.has(id));
  return {
    nodes,
    edges: edges.filter(({ id, on }) => !isPackage(id) && !isPackage(on)),
    external: edges.filter(({ id, on }) => !isPackage(id) && isPackage(on)),
  };
}
