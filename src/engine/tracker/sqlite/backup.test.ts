import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { run, scratch } from "../../../../cli/fixtures/dagcheck.js";
import { openTodoList, TodoList } from "../../../index.js";
import { Connection } from "./connection.js";

async function open(file) {
  const todo = await openTodoList(file, { busyTimeout: 0 });
  onTestFinished(() => todo.close());
  return todo;
}

test("a backup is one file that holds every finished call, and nothing of a call in progress", async () => {
  const [file, folder] = [join(scratch(), "tasks.db"), scratch()];
  const todo = await open(file);
  chmodSync(file, 0o600);
  todo.addTask("a", [], { priority: 3 });
  todo.addTask("b", [], { parent: 1 });
  todo.changeTaskStatus(2, "FAILED");
  const target = join(folder, "it's é %41?#.db");
  const writer = new Connection(file, "rw", 0);
  writer.exec("BEGIN IMMEDIATE; UPDATE tasks SET priority = 9");
  todo.backup(target);
  writer.exec("COMMIT");
  writer.close();

  expect(readdirSync(folder)).toEqual(["it's é %41?#.db"]);
  expect(statSync(target).mode & 0o777).toBe(0o600);
  const copy = await open(target);
  expect([copy.getTask(1).priority, copy.failureCauses(1), copy.retryTask(2)]).toEqual([3, [2], true]);
  expect(todo.getTask(2).status).toBe("FAILED");
});

test("a backup cannot take the name of the list, or of a file that SQLite would take for its own", async () => {
  const file = join(scratch(), "tasks.db");
  const todo = await open(file);
  expect(() => todo.backup(file)).toThrow("already exists");
  for (const own of ["-journal", "-wal"])
    expect(() => todo.backup(file + own)).toThrow("SQLite reserves that name");
});

test("backups made while another process writes are each a settled list, and cost it no call", async () => {
  const file = join(scratch(), "tasks.db");
  const todo = await openTodoList(file);
  onTestFinished(() => todo.close());
  const write = `import { openTodoList } from "dagcheck"; const todo = await openTodoList(process.argv[1], { sync: false });
    for (let id = 1; id <= 1000; id++) todo.addTask("t", id > 1 ? [id - 1] : []); todo.close();`;
  const writer = run(process.execPath, ["--input-type=module", "-e", write, file]);
  for (let count = 0, size = 0; size < 1000; count++) {
    const before = todo.listTasks().length;
    todo.backup(`${file}.${count}`);
    const copy = await openTodoList(`${file}.${count}`);
    const tasks = copy.listTasks();
    copy.close();
    size = tasks.length;
    expect(size).toBeGreaterThanOrEqual(before);
    expect(tasks).toEqual(todo.listTasks().slice(0, size));
    await sleep(30);
  }
  expect(await writer).toMatchObject({ code: 0, stderr: "" });
});

test.each(["copy.db", "copy.db-wal", "copy.db-journal"])("an existing %s is left as it is", async (name) => {
  const folder = scratch();
  const todo = await open(join(scratch(), "tasks.db"));
  writeFileSync(join(folder, name), "mine");
  expect(() => todo.backup(join(folder, "copy.db"))).toThrow(`${name} already exists`);
  expect(readdirSync(folder)).toEqual([name]);
  expect(readFileSync(join(folder, name), "utf8")).toBe("mine");
});

test("a backup that cannot be made says why, and leaves nothing behind", async () => {
  const folder = scratch();
  const todo = await open(join(scratch(), "tasks.db"));
  symlinkSync("nowhere", join(folder, "link"));
  const refusal = (reason) => expect.objectContaining({ name: "StorageError", reason });
  expect(() => todo.backup(join(folder, "link"))).toThrow(refusal("io"));
  expect(() => todo.backup(join(folder, "missing/copy.db"))).toThrow("its folder does not exist");
  expect(() => todo.backup()).toThrow("needs the path of a file");
  expect(() => new TodoList().backup(join(folder, "copy.db"))).toThrow("a list in memory has no file");
  todo.close();
  expect(() => todo.backup(join(folder, "copy.db"))).toThrow(refusal("closed"));
  expect(readdirSync(folder)).toEqual(["link"]);
});
