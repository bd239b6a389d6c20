import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { run, scratch } from "../../../../cli/fixtures/dagcheck.js";
import { openTodoList } from "../open-todo-list.js";
import { TodoList } from "../todo-list.js";
import { Connection } from "./connection.js";

const newFile = () => join(scratch(), "tasks.db");

async function open(file, options?) {
  const todo = await openTodoList(file, { sync: false, ...options });
  onTestFinished(() => todo.close());
  return todo;
}

/** Arguments that make Node run `body` against the built package. */
const program = (body, file) => [
  "--input-type=module",
  "-e",
  `import { openTodoList } from "dagcheck"; const file = process.argv[1]; ${body}`,
  file,
];

async function inProcess(body, file) {
  const { stdout, stderr } = await run(process.execPath, program(body, file));
  expect(stderr).toBe("");
  return stdout && JSON.parse(stdout);
}

test("SQLite is loaded by the first stored list, and not before", async () => {
  const body = `const loaded = () => process.report.getReport().sharedObjects.some((name) => name.includes("@libsql"));
    const before = loaded(); await openTodoList(file); console.log([before, loaded()]);`;
  expect(await inProcess(body, newFile())).toEqual([false, true]);
});

test("a call that has returned survives SIGKILL", async () => {
  const file = newFile();
  const body = `const todo = await openTodoList(file); todo.addTask("a"); todo.addTask("b", [1]);
    todo.changeTaskStatus(1, "FAILED"); process.kill(process.pid, "SIGKILL");`;
  await inProcess(body, file);
  expect((await open(file)).failureCauses(2)).toEqual([1]);
});

test("processes that create one file together lose no update and claim no task twice", async () => {
  const file = newFile();
  const body = `await import("libsql"); await new Promise((go) => setTimeout(go, Math.max(1, ${Date.now() + 700} - Date.now())));
    const todo = await openTodoList(file); const claimed = [];
    for (let i = 0; i < 50; i++) todo.addTask("t");
    for (let task; (task = todo.claimTask()); claimed.push(task.id)) todo.changeTaskStatus(task.id, "SUCCEEDED");
    todo.close(); console.log(JSON.stringify(claimed));`;
  const claimed = (await Promise.all([1, 2, 3, 4].map(() => inProcess(body, file)))).flat();
  expect(claimed.sort((a, b) => a - b)).toEqual(Array.from({ length: 200 }, (_, index) => index + 1));
  expect((await open(file)).renderCompact()).toBe("# tasks=200 SUCCEEDED=200 next=- omitted=0");
});

test("reading the file of an open list loses no call of another process", async () => {
  const file = newFile();
  const todo = await open(file);
  todo.addTask("a");
  for (const name of readdirSync(dirname(file))) readFileSync(join(dirname(file), name));
  await inProcess(`const todo = await openTodoList(file); todo.addTask("b"); todo.close();`, file);
  todo.addTask("c");
  await inProcess(`(await openTodoList(file)).addTask("d"); process.kill(process.pid, "SIGKILL");`, file);
  todo.close();
  expect((await open(file)).listTasks().map((task) => task.description)).toEqual([..."abcd"]);
});

test("a read of the file in the middle of a call lets no other process in", async () => {
  const file = newFile();
  const todo = await open(file);
  const body = `await openTodoList(file, { busyTimeout: 5 }).catch(({ reason }) => process.stdout.write(reason));`;
  let refusal = "";
  function countTokens() {
    readFileSync(file);
    refusal ||= execFileSync(process.execPath, program(body, file), { encoding: "utf8" });
    return 1;
  }
  todo.renderCompact({ budget: 10, countTokens });
  expect(refusal).toBe("busy");
});

test("a change is flushed in full by default", async () => {
  const transaction = vi.spyOn(Connection.prototype, "transaction");
  await open(newFile(), { sync: undefined });
  const [connection] = transaction.mock.contexts;
  transaction.mockRestore();
  const settings = ["list.synchronous", "fullfsync", "list.journal_mode"];
  expect(settings.map((name) => connection.value(`PRAGMA ${name}`))).toEqual([3, 1, "delete"]);
});

test("behind another program's long read, a write gives up after busyTimeout and nothing piles up", async () => {
  const file = newFile();
  const todo = await open(file, { busyTimeout: 10 });
  const other = new Connection(file, "ro", 0);
  other.transaction("read", () => {
    expect(todo.listTasks()).toEqual([]);
    expect(() => todo.addTask("a")).toThrow(expect.objectContaining({ reason: "busy" }));
    expect(readdirSync(dirname(file))).toEqual(["tasks.db"]);
  });
  other.close();
  expect(todo.addTask("a").id).toBe(1);
});

test("a full database refuses a call whole, and goes on when there is room", async () => {
  const transaction = vi.spyOn(Connection.prototype, "transaction");
  const todo = await open(newFile());
  const [connection] = transaction.mock.contexts;
  transaction.mockRestore();
  todo.addTask("a");
  connection.exec("PRAGMA list.max_page_count = 1");
  const add = () => todo.addTask("x".repeat(50_000), [], { parent: 1 });
  expect(add).toThrow(expect.objectContaining({ reason: "full" }));
  expect(todo.listTasks()).toMatchObject([{ status: "READY_TO_EXECUTE" }]);
  connection.exec("PRAGMA list.max_page_count = 1000");
  expect(add().id).toBe(2);
});

