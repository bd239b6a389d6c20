"""Reads a module's tasks and statuses, whichever types it has for them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from enum import Enum
from types import ModuleType
from typing import TypedDict, cast

from .interface import Unfit

STATUSES = ["BLOCKED", "READY_TO_EXECUTE", "IN_PROGRESS", "SUCCEEDED", "FAILED"]
_ABSENT = object()


class Task(TypedDict):
    """The types are those of a correct module. Any other value is passed on, for the suite to report."""

    id: int
    description: object
    status: object
    depends_on: list[int]


class Unreadable(TypeError):
    """A task lacks a field."""


def _field(task: object, *names: str) -> object:
    for name in names:
        value = task.get(name, _ABSENT) if isinstance(task, Mapping) else getattr(task, name, _ABSENT)
        if value is not _ABSENT:
            return value
    raise Unreadable(f"expected a task with {' or '.join(names)}, got {task!r}")


def id_of(task: object) -> int:
    return cast(int, _field(task, "task_id", "id"))


def ids_in(ids: object) -> list[int]:
    return list(cast("Iterable[int]", ids))


def _declared_statuses(todo_list: type, modules: list[ModuleType]) -> list[object] | None:
    """The five statuses, from the first enum, class or module that names them all."""
    owners = [todo_list, *modules]
    published = [vars(owner)["TaskStatus"] for owner in owners if "TaskStatus" in vars(owner)]
    classes = [value for owner in owners for value in vars(owner).values() if isinstance(value, type)]
    for holder in [*published, *classes, *owners]:
        if all(hasattr(holder, name) for name in STATUSES):
            return [getattr(holder, name) for name in STATUSES]
    for holder in published:
        if isinstance(holder, type) and issubclass(holder, Enum):
            raise Unfit(f"has a TaskStatus without {', '.join(n for n in STATUSES if not hasattr(holder, n))}")
    return None


class Tasks:
    def __init__(self, todo_list: type, modules: list[ModuleType]) -> None:
        declared = _declared_statuses(todo_list, modules)
        self.is_declared = declared is not None
        self._statuses: list[object] = declared or [*STATUSES]

    def status_named(self, name: str) -> object:
        return self._statuses[STATUSES.index(name)]

    def expect_readable(self, task: object) -> None:
        """Other names for a task's fields or statuses are no fault, but they leave nothing to check."""
        try:
            status = self.encode(task)["status"]
        except Unreadable as error:
            raise Unfit(f"has tasks that cannot be read: {error}") from None
        if not self.is_declared and status not in STATUSES:
            raise Unfit(f"has the status {status!r}, which is none of {', '.join(STATUSES)}")

    def encode(self, task: object) -> Task:
        return {
            "id": id_of(task),
            "description": _field(task, "description"),
            "status": self._name_of(_field(task, "status")),
            "depends_on": ids_in(_field(task, "dependency_ids", "depends_on", "dependencies", "deps")),
        }

    def _name_of(self, status: object) -> object:
        # Where nothing names the statuses, the tasks show whether they are the names or the numbers 1 to 5.
        if not self.is_declared and isinstance(status, int):
            self._statuses = [1, 2, 3, 4, 5]
        return STATUSES[self._statuses.index(status)] if status in self._statuses else status
