import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { LosslessNumber } from "lossless-json";
import { expect, it } from "vitest";
import { scratch } from "../../cli/fixtures/dagcheck.js";
import { readRunFile } from "./read-run.js";

function read(text) {
  const path = join(scratch(), "run");
  writeFileSync(path, text);
  return readRunFile(path);
}

const readArguments = async (text) =>
  (await read(`[{"id":1,"tool":"t","arguments":${text}}]`)).plan[0].arguments;

it("a plan is read as a model writes it", async () => {
  expect(
    await read('Plan:\n```json\n{"steps": [{"id": 2, "tool": "add", "dependsOn": [1],},]}\n```'),
  ).toEqual({
    plan: [{ id: "2", tool: "add", arguments: {}, depends_on: ["1"] }],
  });
});

it("a planner's tasks are read with their descriptions", async () => {
  expect(
    await read('{"tasks": [{"task_id": 1, "description": "d"}, {"id": "2", "depends_on": null}]}'),
  ).toEqual({
    tasks: [
      { task_id: "1", description: "d", depends_on: [] },
      { task_id: "2", description: "", depends_on: [] },
    ],
  });
});

it("a plan is run with the dependencies of a table, wherever its steps are", async () => {
  const calls = ["a", "b"].map((id) => ({ step_id: id, tool: "t" }));
  const { plan } = await read(JSON.stringify({ job: { calls, dependencies: { a: ["b"] } } }));
  expect(plan.map(({ id, depends_on }) => [id, depends_on])).toEqual([
    ["a", ["b"]],
    ["b", []],
  ]);
});

it("a number stays as written where JavaScript would change it", async () => {
  const kept = ["3.0", "1e3", "-0", "9007199254740993", "100000000000000000000", "1e400"];
  expect(await readArguments(`{"a": [3, -2.5, true, null, "3.0"], "b": {"c": [${kept}]}}`)).toStrictEqual({
    a: [3, -2.5, true, null, "3.0"],
    b: { c: kept.map((text) => new LosslessNumber(text)) },
  });
});

it("YAML's scalars are arguments of their types, unless readers of YAML disagree on them", async () => {
  const step = (value) => read(`- {id: a, tool: t, arguments: {x: ${value}}}`);
  expect((await step("[True, ~, no, 2, !!str 3]")).plan[0].arguments.x).toEqual([true, null, "no", 2, "3"]);
  await expect(step("010")).rejects.toThrow("010 is a number only in YAML");
});

it("__proto__ is a key like any other", async () => {
  const args = await readArguments('{"__proto__": {"a": 1}}');
  expect([Object.keys(args), args.a]).toEqual([["__proto__"], undefined]);
});

it.each([
  ['[{"id": "a"}]', 'this step has no "tool"'],
  ['[{"id": "a", "tool": "t", "args": {"x": 1}}]', '"args" is not read'],
  ['[{"id": "a", "tool": "t", "arguments": [1]}]', '"arguments" must be an object, not a list'],
  ['[{"id": "a", "tool": "t", "arguments": {"x": 1,\n"x": 2}}]', 'line 2, column 6: "x" is given twice'],
  ['{"tasks": [{"task_id": "a", "description": {}}]}', '"description" must be a string'],
  ['{"steps": [{"id": 1}, {"id": 2}], "edges": [{"from": 1, "to": 2}]}', "to run it, give each task its own"],
  ['{"tasks": [{"id": "a"}], "deps": {"b": ["a"], "a": []}}', '"b" has dependencies here, but is not a task'],
  ['{"parent_map": {}}', "the dbt format names nothing to run"],
])("%s is refused with its cause", (text, cause) => expect(read(text)).rejects.toThrow(cause));
