import { distance } from "fastest-levenshtein";
import { didYouMean, quote } from "./wording.js";

type Node = Record<string, unknown>;
type Ids = Pick<ReadonlySet<string>, "has">;

/** What other systems call our fields, in lower case and without separators. */
const OTHER_NAMES: Record<string, readonly string[]> = {
  dependson:
    "deps depends dependency dependencies needs requires after prerequisites blockedby upstream waitfor".split(
      " ",
    ),
  arguments: ["args", "params", "parameters"],
  inputmap: ["inputs"],
  attempts: ["retry", "retries", "maxretries", "maxattempts"],
  allowfailure: ["allowfail", "continueonerror", "continueonfailure"],
  always: ["alwaysrun", "runalways"],
};

/** Ignoring a field that looks like one of ours would run the node too early or wrongly, with no sign of it. */
export function refuseLookalikes(
  nodes: readonly Node[],
  {
    part,
    id,
    dependencies,
    optional = [],
  }: { part: string; id: string; dependencies: string; optional?: readonly string[] },
  ids: Ids,
): void {
  const fields = [dependencies, ...optional];
  const meanings = new Map<string, string | undefined>();
  for (const node of nodes) {
    for (const name in node) {
      if (name === id || name === dependencies) continue;
      if (!meanings.has(name)) meanings.set(name, fieldMeant(name, fields));
      const meant = meanings.get(name);
      if (meant === undefined || node[name] == null) continue;
      if (meant === dependencies ? addsDependency(node, name, meant, ids) : node[meant] === undefined) {
        throw new TypeError(
          `${part} ${quote(node[id] as string)} has the unknown field ${quote(name)}${didYouMean(meant)}`,
        );
      }
    }
  }
}

/** A word such as `requires`, or a second list, may mean something else. It counts only if it names a node. */
function addsDependency(node: Node, name: string, field: string, ids: Ids): boolean {
  const listed = new Set<unknown>(node[field] as string[] | undefined);
  const isPlainlyMeant = listed.size === 0 && /^dep/i.test(name);
  const entries = [node[name]].flat().map((entry) => (typeof entry === "number" ? String(entry) : entry));
  return entries.some((entry) => !listed.has(entry) && (isPlainlyMeant || ids.has(entry as string)));
}

/** The one of `fields` that `name` was probably meant to be, if it is not itself one. */
function fieldMeant(name: string, fields: readonly string[]): string | undefined {
  if (fields.includes(name)) return undefined;
  const given = fold(name);
  return fields.find((field) => OTHER_NAMES[fold(field)]?.includes(given) || isTypo(given, fold(field)));
}

function fold(name: string): string {
  return name.toLowerCase().replace(/[-_ ]/g, "");
}

/** Stricter than `likelyMeant`, since a node may have fields of its own, such as `coin` or `attempted`. */
function isTypo(given: string, field: string): boolean {
  const letters = (name: string) => [...name].sort().join("");
  const mostEdits = field.length > 8 || letters(given) === letters(field) ? 2 : 1;
  return given[0] === field[0] && distance(given, field) <= mostEdits;
}
