/** The part of a Babel path that the rules read. */
export interface Path {
  type: string;
  key: string | number | null;
  node: { key?: { name?: string; id?: { name: string } }; id?: { name?: string } };
  parentPath: Path | null;
  get(field: string): Path;
  toString(): string;
}

interface Rule {
  why: string;
  /** The functions, methods, fields and constants that it covers. */
  names?: string[];
  /** An `if` with such a condition is covered, with the branch that it guards. */
  conditions?: RegExp;
  matches?(path: Path): boolean;
}

/** The code without its comments. Babel cannot print a piece of a template alone. */
const text = (path: Path): string =>
  path.type === "TemplateElement"
    ? ""
    : path
        .toString()
        .replace(/^\s*\/\/.*|\/\*[\s\S]*?\*\//gm, "")
        .trim();

const RULES: Rule[] = [
  {
    why: "the wording of an error, which no message carries",
    names: ["name", "describeThrown", "contents", "refusal", "invalid"],
    matches: (path) =>
      (/^(Call|New)Expression$/.test(path.type) &&
        /^(super|new (Type|Range|Storage)?Error)\(/.test(text(path))) ||
      (path.type === "ObjectProperty" && /^(part|whole):/.test(text(path))) ||
      (path.key === 1 &&
        path.parentPath?.type === "NewExpression" &&
        text(path.parentPath).startsWith("new TaskRefusedError")) ||
      (path.type === "TemplateLiteral" && text(path).startsWith("`error: ")),
  },
  {
    why: "a check of the types of a caller's arguments, which the protocol's messages always pass",
    names: ["checkOptions", "checkOptionNames", "idle"],
    matches: (path) =>
      path.type === "IfStatement" &&
      /^\{?\s*throw (new (Type|Range)Error|invalid\()/.test(text(path.get("consequent"))),
  },
  {
    why: "an option or a result that the adapter never passes or reads: signal, onFailure, causes, the compact view",
    names: ["onAbort", "cutShort", "causesOf", "isCheap", "renderCompact", "countLost"],
    matches: (path) =>
      (/^(!?signal\.aborted|stoppedBy\.length === 0|options\.schedule !== "levels".*[^;]|signal\.\w+EventListener.*)$/.test(
        text(path),
      ) &&
        path.type !== "IfStatement") ||
      (path.type === "ClassMethod" && nameOf(path) === "skipped"),
    conditions: /^signal\.aborted$|onFailure === "stop"/,
  },
  {
    why: "the handling of a file that is damaged, foreign, locked or read-only, which no request can bring about",
    names: ["PROBLEMS", "REASONS", "DAMAGE", "storageError", "checkPath", "restoreWriting", "verify"],
    matches: (path) => path.type === "CatchClause" && /storageError|StorageError/.test(text(path)),
  },
  {
    why: "the copying of values that JSON does not have",
    names: ["copyLeaf"],
    conditions: /instanceof (Map|Set)$/,
  },
];

function nameOf({ type, node }: Path): string | undefined {
  if (!/^(FunctionDeclaration|VariableDeclarator|Class(Private)?(Method|Property))$/.test(type))
    return undefined;
  return node.id?.name ?? node.key?.name ?? node.key?.id?.name;
}

/** Why the protocol cannot reach a piece of code, if it cannot. */
export function outOfReach(path: Path): string | undefined {
  return RULES.find(
    ({ names, conditions, matches }) =>
      names?.includes(nameOf(path) ?? "") ||
      (path.parentPath?.type === "IfStatement" &&
        path.key !== "alternate" &&
        conditions?.test(text(path.parentPath.get("test")))) ||
      matches?.(path),
  )?.why;
}
