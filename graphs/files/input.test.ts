import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { scratch } from "../../cli/fixtures/dagcheck.js";
import { inspect } from "../inspect/inspect.js";
import { inspectionText } from "../inspect/text.js";
import { brief } from "./fixtures/read.js";
import { readGraphFile } from "./read-graph.js";
import { readRunFile } from "./read-run.js";

function folder(files) {
  const path = scratch();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(path, name), text);
  return path;
}

it("a folder holds a task in each file, in JSON or YAML", async () => {
  const path = folder({ "10.yml": "id: 10\ndeps: [9]", "9.json": '{"id": 9}', ".lock": "", "notes.md": "x" });
  const file = await readGraphFile(path);
  expect([brief(file), file.warnings[0].message]).toEqual(["9 10←9", expect.stringContaining('"notes.md"')]);
  expect(await readRunFile(folder({ "a.json": '{"task_id": "a"}' }))).toMatchObject({
    tasks: [{ task_id: "a" }],
  });
});

it("a problem in a folder is placed in its file", async () => {
  const path = folder({
    "a.json": '{"id": "a"}\n',
    "b.json": '\n{"id": "b", "deps": ["zz"]}',
    "c.json": '{"id": "a"}',
  });
  const text = inspectionText(inspect(await readGraphFile(path)).inspection);
  expect(text).toContain('a.json, line 1: "a" is defined 2 times, also in c.json');
  expect(text).toContain('b.json, line 2: "b" depends on "zz"');
});

it.each([
  ['\n{"id":', /b\.json, line 2.*cut short/],
  ['\n{"tasks": []}', /b\.json, line 2.*no "id".*read as one task/],
  ["[]", /b\.json, line 1.*must be an object/],
])("a folder with a file of %j is refused", (text, cause) =>
  expect(readGraphFile(folder({ "a.json": '{"id": "a"}', "b.json": text }))).rejects.toThrow(cause),
);
