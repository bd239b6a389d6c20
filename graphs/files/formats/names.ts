/** The files of other tools, from the most distinctive to the least. */
export const TOOL_NAMES = [
  "dbt",
  "nx",
  "turbo",
  "argo",
  "actions",
  "compose",
  "taskfile",
  "gitlab",
  "dagbench",
  "graphology",
  "taskmaster",
  "beads",
] as const;

/** The graph files that can be read. Kept apart from the readers, so that `--help` need not load them. */
export const FORMAT_NAMES = ["plan", "planner", ...TOOL_NAMES] as const;

export type ToolName = (typeof TOOL_NAMES)[number];
export type FormatName = (typeof FORMAT_NAMES)[number];

/** Ends the message about a file that is in no format. */
export const WHAT_IS_READ =
  `dagcheck reads JSON or YAML in these formats: ${FORMAT_NAMES.join(", ")}. ` +
  'The simplest is a plan: [{"id": "a"}, {"id": "b", "depends_on": ["a"]}]';
