import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { median } from "simple-statistics";
import { count, duration, figure } from "../../bench/report/numbers.js";
import { openTodoList, type TodoList } from "../../src/index.js";
import { type FigureOptions, table } from "./figures.js";

const ROUNDS = 50;
const WHOLE_LIST_ROUNDS = 5;

/** The nanoseconds that each kind of call took, by its label. */
type Times = Map<string, number[]>;

function time(times: Times, label: string, call: () => unknown): void {
  const start = performance.now();
  call();
  times.set(label, [...(times.get(label) ?? []), 1e6 * (performance.now() - start)]);
}

/** Adds a chain of ten to the list, and times one of each call on it. */
function timeSmallCalls(todo: TodoList, times: Times): void {
  const { id } = todo.addTask("task", [], { priority: -1 });
  for (let last = id; last < id + 9; last++) time(times, "`addTask`", () => todo.addTask("task", [last]));
  time(times, "`getTask`", () => todo.getTask(id));
  time(times, "`claimTask`", () => todo.claimTask());
  time(times, "Fail 10 tasks", () => todo.changeTaskStatus(id, "FAILED"));
  time(times, "Retry them", () => todo.retryTask(id));
  todo.changeTaskStatus(id, "FAILED");
}

export async function measure({ small }: FigureOptions): Promise<string> {
  const sizes = small ? [100, 1000] : [1000, 10_000, 100_000];
  const folder = mkdtempSync(join(tmpdir(), "dagcheck-figures-"));
  const columns: Map<string, string>[] = [];
  try {
    for (const size of sizes) {
      const file = join(folder, `${size}.db`);
      const built = await openTodoList(file, { sync: false });
      for (let id = 1; id <= size; id++) built.addTask("task", id === 1 ? [] : [id - 1]);
      built.close();
      const bytes = statSync(file).size;

      const start = performance.now();
      const todo = await openTodoList(file);
      const times = new Map([["`openTodoList`", [1e6 * (performance.now() - start)]]]);
      for (let repeat = 0; repeat < ROUNDS; repeat++) timeSmallCalls(todo, times);
      for (let repeat = 0; repeat < WHOLE_LIST_ROUNDS; repeat++) {
        time(times, "Fail the whole list, a chain", () => todo.changeTaskStatus(1, "FAILED"));
        todo.retryTask(1);
      }
      todo.close();
      const column = new Map([...times].map(([label, samples]) => [label, duration(median(samples))]));
      columns.push(column.set("Bytes a task in the file", figure(bytes / size)));
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  const labels = [...(columns[0]?.keys() ?? [])];
  return table([
    ["Tasks in the file", ...sizes.map(count)],
    ...labels.map((label) => [label, ...columns.map((column) => column.get(label) as string)]),
  ]);
}
