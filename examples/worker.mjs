// dagcheck run examples/tasks.json --tools examples/worker.mjs
import { setTimeout as sleep } from "node:timers/promises";

/** Called once for each task. `outputs` holds what its dependencies returned, by id. */
export async function worker(task, outputs) {
  await sleep(20);
  return { did: task.description, using: Object.values(outputs).map(({ did }) => did) };
}
