"""The profile `tracker`, on a class `TodoList`."""

from __future__ import annotations

import inspect
from collections.abc import Iterable
from contextlib import suppress
from types import ModuleType
from typing import Protocol, TypedDict, cast

from .calls import call
from .connection import Json, Methods, refusal
from .interface import Unfit, class_with, names_of
from .tasks import Task, Tasks, id_of, ids_in

_REQUIRED = ["add_task", "get_task", "change_task_status"]

# The method that each capability needs, under any of these names.
_OPTIONAL = {
    "render": ["render_for_llm"],
    "retry": ["retry_task", "retry"],
    "causes": ["failure_causes", "causes"],
    "edges": ["add_dependency"],
    "queue": ["next_ready"],
}

# The parameter of add_task that a capability needs.
_PARAMETERS = {"queue": "priority", "subtasks": "parent_id"}

# The published interface has no other capability, so a sound method for one may have rules that are not the spec's.
_PUBLISHED = ["render"]


class _TodoList(Protocol):
    @classmethod
    def open(cls, path: str, /) -> object: ...
    def add_task(self, *args: object, **keywords: object) -> object: ...
    def get_task(self, task_id: int, /) -> object: ...
    def change_task_status(self, task_id: int, status: object, /) -> object: ...


class _Add(TypedDict, total=False):
    description: str
    depends_on: list[int]
    priority: int
    parent: int


def _id_or_none(task: object) -> int | None:
    return task if task is None or isinstance(task, int) else id_of(task)


