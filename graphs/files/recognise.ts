import { argo } from "./formats/argo.js";
import { beads } from "./formats/beads.js";
import { dbt } from "./formats/dbt.js";
import { dagbench, graphology } from "./formats/edge-tables.js";
import type { Documents, Format } from "./formats/format.js";
import { gitlab } from "./formats/gitlab.js";
import { actions, compose, taskfile, turbo } from "./formats/named-tasks.js";
import { TOOL_NAMES, type ToolName } from "./formats/names.js";
import { nx } from "./formats/nx.js";
import { taskmaster } from "./formats/taskmaster.js";

export const TOOL_FORMATS: Record<ToolName, Format> = {
  actions,
  argo,
  beads,
  compose,
  dagbench,
  dbt,
  gitlab,
  graphology,
  nx,
  taskfile,
  taskmaster,
  turbo,
};

/** The first tool whose format the file has. Any other file is read as a plan. */
export function recogniseTool(documents: Documents): ToolName | undefined {
  return TOOL_NAMES.find((name) => TOOL_FORMATS[name].recognises(documents));
}
