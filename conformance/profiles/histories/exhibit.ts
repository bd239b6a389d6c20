import { quote } from "../../../text/excerpt.js";
import type { Exhibit } from "../../core/case-kind.js";
import { aligned, type Row } from "../../core/lines.js";
import { isCall } from "./history.js";
import type { HistoryTrace } from "./history-runner.js";
import type { Call, Made, Rules, State } from "./rules.js";

/** Of the reads that the harness added, only one that went wrong or that another process made is shown. */
function rowsOf<S extends State, C extends Call>(
  rules: Rules<S, C>,
  { history: { stored = 0, names = {} }, entries, mismatch }: HistoryTrace<S, C>,
): Row[] {
  return entries.flatMap(({ step, made, process, added }, at): Row[] => {
    const by = stored > 1 ? `process ${process + 1}: ` : "";
    if (made) {
      const [text, said] = rules.describe(made);
      const name = step.op === "add" ? names[rules.taskOf(made.call) ?? ""] : undefined;
      const matters = (mismatch && said && at === entries.length - 1) || process !== entries[at - 1]?.process;
      return added && !matters
        ? []
        : [[`${by}${text}${name === undefined ? "" : ` (${quote(name)})`}`, said]];
    }
    if (isCall(step) || step.op === "kill") return [["SIGKILL, and a new process"]];
    if (step.op === "open")
      return [[`${by}open ${step.folder > 0 ? "a folder with a space in its name" : "a folder"}`]];
    // A history that is not stored begins with `new`, which goes without saying.
    return at === 0 && entries.slice(1).some((entry) => !entry.added) ? [] : [["new"]];
  });
}

/** A history in words, then the calls that each process made in a race after it. */
export function exhibitOf<S extends State, C extends Call>(
  rules: Rules<S, C>,
  trace: HistoryTrace<S, C>,
  races: Made<S, C>[][][] = [],
): Exhibit {
  const calls = trace.entries.flatMap(({ made }) => made ?? []);
  const raceRows = races.flatMap((bursts): Row[] => [
    ["then, all at once:"],
    ...bursts.flatMap((burst, process) =>
      burst.map(rules.describe).map(([text, said]): Row => [`  process ${process + 1}: ${text}`, said]),
    ),
  ]);
  const name = (id: string): string => trace.history.names?.[id] ?? id;
  // No one order of racing calls is the expected one, so only the tasks before a race are drawn.
  const nodes = calls.slice(-1).flatMap(rules.draw);
  return {
    size: [...calls, ...races.flat(2)].filter(({ call }) => rules.writes(call)).length,
    lines: aligned([...rowsOf(rules, trace), ...raceRows]),
    nodes: nodes.map((node) => ({ ...node, id: name(node.id), dependsOn: node.dependsOn.map(name) })),
  };
}
