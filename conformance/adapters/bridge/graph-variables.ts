import type { GraphRun } from "../../profiles/graph/protocol.js";

export const STEP_PROGRAM = "dagcheck-step.sh";

/** Set once for all steps, since Bash is slow to assign. */
const DEFAULT_OPTIONS = "attempts=1 allow_failure=false always=false join=false empty=false";

/** A name for each id, such as `s1`. No id reaches a file or a command, so none has to be quoted. */
export function namesIn({ steps }: GraphRun): Map<string, string> {
  const ids = new Set([...steps.map(({ id }) => id), ...steps.flatMap(({ depends_on }) => depends_on)]);
  return new Map([...ids].map((id, index) => [id, `s${index + 1}`]));
}

/** A run as Bash code, which sets the variables that the user's script reads and defines `each_step`. */
export function graphVariables(run: GraphRun, names: Map<string, string>): string {
  const named = (ids: string[] = []): string => ids.map((id) => names.get(id)).join(" ");
  const calls = run.steps.map(({ id, depends_on, attempts, allow_failure, always, join, empty }) => {
    const step = named([id]);
    const options = { attempts, allow_failure, always, join, empty };
    const command = `bash ${STEP_PROGRAM} ${step}`;
    return `  ${assignments({ step, dependencies: named(depends_on), command, ...options })} "$@"\n`;
  });
  const variables = assignments({
    steps: named(run.steps.map(({ id }) => id)),
    targets: named(run.targets),
    concurrency: run.concurrency ?? "",
    resuming: run.resumes !== undefined,
    changed: named(run.changed),
  });
  return `${variables}\neach_step() {\n  local -x ${DEFAULT_OPTIONS}\n${calls.join("")}}\n`;
}

function assignments(values: Record<string, string | number | boolean | undefined>): string {
  return Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}='${value}'`)
    .join(" ");
}
