// node examples/planner.mjs
// Tasks 2 and 3 overlap, and task 4 runs once, after both.
import { readFileSync } from "node:fs";
import { runTasks } from "dagcheck";
import { worker } from "./worker.mjs";

const planned = JSON.parse(readFileSync(new URL("tasks.json", import.meta.url), "utf8"));

const { results } = await runTasks(planned, worker, {
  onStart: (id) => console.log(`start ${id}`),
  onFinish: (id, { status }) => console.log(`${status} ${id}`),
});
console.log(JSON.stringify(results["4"].output));