test("when the system refuses a commit, the list and the file still agree", async () => {
  const file = newFile();
  const body = `const todo = await openTodoList(file); let added = 0;
    try { for (;;) added = todo.addTask("t".repeat(10_000), added ? [added] : []).id; }
    catch ({ name }) { console.log(JSON.stringify({ name, added, tasks: todo.listTasks() })); }`;
  const limited = ["-c", 'ulimit -f 400 && exec "$@"', "sh", process.execPath, ...program(body, file)];
  const { name, added, tasks } = JSON.parse((await run("sh", limited)).stdout);
  expect(name).toBe("StorageError");
  expect(added).toBeGreaterThan(0);
  expect(tasks).toHaveLength(added);
  expect((await open(file)).listTasks()).toEqual(tasks);
});

test("a read-only file can be read, refuses a change, and takes one when it is writable again", async () => {
  const file = newFile();
  copyFileSync(new URL("fixtures/version-1.db", import.meta.url), file);
  // Permissions do not bind root, so that user hands the file over and becomes its new owner.
  const body = `const fs = await import("node:fs"); (await openTodoList(file + "2")).close();
    if (process.getuid() === 0) { fs.chownSync(file, 65534, 65534); process.setuid(65534); }
    fs.chmodSync(file, 0o444); let todo = await openTodoList(file); const seen = [];
    try { todo.claimTask(); } catch ({ reason }) { seen.push(reason, todo.getTask(6).status); }
    todo.close(); fs.chmodSync(file, 0o644); todo = await openTodoList(file);
    console.log(JSON.stringify([...seen, todo.claimTask().status]));`;
  chmodSync(dirname(file), 0o777);
  expect(await inProcess(body, file)).toEqual(["read-only", "READY_TO_EXECUTE", "IN_PROGRESS"]);
});

test("damage that appears while a list is open is an error that undoes the call", async () => {
  const file = newFile();
  const todo = await open(file);
  for (const dependsOn of [[], [1], [2], []]) todo.addTask("t", dependsOn);
  const other = new Connection(file, "rwc", 0);
  other.exec("DELETE FROM tasks WHERE id = 3; UPDATE tasks SET description = 'x' WHERE id = 4");
  other.close();
  expect(() => todo.changeTaskStatus(1, "FAILED")).toThrow("is damaged (task 3 is missing)");
  expect(todo.getTask(2).status).toBe("BLOCKED");
  expect(() => todo.getTask(4)).toThrow("is damaged (the description of task 4 is not JSON)");
});

test("large calls, which read and write many tasks at a time, agree with a list in memory", async () => {
  const lists = [new TodoList(), await open(newFile())];
  const picks = fc.sample(fc.noBias(fc.nat()), { seed: 1, numRuns: 4000 });
  const upTo = (most) => (picks.pop() % most) + 1;
  const both = (call) => expect(call(lists[1])).toEqual(call(lists[0]));
  for (let id = 1; id <= 900; id++) {
    // A chain gives runs of ids, and the random part scattered ones.
    const dependsOn = id <= 5 ? [] : id <= 300 ? [id - 1] : [upTo(id - 1), upTo(id - 1)];
    both((todo) => todo.addTask("t", dependsOn));
  }
  for (let count = 0; count < 30; count++) {
    const parent = upTo(900);
    both((todo) => todo.addTask("part", [], { parent }));
  }
  for (const id of [901, 200, 1, 5, 902])
    both((todo) => [todo.changeTaskStatus(id, "FAILED"), todo.renderCompact()]);
  for (const id of [5, 901, 1, 902, 200]) both((todo) => [todo.retryTask(id), todo.listTasks()]);
  both((todo) => [todo.addDependency(6, 300), todo.changeTaskStatus(5, "SUCCEEDED"), todo.listTasks()]);
});

test("a cascade through a block with too many edges to read at once reaches every task", async () => {
  const todo = await open(newFile());
  const above = [];
  for (let id = 1; id <= 140; id++) above.push(todo.addTask("t", above).id);
  todo.changeTaskStatus(1, "FAILED");
  expect(todo.renderCompact()).toMatch(/^# tasks=140 FAILED=140 .*lost=139$/s);
  todo.retryTask(1);
  expect(todo.renderForLlm()).toMatch(/^# tasks=140 BLOCKED=139 /);
});

test("no query of a call scans a table", async () => {
  const file = newFile();
  const todo = await open(file);
  const spies = [vi.spyOn(Connection.prototype, "row"), vi.spyOn(Connection.prototype, "run")];
  todo.addTask("a");
  todo.addTask("b", [], { parent: 1 });
  todo.addTask("c", [1]);
  todo.addDependency(3, 2);
  todo.changeTaskStatus(todo.claimTask().id, "FAILED");
  todo.failureCauses(3);
  todo.retryTask(2);
  for (let id = 4; id < 40; id++) todo.addTask("d", [id - 1]);
  todo.changeTaskStatus(3, "FAILED");
  const queries = new Set(spies.flatMap((spy) => spy.mock.calls.map(([sql]) => sql)));
  vi.restoreAllMocks();

  const { default: Database } = await import("libsql");
  const database = new Database(file);
  const steps = [...queries].flatMap((sql) => database.prepare(`EXPLAIN QUERY PLAN ${sql}`).all([]));
  expect(queries.size).toBeGreaterThan(8);
  // The partial index holds only ready tasks, in order, and the query stops at its first entry. The others are not tables.
  const scans = steps
    .map((step) => step.detail)
    .filter((step) => /^SCAN (?!.*INDEX ready|json_each|\(subquery)/.test(step));
  expect(scans).toEqual([]);
});
