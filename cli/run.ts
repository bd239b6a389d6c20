import type { Command } from "commander";
import type { RunStep, RunTask } from "../graphs/files/read-run.js";
import { visible } from "../text/visible.js";
import { loadTools, loadWorker } from "./tools-module.js";

export function registerRun(program: Command): void {
  program
    .command("run")
    .description("run a plan or a planner's tasks with the engine")
    .argument("<file>", 'a plan, or {"tasks": [...]}; - for stdin')
    .option("--tools <module>", "a JavaScript file that exports a plan's tools, or a worker for tasks")
    .addHelpText(
      "after",
      `
Examples:
  dagcheck run plan.json                        with add, divide, get_weather and lookup_doc
  dagcheck run plan.json --tools tools.mjs      also with each function that the module exports
  dagcheck run tasks.json                       print the tasks by level
  dagcheck run tasks.json --tools worker.mjs    run each through worker(task, outputs)

Results are JSON on stdout. Exits 0 if no step fails, 1 if the file is refused or a step
fails, 2 if the file or the module cannot be read.`,
    )
    .action(run);
}

async function run(path: string, { tools }: { tools?: string }): Promise<void> {
  const { readRunFile } = await import("../graphs/files/read-run.js");
  const { RefusalError } = await import("../src/engine/order/refusals.js");
  const file = await readRunFile(path);
  process.once("beforeExit", reportStall);
  try {
    const ok = "plan" in file ? await runPlan(file.plan, tools) : await runPlannerTasks(file.tasks, tools);
    process.exitCode = ok ? 0 : 1;
  } catch (error) {
    if (!(error instanceof RefusalError)) throw error;
    console.error(`dagcheck: refused: ${visible(error.message)}`);
    process.exitCode = 1;
  } finally {
    process.off("beforeExit", reportStall);
  }
  // The tools may hold a timer or a connection, which would keep this process alive.
  for (const stream of [process.stdout, process.stderr])
    await new Promise((resolve) => stream.write("", resolve));
  process.exit();
}

/** Node would otherwise leave in silence once nothing is left that could settle a tool's promise. */
function reportStall(): void {
  console.error(
    "dagcheck: the run cannot finish: the tools module is waiting on a promise that never settles",
  );
  process.exit(1);
}

async function runPlan(plan: RunStep[], module: string | undefined): Promise<boolean> {
  const { executePlan, sandbox } = await import("../src/index.js");
  const own = module === undefined ? {} : await loadTools(module);
  const { order, results } = await executePlan(plan, { ...sandbox, ...own });
  printResults(
    `"order": ${JSON.stringify(order)}`,
    order.map((id) => [id, JSON.stringify(results[id])]),
  );
  const failed = order.filter((id) => results[id]?.status === "error");
  for (const id of failed) reportFailure("step", id, String(results[id]?.output));
  return failed.length === 0;
}

async function runPlannerTasks(tasks: RunTask[], module: string | undefined): Promise<boolean> {
  const { runTasks, taskLevels } = await import("../src/engine/graph/planner-tasks.js");
  if (module === undefined) {
    const descriptions = new Map(tasks.map(({ task_id, description }) => [task_id, description]));
    const lines = taskLevels({ tasks }).flatMap((ids, level) => [
      `level ${level}`,
      ...ids.map((id) => `  ${id}  ${descriptions.get(id)}`.trimEnd()),
    ]);
    print(lines.length > 0 ? lines : ["no tasks"]);
    return true;
  }
  const { stringify } = await import("lossless-json");
  const { describeThrown } = await import("../src/engine/plan/dispatch.js");
  const finished: [string, string][] = [];
  const { ok } = await runTasks({ tasks }, await loadWorker(module), {
    onFinish(id, result) {
      const { stamp: _, ...shown } =
        result.status === "error" ? { ...result, error: describeThrown(result.error) } : result;
      if (result.status === "error") reportFailure("task", id, describeThrown(result.error));
      try {
        finished.push([id, stringify(shown) as string]);
      } catch {
        finished.push([id, JSON.stringify({ status: result.status, output: "(cannot be written as JSON)" })]);
      }
    },
  });
  printResults(`"ok": ${ok}`, finished);
  return ok;
}

function reportFailure(part: string, id: string, cause: string): void {
  console.error(visible(`dagcheck: ${part} ${JSON.stringify(id)} failed: ${cause.replace(/^error: /, "")}`));
}

/** One JSON object, with a line for each step. */
function printResults(summary: string, results: [id: string, json: string][]): void {
  const lines = results.map(
    ([id, json], at) => `    ${JSON.stringify(id)}: ${json}${at < results.length - 1 ? "," : ""}`,
  );
  print(["{", `  ${summary},`, '  "results": {', ...lines, "  }", "}"]);
}

function print(lines: string[]): void {
  // Joined, the outputs could be longer than a string may be.
  for (const line of lines) process.stdout.write(`${visible(line)}\n`);
}
