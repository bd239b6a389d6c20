import { fromDebian, fromNpm } from "./installations.js";
import type { Subject } from "./subject.js";

function tracker(id: string): Pick<Subject, "id" | "command" | "budget" | "timeout"> {
  return { id, command: ["node", `dist/evidence/systems/trackers/${id}.js`], budget: 300, timeout: 60_000 };
}

export const TASKWARRIOR: Subject = {
  ...tracker("taskwarrior"),
  installation: fromDebian("taskwarrior", "task"),
  note: "`task next` ranks blocked tasks too, so `next` is not claimed. Its docs promise nothing about a kill.",
  findings: [
    {
      title: "Taskwarrior accepts some cycles",
      requirements: ["board.refuses-cycles"],
      kind: "difference",
      explanation:
        "It misses a cycle if two tasks on it share a dependency and the random UUIDs fall in a certain order. " +
        "It refuses other cycles, but its manual promises nothing about them.",
      reproduction: "taskwarrior-cycle.sh",
      prints: ["Modified 1 task."],
    },
  ],
};

export const TRACKERS: Subject[] = [
  {
    ...tracker("task-master"),
    installation: fromNpm("task-master-ai"),
    note:
      "It is driven through its MCP server, which refuses a cycle by exiting. To save a restart, the adapter turns " +
      "that exit into an error. For the ready tasks it calls the function behind `task-master list --ready`. A task " +
      "gets its dependencies on subtasks by `add_dependency`.",
    findings: [
      {
        title: "Task Master leaves tasks waiting for one that was removed",
        requirements: ["board.remove", "board.done-frees"],
        kind: "defect",
        explanation:
          "Once `add_dependency` or `set_task_status` has been called, `remove_task` leaves the removed id among " +
          "the dependencies of other tasks. They stay blocked.",
        docs: {
          quote: "The command automatically cleans up dependency references in other tasks.",
          source: "assets/rules/taskmaster.mdc in its package",
        },
        reproduction: "task-master-remove.sh",
        prints: ["first on [2]"],
      },
      {
        title: "Task Master keeps a task waiting for a subtask that is done",
        requirements: ["board.subtasks"],
        kind: "defect",
        explanation:
          "`add_dependency` lets a task depend on a subtask, but `list --ready` looks for dependencies only among " +
          "whole tasks. It calls the subtask non-existent, and never shows the task as ready.",
        docs: {
          quote: "Dependencies can now be created in both directions between any task levels.",
          source: "CHANGELOG.md in its package",
        },
        reproduction: "task-master-subtask.sh",
        prints: ["1.1 is done, and 2 is pending on [1.1]", "ready: [3]"],
      },
      {
        title: "Task Master's `next_task` waits for a cancelled task",
        requirements: ["board.next"],
        kind: "defect",
        explanation:
          "`list --ready` counts a cancelled dependency as satisfied, but the MCP tool `next_task` does not.",
        docs: {
          quote:
            "Cancelled tasks now correctly count toward project completion (e.g., 14 done + 1 cancelled = 100%, " +
            "not 93%) and satisfy dependencies for dependent tasks, preventing permanent blocks.",
          source: "CHANGELOG.md in its package",
        },
        reproduction: "task-master-next.sh",
        prints: ["No eligible next task found"],
      },
      {
        title: "Task Master keeps a repeated dependency after it is removed",
        requirements: ["board.repeats-count-once"],
        kind: "defect",
        explanation:
          "If `add_task` is given the same id twice it stores both, and `remove_dependency` takes away only one.",
        docs: {
          quote: "The system prevents circular dependencies and duplicate dependency entries",
          source: "assets/rules/dev_workflow.mdc in its package",
        },
        reproduction: "task-master-repeat.sh",
        prints: ["first on []", "second on [1]"],
      },
    ],
  },
  TASKWARRIOR,
  {
    ...tracker("backlog-md"),
    installation: fromNpm("backlog.md"),
    note: "It is driven through its MCP server. `remove` archives a task, `held` is a custom status, and nothing is cancelled.",
    findings: [
      {
        title: "Backlog.md refuses to depend on a task whose id was used before",
        requirements: ["board.add", "board.link", "board.unlink"],
        kind: "defect",
        explanation:
          "It gives an archived task's id to the next new task, and then takes that id for ambiguous in any list of dependencies.",
        docs: {
          quote: "Note: archived task IDs can be reused by new tasks (soft delete behavior).",
          source: "the workflow overview of its MCP server",
        },
        reproduction: "backlog-md-reused-id.sh",
        prints: ["Task ID TASK-1 is ambiguous; 2 files match:"],
      },
    ],
  },
];
