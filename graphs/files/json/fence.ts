import { Flaw, type Source } from "./source.js";

interface Span {
  start: number;
  end: number;
}

interface CodeBlock extends Span {
  language: string;
}

// A JSON string holds no line break, so a fence that begins or ends a line is never inside one.
const OPENING = /^[ \t]*(?:`{3,9}|~{3,9})[ \t]?([\w+-]*)|```([\w+-]{0,20})[ \t]*$/gm;
const CLOSING = /^[ \t]*(?:`{3,9}|~{3,9})|```[ \t]*$/gm;
const BLANKS_OR_COMMENT = /[ \t\n\r]+|\/\/[^\n\r]*|\/\*.*?\*\//sy;

/** Where the JSON is: the whole text, or the one Markdown code block that holds JSON, or else YAML. */
export function findJson({ text, lineAt }: Source): Span & { language?: string } {
  const whole = { start: 0, end: text.length };
  if (beginsAsJson(text)) return whole;
  let first: CodeBlock | undefined;
  let json: CodeBlock | undefined;
  const yaml: CodeBlock[] = [];
  for (const block of codeBlocks(text)) {
    first ??= block;
    if (yaml.length < 2 && isYaml(block.language)) yaml.push(block);
    if (!holdsJson(block, text)) continue;
    if (json) {
      throw new Flaw(
        block.start,
        `a second code block of JSON, after the one on line ${lineAt(json.start)}; keep only the one to read`,
      );
    }
    json = block;
  }
  if (!json && yaml[1])
    throw new Flaw(yaml[1].start, "a second code block of YAML; keep only the one to read");
  return json ?? yaml[0] ?? first ?? whole;
}

export const isYaml = (language: string): boolean => /^ya?ml$/i.test(language);

function holdsJson({ language, start, end }: CodeBlock, text: string): boolean {
  if (/^json/i.test(language)) return true;
  return /^(js|javascript|te?xt|)$/i.test(language) && beginsAsJson(text.slice(start, end));
}

/** Prose may begin with a bracket too, as a Markdown link does, so the second token counts as well. */
export function beginsAsJson(text: string): boolean {
  const first = nextToken(text, 0);
  return /^(\{["}]|\[["{[\]])/.test(text.charAt(first) + text.charAt(nextToken(text, first + 1)));
}

function nextToken(text: string, from: number): number {
  let at = from;
  BLANKS_OR_COMMENT.lastIndex = from;
  while (BLANKS_OR_COMMENT.test(text)) at = BLANKS_OR_COMMENT.lastIndex;
  return at;
}

function* codeBlocks(text: string): Generator<CodeBlock> {
  OPENING.lastIndex = 0;
  for (let opening = OPENING.exec(text); opening; opening = OPENING.exec(text)) {
    const start = OPENING.lastIndex;
    const language = opening[1] ?? opening[2] ?? "";
    // A text in YAML may hold a code block of its own, which is indented further.
    const pattern = isYaml(language)
      ? new RegExp(`^[ \\t]{0,${opening[0].search(/\S/)}}(?:\`{3,9}|~{3,9})`, "gm")
      : CLOSING;
    pattern.lastIndex = start;
    const closing = pattern.exec(text);
    yield { language, start, end: closing?.index ?? text.length };
    if (!closing) return;
    OPENING.lastIndex = pattern.lastIndex;
  }
}
