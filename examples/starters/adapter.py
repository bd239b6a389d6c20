"""A module for dagcheck. It passes as written. Call your own code at each place marked YOUR CODE.

Any function or method may be async. You may print. The rules are in dagcheck's spec/ folder.
"""

from __future__ import annotations

# region plan
import json

# endregion
# region graph
from collections.abc import Callable

# endregion
# region tracker
from dataclasses import dataclass
from enum import IntEnum

# endregion
# region order plan graph
from typing import TypedDict, TypeVar

# endregion
# YOUR CODE: claim what your code can do. Each claim adds requirements.
# region order
# order: stable, validates, scale
# endregion
# region plan
# plan: scale
# endregion
# region tracker
# tracker: forced or strict, durable, shared, scale. The others follow from methods, such as retry_task.
# endregion
# region board
# board: start, hold, cancel-frees or cancel-blocks, reopen, refuses-cycles, guards-start, guards-done,
# refuses-unknown, refuses-unknown-links, subtasks, durable, shared. The others follow from methods, such as link.
# endregion
# region graph
# graph: validates, parallel, eager, continue or fail-fast, results, limit, refs, templates, attempts,
# allow-failure, always, skips, joins, empty-steps, targets, resume, rerun, durable, scale
# endregion
CAPABILITIES: list[str] = []
# Bounds and conventions that are not faults, such as {"workers": 8, "nodes": 50, "avoid": ["cycles"]}.
LIMITS: dict[str, object] = {}
# region order plan graph


class Node(TypedDict):
    id: str
    depends_on: list[str]


N = TypeVar("N", bound=Node)


def stand_in_sort(nodes: list[N]) -> list[N]:
    done: dict[str, N] = {}
    for _ in nodes:
        ready = (node for node in nodes if node["id"] not in done and done.keys() >= {*node["depends_on"]})
        if not (node := next(ready, None)):
            raise ValueError("a cycle, a duplicate id or an unknown dependency")
        done[node["id"]] = node
    return [*done.values()]


# endregion
# region order
def order_nodes(nodes: list[Node]) -> dict[str, object]:
    try:
        # YOUR CODE: sort the nodes.
        return {"order": [node["id"] for node in stand_in_sort(nodes)]}
    except ValueError:
        return {"refused": True}


# endregion
# region plan
class PlanStep(Node):
    tool: str
    arguments: dict[str, object]


def dispatch(tool: str, arguments: dict[str, object]) -> str:
    raise NotImplementedError("dagcheck puts its own tools in place of this function")


def execute_plan(plan: list[PlanStep]) -> dict[str, object]:
    # YOUR CODE: run the plan, and call each tool through dispatch. Refuse a plan with a ValueError.
    results: dict[str, dict[str, object]] = {}
    outputs: dict[str, object] = {}
    for step in stand_in_sort(plan):
        if any(results[on]["status"] != "ok" for on in step["depends_on"]):
            results[step["id"]] = {"status": "skipped", "output": None}
            continue
        given = step["arguments"].items()
        output = dispatch(step["tool"], {k: outputs.get(v, v) if isinstance(v, str) else v for k, v in given})
        results[step["id"]] = {"status": "error" if output.startswith("error:") else "ok", "output": output}
        try:
            outputs["$" + step["id"]] = json.loads(output)
        except ValueError:
            outputs["$" + step["id"]] = output
    return {"order": [*results], "results": results}


# endregion
# region graph
class Run(TypedDict):
    """Your claims add fields: to the run, such as targets and changed, and to steps, such as join and templates."""

    steps: list[Node]


def run_graph(run: Run, run_step: Callable[[str, dict[str, object]], dict[str, object]]) -> dict[str, object]:
    # YOUR CODE: run the steps, with run_step(id, inputs) as the work of each, in any thread or process.
    # It returns {"output": ...}, {"error": ...} or, if you claim skips, {"skipped": True}.
    try:
        steps = stand_in_sort(run["steps"])
    except ValueError:
        return {"refused": True}
    return {"ok": all("error" not in run_step(step["id"], {}) for step in steps)}


# endregion
# region tracker
TaskStatus = IntEnum("TaskStatus", "BLOCKED READY_TO_EXECUTE IN_PROGRESS SUCCEEDED FAILED")


@dataclass
class Task:
    task_id: int
    description: str
    dependency_ids: list[int]
    status: TaskStatus = TaskStatus.BLOCKED


class TodoList:
    # YOUR CODE: make an empty list, and pass each of the three public methods on to it.
    def __init__(self) -> None:
        self.tasks: dict[int, Task] = {}

    def add_task(self, description: str, dependency_ids: list[int] | None = None) -> Task:
        task = Task(len(self.tasks) + 1, description, [*dict.fromkeys(dependency_ids or [])])
        self._settle(task)  # Its KeyError for an unknown dependency is a refusal.
        self.tasks[task.task_id] = task
        return task

    def get_task(self, task_id: int) -> Task | None:
        return self.tasks.get(task_id)

    def change_task_status(self, task_id: int, status: TaskStatus) -> bool:
        task = self.tasks.get(task_id)
        if task is None or task.status >= min(status, TaskStatus.SUCCEEDED):
            return False
        task.status = status
        for other in self.tasks.values():
            if other.status == TaskStatus.BLOCKED:
                self._settle(other)
        return True

    def _settle(self, task: Task) -> None:
        statuses = {self.tasks[on].status for on in task.dependency_ids}
        if TaskStatus.FAILED in statuses:
            task.status = TaskStatus.FAILED
        elif statuses <= {TaskStatus.SUCCEEDED}:
            task.status = TaskStatus.READY_TO_EXECUTE


# endregion
# region board
# An id of the form that add returns, which no task ever has. It takes the place of None in depends_on or on.
UNKNOWN_ID = "t-unknown"


class Board:
    # YOUR CODE: make an empty board, and pass each method on to it. To refuse a call, return {"refused": True}.
    def __init__(self) -> None:
        self.states: dict[str, str] = {}
        self.dependencies: dict[str, list[str]] = {}

    def add(self, title: str, depends_on: list[str | None], parent: str | None = None) -> object:
        """Returns the new task's id. There is a parent only if you claim subtasks."""
        ids = [UNKNOWN_ID if on is None else on for on in depends_on]
        if not self.states.keys() >= {*ids}:
            return {"refused": True}
        self.states[title], self.dependencies[title] = "open", ids
        return title

    def set(self, id: str, state: str) -> None:
        self.states[id] = state

    def ready(self) -> list[str]:
        waiting = [id for id, state in self.states.items() if state == "open"]
        return [id for id in waiting if all(self.states[on] == "done" for on in self.dependencies[id])]


# endregion
