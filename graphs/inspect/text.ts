import Table from "cli-table3";
import colors from "picocolors";
import { NO_BORDERS } from "../../text/no-borders.js";
import { visible } from "../../text/visible.js";
import { counted, shownId } from "../../text/wording.js";
import { describeFound } from "../files/formats/format.js";
import type { Place } from "../files/input.js";
import type { Inspection } from "./inspect.js";

/** The inspection for a terminal. Every problem is listed; long paths are cut, and whole in the JSON. */
export function inspectionText(inspection: Inspection, colored = false): string {
  const { file, format, summary } = inspection;
  const { red, green, bold } = colors.createColors(colored);
  const problems = summary.duplicate_ids + summary.dangling + summary.cycles;
  const source = visible(`${file} (${[format, ...describeFound(inspection)].join(", ")})`);
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0
      ? [bold(`${title} (${number(lines.length)})`), ...lines.map((line) => `  ${visible(line)}`)]
      : [];
  const sections = [
    [problems ? `${red("✗")} ${source}: ${counted(problems, "problem")}` : `${green("✓")} ${source}: valid`],
    section("Duplicate ids", inspection.duplicate_ids.map(duplicate)),
    section("Dangling dependencies", inspection.dangling.map(dangling)),
    section("Cycles", inspection.cycles.map(cycle)),
    section(
      "Warnings",
      inspection.warnings.map(({ message, ...place }) => `${at(place)}: ${message}`),
    ),
    section("Dependencies outside this graph, not checked", inspection.external.map(external)),
    ...[shape, widestFailures, failure].map((part) => part(inspection).map(visible)),
  ];
  return `${sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n")}\n`;
}

const number = (value: number): string => value.toLocaleString("en");
const at = ({ file, line }: Place): string => `${file === undefined ? "" : `${file}, `}line ${line}`;
const quoted = (id: string): string => JSON.stringify(id);

/** Keeps both ends of a list that is longer than `most`. */
function abridged(ids: string[], most: number, separator: string): string {
  if (ids.length <= most + 1) return ids.map(shownId).join(separator);
  const ends = [ids.slice(0, most / 2), ids.slice(-most / 2)].map((end) => end.map(shownId).join(separator));
  return ends.join(`${separator}… ${number(ids.length - most)} more …${separator}`);
}

function duplicate({ id, lines, files }: Inspection["duplicate_ids"][number]): string {
  const others = [...new Set(files ?? lines.map(String))].slice(1);
  const where = others.length > 0 ? `, also ${files ? "in" : "on line"} ${abridged(others, 10, ", ")}` : "";
  return `${at({ line: lines[0] as number, file: files?.[0] })}: ${quoted(id)} is defined ${number(lines.length)} times${where}`;
}

function dangling(found: Inspection["dangling"][number]): string {
  const { task, depends_on, missing, suggestion, looks_like } = found;
  const absent = missing === depends_on ? "which" : `but ${quoted(missing)}`;
  let advice = suggestion === undefined ? "" : `; did you mean ${quoted(suggestion)}?`;
  if (looks_like) {
    const count = looks_like.length === 2 ? "two" : looks_like.length;
    advice = `; it looks like ${count} ids, so write [${looks_like.map(quoted).join(", ")}]`;
  }
  return `${at(found)}: ${quoted(task)} depends on ${quoted(depends_on)}, ${absent} is not in the file${advice}`;
}

function external({ task, depends_on, ...place }: Inspection["external"][number]): string {
  return `${at(place)}: ${quoted(task)} depends on ${quoted(depends_on)}`;
}

function cycle({ path, members, ...place }: Inspection["cycles"][number]): string {
  const onPath = new Set(path);
  const others = members.filter((id) => !onPath.has(id));
  const more = others.length > 0 ? `; on other cycles with them: ${abridged(others, 10, ", ")}` : "";
  return `${at(place)}: ${abridged([...path, path[0] as string], 40, " ← ")} (each depends on the next)${more}`;
}

function shape({ summary, longest_chain, widest_level }: Inspection): string[] {
  const size = `Size           ${counted(summary.tasks, "task")}, ${counted(summary.edges, "dependency", "dependencies")}`;
  if (!longest_chain || !widest_level) {
    return [size, "Chains, levels and the widest failure are measured once there is no cycle."];
  }
  if (summary.tasks === 0) return [size];
  const { level, tasks } = widest_level;
  return [
    size,
    ...figure(`Longest chain  ${counted(longest_chain.length, "task")}`, longest_chain, " → "),
    ...figure(`Widest level   ${counted(tasks.length, "task")}, at level ${level}`, tasks, ", "),
  ];
}

/** A figure and some of its tasks: on its line if they fit, or else one to a line. */
function figure(head: string, ids: string[], separator: string): string[] {
  const line = [12, 6, 4]
    .map((most) => `${head}: ${abridged(ids, most, separator)}`)
    .find(({ length }) => length <= 100);
  if (line) return [line];
  return [
    `${head}:`,
    ...abridged(ids, 4, "\n")
      .split("\n")
      .map((id) => `                 ${id}`),
  ];
}

function widestFailures({ widest_failures }: Inspection): string[] {
  if (!widest_failures?.length) return [];
  const table = new Table({
    colAligns: ["right", "left"],
    chars: NO_BORDERS,
    style: { "padding-left": 2, "padding-right": 0, border: [] },
  });
  for (const { id, takes_down } of widest_failures) table.push([number(takes_down), visible(shownId(id))]);
  const rows = table.toString().split("\n");
  return ["Failures that reach furthest (other tasks taken down)", ...rows.map((row) => row.trimEnd())];
}

function failure({ failure, summary }: Inspection): string[] {
  if (!failure) return [];
  const { failed, takes_down } = failure;
  const cause = `If ${failed.map(quoted).join(" and ")} ${failed.length === 1 ? "fails, it takes" : "fail, they take"}`;
  if (takes_down.length === 0) return [`${cause} down no other task.`];
  const others = counted(summary.tasks - failed.length, "other task");
  const width = String(takes_down.at(-1)?.distance).length;
  return [
    `${cause} down ${number(takes_down.length)} of ${others} (by distance)`,
    ...takes_down.map(({ id, distance }) => `  ${String(distance).padStart(width)}  ${shownId(id)}`),
  ];
}
