import { UsageError } from "../../text/usage-error.js";
import type { FormatName } from "../files/format-names.js";
import { splitIds } from "../files/formats/dependency-keys.js";
import type { Found } from "../files/formats/format.js";
import type { Place } from "../files/input.js";
import { quote } from "../files/json/values.js";
import type { GraphFile } from "../files/read-graph.js";
import { cascade } from "./cascade.js";
import { findCycles } from "./cycles.js";
import { IndexedGraph } from "./indexed-graph.js";
import { findLevels } from "./levels.js";
import { typoFinder } from "./typos.js";
import { widestFailures } from "./widest-failures.js";

const WIDEST_LISTED = 5;

/** What `dagcheck inspect --json` writes. docs/graph-files.md defines each field. */
export interface Inspection extends Found {
  inspect: 1;
  file: string;
  format: FormatName;
  valid: boolean;
  summary: {
    tasks: number;
    edges: number;
    dangling: number;
    duplicate_ids: number;
    cycles: number;
    longest_chain: number | null;
    widest_failure: number | null;
  };
  duplicate_ids: { id: string; lines: number[]; files?: string[] }[];
  dangling: (Place & {
    task: string;
    depends_on: string;
    missing: string;
    suggestion?: string;
    looks_like?: string[];
  })[];
  cycles: (Place & { path: string[]; members: string[] })[];
  longest_chain: string[] | null;
  widest_level: { level: number; tasks: string[] } | null;
  widest_failures: { id: string; takes_down: number }[] | null;
  failure?: { failed: string[]; takes_down: { id: string; distance: number }[] };
  external: (Place & { task: string; depends_on: string })[];
  warnings: (Place & { message: string })[];
}

/** In `failureGraph`, an edge leads to a task that a failure takes down. Only for beads does it differ from `graph`. */
export function inspect(
  file: GraphFile,
  fail: string[] = [],
): { inspection: Inspection; graph: IndexedGraph; failureGraph: IndexedGraph } {
  const graph = new IndexedGraph(file.nodes);
  // Both graphs number the tasks alike.
  const failureGraph = file.failsWith ? new IndexedGraph(file.failsWith) : graph;
  const names = (tasks: number[]): string[] => tasks.map((task) => graph.id(task));
  const places = graph.ids.map((): Place[] => []);
  for (const [index, { id }] of file.nodes.entries()) {
    places[graph.indexOf.get(id) as number]?.push(file.places[index] as Place);
  }

  const failure = fail.length > 0 ? findFailure(file, failureGraph, [...new Set(fail)]) : undefined;
  const duplicates = places.flatMap((at, task) => {
    if (at.length === 1) return [];
    const files = at.flatMap(({ file }) => file ?? []);
    return { id: graph.id(task), lines: at.map(({ line }) => line), ...(files.length > 0 && { files }) };
  });
  const dangling = findDangling(file, graph);
  const written = findCycles(graph);
  const cyclic = written.length > 0 || failureGraph === graph ? written : findCycles(failureGraph);
  const cycles = cyclic.map(({ path, members }) => ({
    path: names(path),
    members: names(members),
    ...(places[path[0] as number]?.[0] as Place),
  }));
  const shape = cycles.length === 0 ? measure(graph, failureGraph) : undefined;

  const inspection: Inspection = {
    inspect: 1,
    file: file.name,
    format: file.format,
    valid: duplicates.length + dangling.length + cycles.length === 0,
    summary: {
      tasks: graph.size,
      edges: graph.targets.length,
      dangling: dangling.length,
      duplicate_ids: duplicates.length,
      cycles: cycles.length,
      longest_chain: shape ? shape.chain.length : null,
      widest_failure: shape ? (shape.failures[0]?.takes_down ?? 0) : null,
    },
    duplicate_ids: duplicates,
    dangling,
    cycles,
    longest_chain: shape ? names(shape.chain) : null,
    widest_level: shape ? { level: shape.level, tasks: names(shape.widest) } : null,
    widest_failures: shape?.failures ?? null,
    failure,
    ...file.found,
    external: file.external.map(({ id, on, ...place }) => ({ task: id, depends_on: on, ...place })),
    warnings: file.warnings,
  };
  return { inspection, graph, failureGraph };
}

function findDangling(file: GraphFile, graph: IndexedGraph): Inspection["dangling"] {
  const suggest = typoFinder(graph.ids);
  const found = new Map<string, Inspection["dangling"][number]>();
  const add = (task: string, on: string, missing: string, place: Place): void => {
    const pair = JSON.stringify([task, on]);
    if (found.has(pair)) return;
    const suggestion = file.suggestions?.get(missing) ?? suggest(missing, missing === on ? task : on);
    const parts = splitIds(missing);
    const isList =
      parts.length > 1 &&
      parts.filter((id) => graph.indexOf.has(id)).length >= parts.length - (/[,;]/.test(missing) ? 1 : 0);
    found.set(pair, {
      task,
      depends_on: on,
      missing,
      suggestion,
      ...(isList && { looks_like: parts }),
      ...place,
    });
  };
  for (const [index, { id, depends_on }] of file.nodes.entries()) {
    for (const on of depends_on) if (!graph.indexOf.has(on)) add(id, on, on, file.places[index] as Place);
  }
  for (const { id, on, ...place } of file.ownerless) add(id, on, id, place);
  return [...found.values()];
}

interface Shape {
  chain: number[];
  level: number;
  widest: number[];
  failures: NonNullable<Inspection["widest_failures"]>;
}

function measure(graph: IndexedGraph, failureGraph: IndexedGraph): Shape {
  const { levels, longestChain } = findLevels(graph);
  const level = levels.reduce(
    (best, tasks, at) => (tasks.length > (levels[best]?.length ?? 0) ? at : best),
    0,
  );
  const order = (failureGraph === graph ? levels : findLevels(failureGraph).levels).flat();
  const failures = widestFailures(failureGraph, order, WIDEST_LISTED);
  return { chain: longestChain, level, widest: levels[level] ?? [], failures };
}

function findFailure(file: GraphFile, graph: IndexedGraph, failed: string[]): Inspection["failure"] {
  const tasks = failed.map((id) => {
    const task = graph.indexOf.get(id);
    if (task !== undefined) return task;
    const likely = typoFinder(graph.ids)(id);
    const advice = likely
      ? `; did you mean ${quote(likely)}?`
      : graph.size > 0
        ? `, whose ids look like ${quote(graph.id(0))}`
        : "";
    throw new UsageError(`--fail: there is no task ${quote(id)} in ${file.name}${advice}`);
  });
  return {
    failed,
    takes_down: cascade(graph, tasks).flatMap((atDistance, index) =>
      atDistance.map((task) => ({ id: graph.id(task), distance: index + 1 })),
    ),
  };
}
