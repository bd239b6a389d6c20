import type { Documents } from "./formats/format.js";
import { WHAT_IS_READ } from "./formats/names.js";
import { beginsAsJson, findJson, isYaml } from "./json/fence.js";
import { parse } from "./json/parse.js";
import { Flaw, type Source } from "./json/source.js";
import { parseYaml } from "./yaml.js";

/** The first line that is not blank, a `#` comment or a `%` directive. */
const FIRST_LINE = /(?<![^\s])[^\s#%](?<=^[ \t]*.)[^\n\r]{0,500}/m;
const BEGINS_AS_YAML = /^(---|-(\s|$)|(?!\/[/*])[^{[,`]+:(\s|$))/;
const OPENS_YAML_TEXT = /[:-] [|>][+-]?[ \t]*$/m;

/** The top-level values of a graph file, which is JSON or YAML, bare or in a Markdown code block. */
export function parseDocuments(source: Source): Documents {
  const { text } = source;
  if (beginsAsJson(text)) return parse(source);
  const firstLine = FIRST_LINE.exec(text)?.[0] ?? "";
  const hasFence = /```|^ *~~~/m.test(text);
  if (BEGINS_AS_YAML.test(firstLine)) {
    try {
      return yamlDocuments(text, 0);
    } catch (error) {
      // The prose before a code block may begin as YAML does: "Plan:". A code block in a YAML text is no graph.
      if (!hasFence || OPENS_YAML_TEXT.test(text)) throw error;
      if (!/^(json|ya?ml|$)/i.test(findJson(source).language ?? "none")) throw error;
    }
  }
  const { start, end, language = "" } = findJson(source);
  if (isYaml(language)) return yamlDocuments(text.slice(start, end), start);
  const first = hasFence ? text.slice(start, end).trimStart() : firstLine;
  if (/^["\p{L}][^\0]/u.test(first) && !/^json/i.test(language)) throw neither(start);
  return parse(source);
}

function yamlDocuments(yaml: string, start: number): Documents {
  const [first, ...rest] = parseYaml(yaml, start);
  if (!first) throw new Flaw(start, "there is no YAML here: it is empty");
  const prose = [first, ...rest].find((document) => "text" in document);
  if (prose) throw neither(prose.at);
  return [first, ...rest];
}

const neither = (at: number): Flaw =>
  new Flaw(
    at,
    "this is neither JSON nor YAML. Convert CSV, Mermaid or Graphviz DOT first, " +
      `and put JSON among prose in a \`\`\` code fence. ${WHAT_IS_READ}`,
  );
