import { dump } from "js-yaml";
import { expect, it } from "vitest";
import { brief, fixture, read, refusal } from "./fixtures/read.js";
import { MAX_YAML_LENGTH } from "./json/limits.js";

it.each(["plan", "planner", "dbt", "dagbench", "graphology", "nx", "turbo"])(
  "a %s file is the same graph in YAML",
  async (format) => {
    const [json, yaml] = [await read(fixture(format)), await read(dump(JSON.parse(fixture(format))))];
    expect([yaml.format, brief(yaml)]).toEqual([format, brief(json)]);
  },
);

it.each(["010", "1.10", "0x1F", "1e3", "no", "on", "True", "2024-01-02", "12345678901234567891"])(
  "the id %s stays as it was written",
  async (id) => {
    expect(brief(await read(`- id: ${id}\n- id: b\n  needs: ${id}`))).toBe(`${id} b←${id}`);
    expect(brief(await read(`tasks:\n  ${id}: {}\n  b: {deps: [${id}]}`))).toBe(`${id} b←${id}`);
  },
);

it.each([
  ["a task in each document", "---\nid: a\n---\nid: b\ndeps: [a]\n---\n"],
  ["an alias", "- id: &first a\n- id: b\n  deps: [*first]"],
  ["merged keys, the first of which counts", "- id: a\n- <<: [{deps: [a], id: x}, {deps: [y]}]\n  id: b"],
  ["an empty list of dependencies", "# Plan\n\n%YAML 1.2\n---\n- id: a\n  deps:\n- id: b\n  deps: a"],
  ["a code block in a code block", "```yaml\n- id: a\n  note: |\n    ```\n- id: b\n  deps: a\n```"],
  ["a code block", "Plan:\n\n```yaml\n- id: a\n- id: b\n  deps: [a]\n```\nDone."],
])("YAML may have %s", async (_, text) => expect(brief(await read(text))).toBe("a b←a"));

it("a task is placed on the line of its name", async () => {
  expect((await read("tasks:\n  a:\n    x: 1\n  b:\n    deps: [a]")).places).toEqual([
    { line: 2 },
    { line: 4 },
  ]);
});

const chain = (length, link) =>
  `a0: &a0 [x]\n${Array.from({ length }, (_, at) => `a${at + 1}: &a${at + 1} [${link(`*a${at}`)}]`).join("\n")}`;

it.each([
  ["bad indentation", "tasks:\n  - id: a\n deps: []", /^line 3.*not valid YAML/],
  [
    "a code block in a text, and a tab",
    'a: |\n  ```json\n  [{"id": 1}]\n  ```\nb:\n\t- c',
    /^line 6.*not valid YAML/,
  ],
  ["a no-break space", "a:\n  stage:\u00a0build", /^line 2.*no-break space/],
  ["two graphs", "tasks: [{id: a}]\n---\ntasks: [{id: b}]", /^line 3.*second document/],
  ["a repeated key", "- id: a\n  deps: [x]\n  deps: [y]", /^line 3.*different dependencies/],
  ["an alias inside its anchor", "tasks: &all\n  - *all", /^line 2.*"all" names no anchor/],
  [
    "a tag of another tool",
    "- id: a\n  deps: !reference [.base, deps]",
    /^line 2.*tag "!reference" is not read/,
  ],
  ["aliases that multiply", chain(12, (alias) => Array(10).fill(alias)), /limit of 1,000,000 values/],
  ["aliases that nest", chain(300, (alias) => alias), /limit of 200 levels/],
  ["too much text", `a: ${"x".repeat(MAX_YAML_LENGTH)}`, /limit of 4 MiB/],
])("YAML with %s is refused", async (_, text, cause) => expect(await refusal(text)).toMatch(cause));

it.each([
  "id,depends\na,\nb,a",
  "flowchart TD\n  a --> b",
  "%% steps\ngraph LR\n  a --> b",
  "---\ntitle: Steps\n---\nflowchart TD\n  a --> b",
  "```mermaid\ngraph LR\n  a --> b\n```",
  'digraph { a -> b [label="then: go"] }',
])("%j is refused with the formats that are read", async (text) => {
  expect(await refusal(text)).toMatch(/Convert CSV, Mermaid or Graphviz DOT.*taskmaster.*"depends_on"/);
});
