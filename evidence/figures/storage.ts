import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { median } from "simple-statistics";
import { count, duration } from "../../bench/report/numbers.js";
import { now, ownProcessorTime, type Timing } from "../../bench/subjects/subject.js";
import { openTodoList, type TodoList } from "../../src/index.js";
import { type FigureOptions, table } from "./figures.js";

const ROUNDS = 50;
const WHOLE_LIST_ROUNDS = 5;

/** The timings of each kind of call, by its label. */
type Times = Map<string, Timing[]>;

async function time<T>(times: Times, label: string, call: () => T): Promise<Awaited<T>> {
  const [start, used] = [now(), ownProcessorTime()];
  const result = await call();
  const timing = { processor: ownProcessorTime() - used, elapsed: now() - start };
  times.set(label, [...(times.get(label) ?? []), timing]);
  return result;
}

/** Adds a chain of ten to the list, and times one of each call on it. */
async function timeSmallCalls(todo: TodoList, times: Times): Promise<void> {
  const { id } = todo.addTask("task");
  for (let last = id; last < id + 9; last++)
    await time(times, "`addTask`", () => todo.addTask("task", [last]));
  await time(times, "`getTask`", () => todo.getTask(id));
  await time(times, "Failing ten", () => todo.changeTaskStatus(id, "FAILED"));
}

async function timeCalls(size: number, sync: boolean): Promise<Times> {
  const folder = mkdtempSync(join(tmpdir(), "dagcheck-figures-"));
  const file = join(folder, "tasks.db");
  const times: Times = new Map();
  try {
    const built = await openTodoList(file, { sync: false });
    for (let id = 1; id <= size; id++) built.addTask("task", id === 1 ? [] : [id - 1]);
    built.close();
    const todo = await time(times, "Opening", () => openTodoList(file, { sync }));
    for (let repeat = 0; repeat < ROUNDS; repeat++) await timeSmallCalls(todo, times);
    for (let repeat = 0; repeat < WHOLE_LIST_ROUNDS; repeat++) {
      await time(times, "Failing all", () => todo.changeTaskStatus(1, "FAILED"));
      todo.retryTask(1);
    }
    todo.close();
  } finally {
    rmSync(folder, { recursive: true });
  }
  return times;
}

export async function measure({ small }: FigureOptions): Promise<string> {
  const size = small ? 100 : 30_000;
  const [synced, unsynced] = [await timeCalls(size, true), await timeCalls(size, false)];
  const cells = (timings: Timing[] = []): string[] =>
    (["processor", "elapsed"] as const).map((clock) =>
      duration(median(timings.map((timing) => timing[clock] as number))),
    );
  return table([
    [`${count(size)} tasks`, "Processor", "Elapsed", "`sync: false`, processor", "elapsed"],
    ...[...synced].map(([label, timings]) => [label, ...cells(timings), ...cells(unsynced.get(label))]),
  ]);
}
