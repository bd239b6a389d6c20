import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { scratch } from "../../cli/fixtures/dagcheck.js";
import { brief, fixture, read, refusal } from "./fixtures/read.js";
import { FORMAT_NAMES } from "./format-names.js";
import { MAX_BLANKS, MAX_BYTES, MAX_DEPTH, MAX_ID_LENGTH, MAX_VALUES } from "./json/limits.js";
import { readGraphFile, toWorkload } from "./read-graph.js";

const GRAPHS = {
  plan: "sum half←sum météo total←sum←half",
  planner: "1 2←1 3←1←2",
  taskmaster: "1 28←1 28.1 28.10←28.1 28.11←28.10",
  beads: "ex-1 ex-1.1 ex-2←ex-1.1 ex-3←ex-1.1←ex-2",
  dbt: "source.shop.raw.orders model.shop.orders←source.shop.raw.orders test.shop.unique_orders←model.shop.orders",
  dagbench: "split left←split right←split",
  graphology: "constructor __proto__←constructor 10←__proto__",
  nx: "web←ui ui",
  turbo: "build←//#schema //#schema web#build web#test←web#build",
  argo: "main:pull main:scan←main:pull main:alert←main:pull←main:scan←main:scan tidy:logs tidy:cache tidy:pull←tidy:logs←tidy:cache",
  actions: "lint publish←lint",
  compose: "db api←db worker←db proxy←worker←api probe←proxy",
  taskfile: "clean generate build←generate←clean",
  gitlab: "compile lint unit←compile preview←compile release←compile←lint←unit",
};

const SAVED = {
  "as it is": (text) => text,
  "with a BOM": (text) => `\ufeff${text}`,
  "in UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "in big-endian UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "with CRLF": (text) => text.replaceAll("\n", "\r\n"),
};