class Tracker:
    def __init__(self, defined: object, modules: list[ModuleType]) -> None:
        todo_list = self._class = cast("type[_TodoList]", class_with(defined, "TodoList", _REQUIRED))
        self._is_stored = False
        self._tasks = Tasks(todo_list, modules)
        self._add_parameters = inspect.signature(todo_list.add_task).parameters
        self._method_for = {
            capability: name
            for capability, names in _OPTIONAL.items()
            for name in reversed(names)
            if callable(getattr(todo_list, name, None))
        }

    def describe(self) -> Json:
        self._try_a_task()
        needs = {
            capability: f"the method TodoList.{names[0]}"
            for capability, names in _OPTIONAL.items()
            if capability not in self._method_for
        }
        for capability, parameter in _PARAMETERS.items():
            if parameter not in self._add_parameters:
                needs.setdefault(capability, f"the parameter {parameter} of TodoList.add_task")
        if not (hasattr(self._class, "open") and hasattr(self._class, "list_tasks")):
            needs["durable"] = "the class method TodoList.open(path) and the method TodoList.list_tasks"
        if "queue" not in needs and not hasattr(self._class, "claim_next"):
            needs["shared"] = "the method TodoList.claim_next, since two calls are not atomic"
        found = [capability for capability in {**_OPTIONAL, **_PARAMETERS} if capability not in needs]
        unpublished = [capability for capability in found if capability not in _PUBLISHED]
        methods = [names[0] for capability, names in _OPTIONAL.items() if capability not in self._method_for]
        names = [
            names_of("TodoList", self._class, methods),
            {"owner": "TodoList.add_task", "has": [*self._add_parameters], "wanted": [*_PARAMETERS.values()]},
        ]
        return {"capabilities": found, "unpublished": unpublished, "needs": needs, "names": names}

    def _try_a_task(self) -> None:
        """A fault that this meets is left for the suite to report."""
        try:
            task = call(self._class().add_task, "a")
            if task is not None:
                self._tasks.expect_readable(task)
        except Unfit:
            raise
        except (Exception, SystemExit):
            pass

    def methods(self) -> Methods:
        return {
            "tracker.new": self._new,
            "tracker.open": self._open,
            "tracker.add": self._add,
            "tracker.get": lambda params: {"task": self._get(params["id"])},
            "tracker.list": self._list,
            "tracker.change": lambda params: {"changed": self._change(params["id"], params["status"])},
            "tracker.render": lambda _: {"text": self._call("render")},
            "tracker.retry": lambda params: {"changed": self._call("retry", params["id"])},
            "tracker.causes": lambda params: {"causes": ids_in(self._call("causes", params["id"]))},
            "tracker.link": self._link,
            "tracker.next": lambda _: {"id": _id_or_none(self._call("queue"))},
            "tracker.claim": self._claim,
        }

    def _call(self, capability: str, *args: object) -> object:
        return self._call_method(self._method_for[capability], *args)

    def _call_method(self, name: str, *args: object) -> object:
        return call(getattr(self._todo, name), *args)

    def _release(self) -> None:
        was_stored, self._is_stored = self._is_stored, False
        if was_stored and hasattr(self._todo, "close"):
            self._call_method("close")
        self._adds = 0
        self._ids: set[int] = set()

    def _new(self, _: Json) -> Json:
        self._release()
        self._todo = self._class()
        return {}

    def _open(self, params: Json) -> Json:
        self._release()
        self._todo = cast(_TodoList, call(self._class.open, params["path"]))
        self._is_stored = True
        if not self._tasks.is_declared:  # A status may be changed before any task has shown what they are.
            self._try_a_task()
        return {}

    def _add(self, params: _Add) -> Json:
        args: list[object] = [params["description"]]
        optional = {"priority": params.get("priority"), "parent_id": params.get("parent")}
        keywords: Json = {name: value for name, value in optional.items() if value is not None}
        self._adds += 1
        # A caller may leave out an empty list or give it, so the two take turns.
        if params["depends_on"] or self._adds % 2 == 0:
            if "dependency_ids" in self._add_parameters:
                keywords["dependency_ids"] = params["depends_on"]
            else:
                args.append(params["depends_on"])
        try:
            added = call(self._todo.add_task, *args, **keywords)
        except UnicodeError:
            raise
        except (KeyError, ValueError) as error:
            return refusal(error)
        task = self._tasks.encode(added)
        self._ids.add(task["id"])
        return {"task": task}

    def _get(self, task_id: int) -> Task | None:
        task = call(self._todo.get_task, task_id)
        return None if task is None else self._tasks.encode(task)

    def _list(self, _: Json) -> Json:
        if self._is_stored:
            listed = map(self._tasks.encode, cast("Iterable[object]", self._call_method("list_tasks")))
            return {"tasks": sorted(listed, key=lambda task: task["id"])}
        # A list in memory needs no list_tasks, so this gets each task.
        tasks = {task_id: self._get(task_id) for task_id in self._ids}
        # A refused add or an earlier list may have left a task behind. What else get_task does with an unknown id
        # is for `tracker.get` to show.
        for task_id in set(range(1, self._adds + 2)) - self._ids:
            with suppress(Exception):
                stray = self._get(task_id)
                if stray and stray["id"] == task_id:
                    tasks[task_id] = stray
        return {"tasks": [tasks[task_id] for task_id in sorted(tasks) if tasks[task_id]]}

    def _change(self, task_id: int, status: str) -> object:
        return call(self._todo.change_task_status, task_id, self._tasks.status_named(status))

    def _link(self, params: dict[str, int]) -> Json:
        task_id = params["id"]
        before = self._get(task_id)
        try:
            outcome = self._call("edges", task_id, params["on"])
        except (KeyError, ValueError):
            outcome = False
        if isinstance(outcome, bool):
            return {"changed": outcome}
        if not outcome:
            return {"changed": self._get(task_id) != before}
        # A path may end where it began, and begin anywhere.
        path = ids_in(outcome)
        cycle = path[:-1] if len(path) > 1 and path[0] == path[-1] else path
        start = cycle.index(task_id) if task_id in cycle else 0
        return {"changed": False, "cycle": cycle[start:] + cycle[:start]}

    def _claim(self, _: Json) -> Json:
        if self._is_stored and hasattr(self._todo, "claim_next"):
            return {"id": _id_or_none(self._call_method("claim_next"))}
        task_id = _id_or_none(self._call("queue"))
        if task_id is not None:
            self._change(task_id, "IN_PROGRESS")
        return {"id": task_id}
