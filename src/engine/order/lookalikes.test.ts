import { expect, test } from "vitest";
import { executePlan, runGraph, runTasks, sortNodes } from "../../index.js";

const run = () => {};
const withFields = (fields) =>
  runGraph([
    { id: "a", run },
    { id: "x", run },
    { id: "b", run, ...fields },
  ]);

test.each([
  [{ dependson: ["a"] }, "dependsOn"],
  [{ "depends-on": "typo" }, "dependsOn"],
  [{ dependOn: ["a"] }, "dependsOn"],
  [{ needs: ["a"] }, "dependsOn"],
  [{ after: "a", dependsOn: ["x"] }, "dependsOn"],
  [{ attemps: 3 }, "attempts"],
  [{ retries: 3 }, "attempts"],
  [{ allow_failure: true }, "allowFailure"],
  [{ alwasy: true }, "always"],
  [{ joins: true }, "join"],
  [{ inputs: {} }, "inputMap"],
])("a step with %j is refused, and told of %s", async (fields, meant) => {
  const message = `step "b" has the unknown field "${Object.keys(fields)[0]}"; did you mean "${meant}"?`;
  await expect(withFields(fields)).rejects.toThrow(new TypeError(message));
});

test.each([
  { description: "text", name: "b", coin: 1, attempted: true, dependents: ["a"] },
  { requires: ["a GPU"] },
  { needs: ["a"], dependsOn: ["a"] },
  { dependencies: ["left-pad"], dependsOn: ["a"] },
  { retries: 1, attempts: 2 },
  { deps: [], retry: undefined },
])("a step may have fields of its own: %j", async (fields) => {
  expect((await withFields(fields)).ok).toBe(true);
});

test("nodes, plans and tasks are checked too", async () => {
  expect(() => sortNodes([{ id: "b", needs: [1] }, { id: "1" }])).toThrow('did you mean "depends_on"?');
  await expect(executePlan([{ id: "a", tool: "add", args: {} }])).rejects.toThrow(
    'did you mean "arguments"?',
  );
  const tasks = [{ task_id: "1" }, { task_id: "2", blocked_by: ["1"] }];
  await expect(runTasks({ tasks }, run)).rejects.toThrow('did you mean "depends_on"?');
});
