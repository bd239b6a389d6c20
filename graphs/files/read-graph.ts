import type { FormatName } from "./format-names.js";
import type { WrittenEdge, WrittenGraph } from "./formats/format.js";
import type { Node } from "./formats/node.js";
import { readPlan } from "./formats/plan.js";
import { type Input, type Place, readInput } from "./input.js";
import { MAX_VALUES, TOO_MANY_DEPENDENCIES } from "./json/limits.js";
import { Flaw } from "./json/source.js";
import { recogniseTool, TOOL_FORMATS } from "./recognise.js";

export { toWorkload } from "./workload.js";

/** `id` depends on `on`. */
interface Dependency extends Place {
  id: string;
  on: string;
}

/** A graph as it was written: duplicate ids, dangling dependencies and cycles are all kept. */
export interface GraphFile extends Pick<WrittenGraph, "failsWith" | "suggestions" | "found"> {
  /** The path, or `stdin`. */
  name: string;
  format: FormatName;
  nodes: Node[];
  /** Where each node begins. */
  places: Place[];
  /** Entries in a table of edges whose dependent is not in the file, so that no node can hold them. */
  ownerless: Dependency[];
  /** Dependencies on tasks in other projects. They are neither edges nor dangling. */
  external: Dependency[];
  warnings: (Place & { message: string })[];
}

interface ReadOptions {
  format?: FormatName;
  /** The path of a plan's list of tasks, as in `phases[].tasks`. */
  tasks?: string;
}

/** Reads a graph file, a folder, or stdin for `-`. Throws a UsageError that gives the file, the line and the cause. */
export function readGraphFile(path: string, options: ReadOptions = {}): Promise<GraphFile> {
  return readInput(path, (input) => {
    const { nodes: written, edges = [], external = [], warnings = [], ...rest } = read(input, options);
    // Every job of a stage may share one list of dependencies, so a small file can imply very many.
    let count = 0;
    for (const { depends_on, at } of written) {
      count += depends_on.length;
      if (count > MAX_VALUES) throw new Flaw(at, TOO_MANY_DEPENDENCIES);
    }
    const located = ({ id, on, at }: WrittenEdge): Dependency => ({ id, on, ...input.placeOf(at) });
    const nodes = written.map(({ id, depends_on }) => ({ id, depends_on }));
    const byId = new Map(edges.length > 0 ? nodes.toReversed().map((node) => [node.id, node]) : []);
    for (const { id, on } of edges) byId.get(id)?.depends_on.push(on);
    return {
      ...rest,
      name: input.name,
      nodes,
      places: written.map(({ at }) => input.placeOf(at)),
      ownerless: edges.filter(({ id }) => !byId.has(id)).map(located),
      external: external.map(located),
      warnings: [...input.warnings, ...warnings].map(({ at, message }) => ({
        ...input.placeOf(at),
        message,
      })),
    };
  });
}

function read({ documents, tasks }: Input, options: ReadOptions): WrittenGraph & { format: FormatName } {
  const format = options.format ?? (options.tasks === undefined ? recogniseTool(documents) : undefined);
  if (format && format !== "plan" && format !== "planner")
    return { ...TOOL_FORMATS[format].read(documents), format };
  const plan = readPlan(documents, options.tasks ?? tasks);
  return { ...plan, format: format ?? plan.format };
}
