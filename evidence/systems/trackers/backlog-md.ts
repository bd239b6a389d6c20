// Backlog.md, through one MCP server for each board.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Board, type BoardState, type BoardTask, serve } from "../../../conformance/index.js";
import { installed } from "./installed.js";
import { startMcpServer } from "./mcp-server.js";
import { ENV, newProject } from "./scratch.js";

/** It has no status for a cancelled task. `On Hold` is a custom one, and the last in the list means done. */
const STATUSES = new Map<BoardState, string>([
  ["open", "To Do"],
  ["active", "In Progress"],
  ["held", "On Hold"],
  ["done", "Done"],
]);
const STATES = new Map([...STATUSES].map(([state, status]) => [status, state]));

const CONFIG = `project_name: "board"
default_status: "To Do"
statuses: ${JSON.stringify([...STATUSES.values()])}
filesystem_only: true
remote_operations: false
check_active_branches: false
`;

const { folder, version } = installed(`backlog.md-${process.platform}-${process.arch}`);

/** The tasks in the text of `task_list`, which groups them under their statuses. */
function listed(text: string): Omit<BoardTask<string>, "depends_on">[] {
  return [...text.matchAll(/^(\S.*):\n((?: +.*\n?)+)/gm)].flatMap(([, status = "", lines = ""]) =>
    [...lines.matchAll(/(TASK-[\d.]+) - (t\d+)/g)].map(([, id = "", title = ""]) => ({
      id,
      title,
      state: STATES.get(status) as BoardState,
    })),
  );
}

async function backlog(cwd: string): Promise<Board<string>> {
  mkdirSync(join(cwd, "backlog/tasks"), { recursive: true });
  writeFileSync(join(cwd, "backlog/config.yml"), CONFIG);
  const server = await startMcpServer(join(folder, "backlog"), ["mcp", "start"], { cwd, env: ENV });

  /** The first level of the tree under "Depends on" in `task_view`. */
  async function dependencies(id: string): Promise<string[]> {
    const [, tree = ""] =
      /^Depends on .*\n((?:[├└│ ].*\n)*)/m.exec(await server.call("task_view", { id })) ?? [];
    return tree.match(/(?<=^[├└]─ )TASK-[\d.]+/gm) ?? [];
  }

  const dependOn = (id: string, ids: string[]) => server.refusable("task_edit", { id, dependencies: ids });

  return {
    async add(title, dependencies, parentTaskId) {
      const { text, isError } = await server.attempt("task_create", { title, dependencies, parentTaskId });
      return isError ? { refused: true } : (/^Task (TASK-[\d.]+)/m.exec(text)?.[1] as string);
    },
    set: async (id, state) => void (await server.call("task_edit", { id, status: STATUSES.get(state) })),
    // It leaves it to the user to say which of their own statuses can be worked on.
    ready: async () =>
      listed(await server.call("task_list", { ready: true, status: "To Do" })).map(({ id }) => id),
    // An edit replaces the whole list of dependencies.
    link: async (id, on) => dependOn(id, [...(await dependencies(id)), on]),
    unlink: async (id, on) =>
      dependOn(
        id,
        (await dependencies(id)).filter((other) => other !== on),
      ),
    remove: (id) => server.refusable("task_archive", { id }),
    async list() {
      const tasks: BoardTask<string>[] = [];
      for (const task of listed(await server.call("task_list", {})))
        tasks.push({ ...task, depends_on: await dependencies(task.id) });
      return tasks;
    },
    unknownId: () => "TASK-9999",
    close: server.stop,
  };
}

await serve({
  name: "Backlog.md",
  version,
  board: {
    capabilities: [
      "start",
      "hold",
      "reopen",
      "link",
      "refuses-cycles",
      "unlink",
      "remove",
      "list",
      "refuses-unknown",
      "subtasks",
    ],
    create: () => backlog(newProject()),
  },
});