const SAVED_AS_JSON = {
  ...SAVED,
  "with CRLF and blank lines": (text) => `\r\n${text.replaceAll("\n", "\r\n \r\n")}`,
  "with comments": (text) => `/* a\n\`\`\` */\n${text.replaceAll("\n", " // it's \"fine\n")}`,
  "with trailing commas": (text) => text.replace(/(["\]}])(\s*[\]}])/g, "$1,$2"),
  "in a code fence": (text) => `\`\`\`json\n${text}\`\`\`\n`,
  "in a bare fence that is never closed": (text) => `~~~\n${text}`,
  "in a fence that shares its lines": (text) => `Here: \`\`\`json\n${text.trim()}\`\`\``,
  "among prose and other code": (text) =>
    `[Plan](x) {below}:\n\n\`\`\`sh\nls\n\`\`\`\n\n  \`\`\`\`JSON\r\n${text}  \`\`\`\`\r\nAnything else?`,
  "with numbers for ids": (text) => text.replace(/"([\d.]+)"/g, "$1"),
  "with null for an empty list": (text) => text.replaceAll("[]", "null"),
  "without empty dependency lists": (text) => text.replace(/, "(depends_on|dependencies)": \[\]/g, ""),
  "with other spellings of the key": (text) =>
    text.replace(/"dependencies"(?!: \{)/g, '"Depends_On"').replaceAll('"depends_on"', '"dependsOn"'),
};

describe.each(FORMAT_NAMES)("a %s file", (format) => {
  const ways = /^[[{]/.test(fixture(format)) ? SAVED_AS_JSON : SAVED;
  it.each(Object.keys(ways))("is recognised and read %s", async (way) => {
    const file = await read(ways[way](fixture(format)));
    expect([file.format, brief(file)]).toEqual([format, GRAPHS[format]]);
  });

  it("gives a graph or a located error wherever it is damaged, in whatever format it is read", async () => {
    const text = fixture(format);
    const token = /"[^"]*"|[\d.]+|[^\s]/g;
    const junk = fc.constantFrom(
      "",
      "null",
      "[]",
      "{}",
      "1",
      '""',
      '"id"',
      '"tasks"',
      "[[1]]",
      "true",
      "}",
      "\0",
    );
    const forced = fc.option(fc.constantFrom(...FORMAT_NAMES), { nil: undefined, freq: 2 });
    await fc.assert(
      fc.asyncProperty(fc.nat(text.match(token).length), junk, forced, async (place, put, as) => {
        let at = 0;
        const damaged = text.replace(token, (kept) => (at++ === place ? put : kept));
        await read(damaged, { format: as }).catch((error) =>
          expect(error.message).toMatch(/graph, line \d+, column \d+: \S/),
        );
      }),
      { seed: 1, numRuns: 50 },
    );
  });
});

describe("the shapes that a format takes", () => {
  const step = { id: "b", depends_on: ["a"] };
  it.each([
    ["an empty list", [], "plan", ""],
    ["steps under a key", { plan: { goal: "x", steps: [step] } }, "plan", "b←a"],
    ["a step a line", '{"id":"a"}\n{"id":"b","deps":"a"}', "plan", "a b←a"],
    ["tools under tasks", { tasks: [{ ...step, tool: "t" }] }, "plan", "b←a"],
    ["a bare list of tasks", [{ task_id: 1, depends_on: "" }], "planner", "1"],
    [
      "long numbers",
      '[{"id":12345678901234567891,"depends_on":[28.10,28.1]}]',
      "plan",
      "12345678901234567891←28.10←28.1",
    ],
    ["escapes", String.raw`[{"\u0069d":"a\\","deps":["\"\\\"\u00e9"]}]`, "plan", 'a\\←"\\"é'],
    ["two lists that agree", [{ ...step, dependencies: ["a"], deps: null }], "plan", "b←a"],
    ["a repeated key that is not read", '[{"id":"a","note":1,"note":2}]', "plan", "a"],
    [
      "dependents beside dependencies",
      [
        { id: "a", dependents: ["b"] },
        { ...step, dependents: [] },
      ],
      "plan",
      "a b←a",
    ],
    ["labels that are also ids", [{ id: "a", tags: ["a"], depends_on: [], requires: ["gpu"] }], "plan", "a"],
    ["no tags", { tasks: [{ id: 1, title: "t", dependencies: [2] }] }, "taskmaster", "1←2"],
    ["one tag in use", { master: { tasks: [] }, dev: { tasks: [{ id: 1 }] } }, "taskmaster", "1"],
    [
      "several tags",
      { a: { tasks: [{ id: 1 }] }, b: { tasks: [{ id: 2, dependencies: [1] }] } },
      "taskmaster",
      "a:1 b:2←b:1",
    ],
    [
      "subtasks with whole ids, floats and strings",
      '{"tasks":[{"id":3.0,"subtasks":[{"id":"3.1"},{"id":2,"dependencies":["1",1.0,4.10]}]}]}',
      "taskmaster",
      "3 3.1 3.2←3.1←3.1←4.10",
    ],
    ["one line", { id: "x", dependencies: [{ depends_on_id: "y" }] }, "beads", "x←y"],
    ["other records", '{"_type":"memory"}\n{"_type":"issue","id":"x","issue_type":"bug"}', "beads", "x"],
    [
      "whole issues",
      [{ id: "x", issue_type: "bug", dependencies: [{ id: "y", dependency_type: "blocks" }] }],
      "beads",
      "x←y",
    ],
    ["a header", '{"_schema":"1"}\n{"id":"x","issue_type":"bug"}', "beads", "x"],
    ["an envelope", { schema_version: 1, data: [{ id: "x", issue_type: "bug" }] }, "beads", "x"],
    [
      "a wrapped list",
      { issues: [{ id: "x", dependencies: [{ depends_on_id: "y", type: "related" }] }] },
      "beads",
      "x",
    ],
    [
      "deleted issues",
      [
        { id: "x", status: "tombstone" },
        { id: "y", dependencies: [{ depends_on_id: "x" }] },
      ],
      "beads",
      "y",
    ],
    [
      "Nx's graph of tasks",
      {
        graph: { nodes: { a: { data: { root: "a" } } }, dependencies: {} },
        tasks: { tasks: { "a:x": {}, "a:y": {} }, dependencies: { "a:y": ["a:x"] } },
      },
      "nx",
      "a:x a:y←a:x",
    ],
    ["jobs without needs", "jobs:\n  a:\n    runs-on: x\n    steps: [{id: s}]", "actions", "a"],
    ["a misspelt need", "jobs:\n  a:\n    runs-on: x\n    needs: ghost", "actions", "a←ghost"],
    ["a repeated model", '{"parent_map":{"a":[],"a":["b"]}}', "dbt", "a a←b"],
    ["no nodes", { nodes: [], edges: [] }, "graphology", ""],
  ])("include %s", async (_, content, format, graph) => {
    const file = await read(content);
    expect([file.format, brief(file)]).toEqual([format, graph]);
  });

  it("can be overridden", async () => {
    const content = [{ id: "a", issue_type: "bug", depends_on: ["b"] }];
    expect((await read(content)).format).toBe("beads");
    expect((await read(content, { format: "plan" })).format).toBe("plan");
    expect(await refusal(content, { format: "dbt" })).toContain('found no "parent_map"');
  });
});

describe("a refusal gives the line and the cause", () => {
  it.each([
    [" \n", /^line 1.*it is empty/],
    ['[\n{"id": "a"}\n{"id": "b"}]', /^line 3, column 1: expected a comma/],
    ['[\r\n{"id": "a",\r\n"depends_on": [', /^line 3.*ends inside the list opened on line 3/],
    ["Sure:\n```json\n[{'id': 1}]\n```", /^line 3, column 3: .*double quotes/],
    ['Sure, [{"id": 1}]', /^line 1.*code fence/],
    ['```json\n[]\n```\nor\n```\n[{"id":1}]\n```', /^line 5.*second code block.*line 1/],
    ['[{"id": "a"}]\n[{"id": "b"}]', /^line 2.*second document/],
    ['{"id":"a"}\n<<<<<<< HEAD', /^line 2.*merge conflict/],
    [Buffer.from('[\n{"id": "caf\xe9"}]', "latin1"), /^line 2: this is not UTF-8 text/],
    [
      Buffer.concat([Buffer.from('["\ufffd",\r\n"é",\n"'), Buffer.from([0xe9])]),
      /^line 3: this is not UTF-8/,
    ],
    [Buffer.from('[{"id": "a"}]', "utf16le"), /^line 1.*UTF-16 needs a byte order mark/],
    ['[\n{"id": "C:\\dir"}]', /^line 2, column 8: .*invalid escape/],
    [`${"\r\n".repeat(999)}\r[}`, /^line 1001, column 2: /],
    [Buffer.from([0x1f, 0x8b, 8, 0]), /not UTF-8 text/],
    ['[\n{"name": "a"}]', /^line 2.*no "id" \(its keys: "name"\)/],
    ['[{"id": ""}]', /"id" must be a non-empty string or a number/],
    ['[{"id": "a",\n"id": "b"}]', /^line 2.*"id" is given twice/],
    ['[{"id": "a", "depends_on": ["b"],\n"depends_on": null}]', /^line 2.*different dependencies/],
    ['[{"id": "a", "depends_on": [],\n"dependencies": ["b"]}]', /^line 2.*"depends_on" and "dependencies"/],
    ['[{"id": "a", "depends_on": {"b": 1}}]', /a dependency must be .*, not an object/],
    ['{"steps": [{"id": 1}],\n"tasks": [{"id": 2}]}', /^line 2.*any of "steps", "tasks"/],
    ['{"things": []}', /"things".*in these formats/],
    ['{"_invocation_id": "0", "linked": {}}', /manifest.json.*in these formats/],
    ['{"targetDefaults": {"test": {"dependsOn": ["^build"]}}}', /nx graph --file/],
    ['[{"id": 1, "deps": [{"id": 2, "type": "related"}]}]', /"related" may be no dependency/],
    ['{"nodes":[{"key":1}],"edges":[\n{"source":1,"target":1,"undirected":true}]}', /^line 2.*undirected/],
    ['{"options":{"type":"undirected"},"nodes":[{"key":1}],"edges":[{"source":1,"target":1}]}', /undirected/],
  ])("for %j", async (content, message) => expect(await refusal(content)).toMatch(message));

  it.each(["depnds_on", "requires", "blockedBy", "prerequisites", "after", "dependency_ids", "inputs_from"])(
    "for dependencies under %s",
    async (key) => {
      const content = `[{"id": "a", "depends_on": []},\n{"id": "b", "${key}": ["a"]}]`;
      expect(await refusal(content)).toMatch(
        new RegExp(`^line 2.*"${key}" looks like a list of dependencies`),
      );
    },
  );

  it.each([
    [[{ id: "a" }, { id: "b", depends_on: [], blocked_by: "a" }], "blocked_by"],
    [{ master: { tasks: [{ id: 1, subtasks: [{ id: 1, needs: [7] }] }] } }, "needs"],
    [{ nodes: [{ id: "a" }], links: [["a", "a"]] }, "links"],
    [
      [
        { id: "a", depends_on: [] },
        { id: "b", meta: { depends_on: ["a"] } },
      ],
      "meta",
    ],
    [[{ id: "a", depends_on: [], dependsUpon: ["ghost"] }], "dependsUpon"],
    [{ tasks: [{ task_id: "a", subtasks: [{ id: "b", depends_on: ["a"] }] }] }, "subtasks"],
    [{ jobs: { a: { "runs-on": "x" }, b: { need: "a" } } }, "need"],
    [{ task_graph: { tasks: [], edges: [["a", "b"]] } }, "edges"],
  ])("for the unread dependencies in %j", async (content, key) => {
    expect(await refusal(content)).toContain(`"${key}" looks like`);
  });

  it("for a missing file and an empty folder", async () => {
    await expect(readGraphFile("no-such.json")).rejects.toThrow("no-such.json: there is no such file");
    await expect(readGraphFile(scratch())).rejects.toThrow("holds no .json or .yaml file");
  });

  it("past each limit", async () => {
    const nested = (depth) => `[{"id":"a","x":${"[".repeat(depth - 2)}${"]".repeat(depth - 2)}}]`;
    expect(brief(await read(nested(MAX_DEPTH)))).toBe("a");
    expect(await refusal(nested(MAX_DEPTH + 1))).toContain("limit of 200 levels");
    expect(await refusal(`[${"0,".repeat(MAX_VALUES + 1)}]`)).toContain("limit of 10,000,000 JSON values");
    expect(await refusal(`[${" ".repeat(MAX_BLANKS + 1)}]`)).toContain("blanks in a row");
    expect(await refusal(`[/* " */${" ".repeat(MAX_BLANKS + 1)}]`)).toContain("blanks in a row");
    expect(await refusal([{ id: "a".repeat(MAX_ID_LENGTH + 1) }])).toContain("limit of 100,000 characters");
    const path = join(scratch(), "huge");
    writeFileSync(path, "");
    truncateSync(path, MAX_BYTES + 1);
    await expect(readGraphFile(path)).rejects.toThrow("limit of 256 MiB");
  });
});

it("a workload merges duplicates, leaves out dangling edges, keeps cycles, and says so", async () => {
  const edges = ["ab", "ba", "ab", "xa", "ay"].map(([source, target]) => ({ source, target }));
  const file = await read({ nodes: [{ key: "a" }, { key: "b" }, { key: "a" }], edges });
  expect(brief(file)).toBe("a←b←x b←a←a a");
  const workload = toWorkload({ ...file, name: "g" });
  expect(brief(workload)).toBe("a←b b←a");
  expect(workload.warnings).toEqual([
    'g: left out 2 dangling dependencies ("a" on "x", "y" on "a")',
    'g: merged the tasks of 1 duplicate id ("a")',
  ]);
});
