import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../../../cli/fixtures/dagcheck.js";
import { openTodoList } from "../open-todo-list.js";
import { Connection } from "./connection.js";

const VERSION_1 = new URL("fixtures/version-1.db", import.meta.url);

function copy() {
  const file = join(scratch(), "tasks.db");
  copyFileSync(VERSION_1, file);
  return file;
}

function sql(file, statements) {
  const connection = new Connection(file, "rwc", 0);
  connection.exec(statements);
  connection.close();
}

const edit = (change) => (file) => writeFileSync(file, change(readFileSync(file)));

// Every release must open this file. Never regenerate it: add one for each new version.
test("a version 1 file opens, with all of its hidden state", async () => {
  const todo = await openTodoList(copy());
  expect(todo.listTasks()).toEqual([
    { id: 1, description: "fetch", status: "SUCCEEDED", dependsOn: [] },
    { id: 2, description: "build", status: "FAILED", dependsOn: [1] },
    { id: 3, description: "test", status: "FAILED", dependsOn: [2, 1] },
    { id: 4, description: "notes", status: "BLOCKED", dependsOn: [7] },
    { id: 5, description: "\0é\ud800", status: "READY_TO_EXECUTE", dependsOn: [], parent: 4 },
    { id: 6, description: "urgent", status: "READY_TO_EXECUTE", dependsOn: [], priority: -(2 ** 53 - 1) },
    { id: 7, description: "review", status: "IN_PROGRESS", dependsOn: [] },
  ]);
  expect([todo.nextTask().id, todo.failureCauses(3), todo.retryTask(2)]).toEqual([6, [2], true]);
  for (const id of [2, 5, 7]) todo.changeTaskStatus(id, "SUCCEEDED");
  expect([todo.getTask(3).status, todo.getTask(4).status]).toEqual(["READY_TO_EXECUTE", "SUCCEEDED"]);
  todo.close();
});

test.each([
  ["of a newer version", "newer", (file) => sql(file, "PRAGMA list.user_version = 2")],
  ["of another application", "foreign", (file) => sql(file, "PRAGMA list.application_id = 0")],
  ["of text", "foreign", edit(() => "buy milk\n".repeat(200))],
  ["of one byte", "foreign", edit(() => "\n")],
  ["with no version", "damaged", (file) => sql(file, "PRAGMA list.user_version = 0")],
  ["without one of its tables", "damaged", (file) => sql(file, "DROP TABLE edges")],
  ["cut short", "damaged", edit((bytes) => bytes.subarray(0, bytes.length / 2))],
  ["cut short by a byte", "damaged", edit((bytes) => bytes.subarray(0, -1))],
  ["with a page overwritten", "damaged", edit((bytes) => bytes.fill(0xff, 4096, 8192))],
  ["with an index that has lost its rows", "damaged", edit((bytes) => bytes.fill(0, 8192 + 3, 8192 + 5))],
  ["with a row deleted", "damaged", (file) => sql(file, "DELETE FROM tasks WHERE id = 3")],
  ["with an edge to nowhere", "damaged", (file) => sql(file, "INSERT INTO edges VALUES (1, 99, 0, 1)")],
  ["with a garbled description", "damaged", (file) => sql(file, "UPDATE tasks SET description = 'x'")],
])("a file %s is refused as %s, and left untouched", async (_, reason, spoil) => {
  const file = copy();
  spoil(file);
  const before = readFileSync(file);
  const message = expect.stringContaining(file);
  await expect(openTodoList(file)).rejects.toMatchObject({ name: "StorageError", reason, message });
  expect(readFileSync(file).equals(before)).toBe(true);
  expect(readdirSync(dirname(file))).toEqual(["tasks.db"]);
});

test("a refused file keeps the log that its writer left behind", async () => {
  const [source, file] = [copy(), join(scratch(), "tasks.db")];
  const writer = new Connection(source, "rwc", 0);
  writer.exec("PRAGMA list.user_version = 2");
  for (const suffix of ["", "-wal"]) copyFileSync(source + suffix, file + suffix);
  writer.close();
  const contents = () => ["", "-wal"].map((suffix) => readFileSync(file + suffix, "hex"));
  const before = contents();
  await expect(openTodoList(file)).rejects.toThrow("its format is version 2; this release reads 1");
  expect(contents()).toEqual(before);
});

test("a version 1 file opens with the calls that a kill left in its log, and is then one file", async () => {
  const [source, file] = [copy(), join(scratch(), "tasks.db")];
  const writer = new Connection(source, "rw", 0);
  writer.exec("UPDATE tasks SET priority = 5 WHERE id = 7");
  for (const suffix of ["", "-wal", "-shm"]) copyFileSync(source + suffix, file + suffix);
  writer.close();
  const todo = await openTodoList(file);
  expect([todo.getTask(7).priority, todo.addTask("a").id]).toEqual([5, 8]);
  expect(readdirSync(dirname(file))).toEqual(["tasks.db"]);
  todo.close();
});

test("a list whose log another program still uses is not opened until that lets go", async () => {
  const file = copy();
  const other = new Connection(file, "rw", 0);
  other.exec("UPDATE tasks SET priority = 5 WHERE id = 7");
  await expect(openTodoList(file, { busyTimeout: 0 })).rejects.toThrow("close it in dagcheck 0.1.0");
  setTimeout(() => other.close(), 30);
  const todo = await openTodoList(file);
  expect(todo.getTask(7).priority).toBe(5);
  todo.close();
});

test("an empty file becomes a list, whatever its name, and is one file once closed", async () => {
  const file = join(scratch(), "é %41?mode=ro#.db");
  writeFileSync(file, "");
  const todo = await openTodoList(file);
  todo.addTask("a");
  todo.close();
  todo.close();
  expect(readdirSync(dirname(file))).toEqual(["é %41?mode=ro#.db"]);
  expect(() => todo.getTask(1)).toThrow(`${file} has been closed`);
});

test("a path that cannot be a list is named in the error", async () => {
  const folder = scratch();
  mkdirSync(join(folder, "folder"));
  await expect(openTodoList(join(folder, "folder"))).rejects.toThrow(/folder .*it is a folder/);
  await expect(openTodoList(join(folder, "missing/a.db"))).rejects.toThrow(
    /a\.db .*its folder does not exist/,
  );
  await expect(openTodoList(join(folder, "a.db"), { timeout: 1 })).rejects.toThrow("unknown option");
  await expect(openTodoList(join(folder, "a.db"), { sync: "no" })).rejects.toThrow("sync must be");
  await expect(openTodoList("")).rejects.toThrow("needs the path of a file");
  await expect(openTodoList(join(folder, "a.db"), { busyTimeout: -1 })).rejects.toThrow(
    "busyTimeout must be",
  );
});

test("opening waits for a lock, but no longer than busyTimeout", async () => {
  const file = join(scratch(), "tasks.db");
  const other = new Connection(file, "rwc", 0);
  other.exec("BEGIN IMMEDIATE");
  await expect(openTodoList(file, { busyTimeout: 20 })).rejects.toMatchObject({ reason: "busy" });
  setTimeout(() => other.exec("ROLLBACK"), 30);
  const todo = await openTodoList(file);
  expect(todo.addTask("a").id).toBe(1);
  todo.close();
  other.close();
});
