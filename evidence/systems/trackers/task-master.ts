// Task Master, through its MCP server.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Board, type BoardState, serve } from "../../../conformance/index.js";
import { installed } from "./installed.js";
import { startMcpServer } from "./mcp-server.js";
import { ENV, newProject } from "./scratch.js";

interface Task {
  id: string;
  title: string;
  status: string;
  dependencies: string[];
  subtasks?: Task[];
}

const STATUSES: Record<BoardState, string> = {
  open: "pending",
  active: "in-progress",
  held: "deferred",
  done: "done",
  cancelled: "cancelled",
};
const STATES = new Map(Object.entries(STATUSES).map(([state, status]) => [status, state as BoardState]));

function projectWithoutTelemetry(): string {
  const project = newProject();
  mkdirSync(join(project, ".taskmaster"));
  writeFileSync(join(project, ".taskmaster/config.json"), '{"global": {"anonymousTelemetry": false}}');
  return project;
}

const { folder, version } = installed("task-master-ai");
const env = { ...ENV, TASK_MASTER_TOOLS: "all", TASKMASTER_SKIP_AUTO_UPDATE: "1" };
Object.assign(process.env, env);
process.chdir(projectWithoutTelemetry());

// The server refuses a cycle by exiting. An exit is turned into an error, which saves a restart of some seconds.
const THROW_ON_EXIT = 'data:text/javascript,process.exit = () => { throw new Error("the server exits"); }';
const [server, core] = await Promise.all([
  startMcpServer(process.execPath, ["--import", THROW_ON_EXIT, join(folder, "dist/mcp-server.js")], { env }),
  import(pathToFileURL(join(folder, "dist/config-manager-DTKWXIqv.js")).href),
]);
// No MCP tool lists the ready tasks. This is the function behind `task-master list --ready`.
const filterReadyTasks: (tasks: Task[]) => Task[] = core.Zt;

/** A subtask is numbered within its parent, and named by both numbers. */
function withSubtasks(task: Task): Task[] {
  return [task, ...(task.subtasks ?? []).map((subtask) => ({ ...subtask, id: `${task.id}.${subtask.id}` }))];
}

function taskMaster(projectRoot: string): Board<string> {
  const call = async (tool: string, args: object = {}) =>
    JSON.parse(await server.call(tool, { projectRoot, ...args })).data;
  const tasks = async (): Promise<Task[]> => (await call("get_tasks", { withSubtasks: true })).tasks;
  const isSubtask = (id: string): boolean => id.includes(".");

  return {
    async add(title, on, parent) {
      if (parent) return `${parent}.${(await call("add_subtask", { id: parent, title })).subtask.id}`;
      // With a description, no model is asked to write the task. `add_task` takes only whole tasks as dependencies.
      const dependencies = on.filter((other) => !isSubtask(other)).join();
      const id = `${(await call("add_task", { title, description: title, dependencies })).taskId}`;
      for (const dependsOn of new Set(on.filter(isSubtask))) await call("add_dependency", { id, dependsOn });
      return id;
    },
    set: (id, state) => call("set_task_status", { id, status: STATUSES[state] }),
    ready: async () => filterReadyTasks(await tasks()).map(({ id }) => id),
    link: (id, dependsOn) => server.refusable("add_dependency", { projectRoot, id, dependsOn }),
    unlink: (id, dependsOn) => call("remove_dependency", { id, dependsOn }),
    remove: (id) => call("remove_task", { id, confirm: true }),
    async next() {
      const { text, isError } = await server.attempt("next_task", { projectRoot });
      if (isError && text.includes("No valid tasks found")) return null;
      return JSON.parse(text).data.nextTask?.id.toString();
    },
    list: async () =>
      (await tasks()).flatMap(withSubtasks).map(({ id, title, status, dependencies }) => ({
        id,
        title,
        state: STATES.get(status) as BoardState,
        depends_on: dependencies,
      })),
    unknownId: () => "9999",
  };
}

await serve({
  name: "Task Master",
  version,
  board: {
    capabilities: [
      "start",
      "hold",
      "cancel-frees",
      "reopen",
      "link",
      "refuses-cycles",
      "unlink",
      "remove",
      "next",
      "list",
      "refuses-unknown-links",
      "subtasks",
    ],
    create: () => taskMaster(projectWithoutTelemetry()),
  },
});
await server.stop();
