"""A tracker in SQLite. Each call is one transaction, and the rules are applied until none applies."""

from __future__ import annotations

import json
import os
import random
import sqlite3
from typing import TypedDict

from messages import Message

STATUSES = BLOCKED, READY, STARTED, SUCCEEDED, FAILED = (
    "BLOCKED",
    "READY_TO_EXECUTE",
    "IN_PROGRESS",
    "SUCCEEDED",
    "FAILED",
)


class Task(TypedDict):
    id: int
    description: str
    status: str
    depends_on: list[int]
    priority: int
    subtasks: list[int]
    by_hand: bool


class Tracker:
    def __init__(self, claims: list[str], dice: random.Random) -> None:
        self.claims = claims
        self.dice = dice
        self.db = sqlite3.connect(":memory:")
        self.tasks: dict[int, Task] = {}
        self.next_id = 1
        self.version = 0

    def call(self, method: str, params: Message) -> Message:
        if method in ("new", "open"):
            self.db.close()
            path = os.path.join(str(params["path"]), "list.db") if method == "open" else ":memory:"
            self.db = sqlite3.connect(path, isolation_level=None, timeout=60)
            self.db.execute("PRAGMA synchronous = OFF")
            self.db.execute("CREATE TABLE IF NOT EXISTS list (version INTEGER PRIMARY KEY, state TEXT)")
            self.tasks, self.next_id, self.version = {}, 1, 0
            return {}
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            for version, state in self.db.execute("SELECT * FROM list WHERE version > ?", [self.version]):
                self.version = version
                self.next_id, tasks = json.loads(state)
                self.tasks = {task["id"]: task for task in tasks}
            result: Message = getattr(self, method)(**params)
            if method in ("add", "change", "retry", "link", "claim"):
                self.settle()
                self.version += 1
                self.db.execute("DELETE FROM list")
                state = json.dumps([self.next_id, list(self.tasks.values())])
                self.db.execute("INSERT INTO list VALUES (?, ?)", [self.version, state])
            return result

    def below(self, task: Task) -> list[Task]:
        return [self.tasks[other] for other in task["depends_on"] + task["subtasks"]]

    def due(self, task: Task) -> str | None:
        status = task["status"]
        seen = {other["status"] for other in self.below(task)}
        if status == STARTED and task["subtasks"]:
            seen = {self.tasks[other]["status"] for other in task["subtasks"]}
        elif status != BLOCKED:
            return BLOCKED if status == FAILED and not task["by_hand"] and FAILED not in seen else None
        if seen <= {SUCCEEDED}:
            return SUCCEEDED if task["subtasks"] else READY
        return FAILED if FAILED in seen else None

    def settle(self) -> None:
        moved = True
        while moved:
            moved = False
            for task in self.tasks.values():
                if status := self.due(task):
                    task["status"], moved = status, True

    def path(self, start: int, end: int) -> list[int] | None:
        stack, seen = [[start]], {start}
        while stack:
            path = stack.pop()
            if path[-1] == end:
                return path
            onward = {other["id"] for other in self.below(self.tasks[path[-1]])} - seen
            seen |= onward
            stack += [[*path, other] for other in onward]
        return None

    def add(self, description: str, depends_on: list[int], priority: int = 0, parent: int | None = None) -> Message:
        named = depends_on if parent is None else [*depends_on, parent]
        if any(other not in self.tasks for other in named) or (
            parent is not None
            and (
                self.tasks[parent]["status"] in (SUCCEEDED, FAILED)
                or any(self.path(other, parent) for other in depends_on)
            )
        ):
            self.next_id += self.dice.randrange(2)
            return {"refused": True, "task": None}
        task: Task = {
            "id": self.next_id,
            "description": description,
            "status": BLOCKED,
            "depends_on": list(dict.fromkeys(depends_on)),
            "priority": priority,
            "subtasks": [],
            "by_hand": False,
        }
        self.tasks[self.next_id] = task
        self.next_id += 1
        if parent is not None:
            self.tasks[parent]["subtasks"].append(task["id"])
            if self.tasks[parent]["status"] == READY:
                self.tasks[parent]["status"] = BLOCKED
        return {"task": task, "refused": False}

    def get(self, id: int) -> Message:
        return {"task": self.tasks.get(id)}

    def change(self, id: int, status: str) -> Message:
        task = self.tasks.get(id)
        if not task or task["status"] == SUCCEEDED or STATUSES.index(status) <= STATUSES.index(task["status"]):
            return {"changed": False}
        if status != FAILED and (task["subtasks"] or (task["status"] == BLOCKED and "forced" not in self.claims)):
            return {"changed": False}
        task["status"], task["by_hand"] = status, status == FAILED
        return {"changed": True}

    def retry(self, id: int) -> Message:
        task = self.tasks.get(id)
        if not task or task["status"] != FAILED or any(other["status"] == FAILED for other in self.below(task)):
            return {"changed": False}
        task["status"], task["by_hand"] = BLOCKED, False
        return {"changed": True}

    def causes(self, id: int) -> Message:
        causes: set[int] = set()
        front = {id} & self.tasks.keys()
        while front:
            failed = [self.tasks[other] for other in front if self.tasks[other]["status"] == FAILED]
            causes |= {task["id"] for task in failed if task["by_hand"]}
            front = {other["id"] for task in failed if not task["by_hand"] for other in self.below(task)}
        return {"causes": sorted(causes)}

    def link(self, id: int, on: int) -> Message:
        task = self.tasks.get(id)
        if not task or on not in self.tasks:
            return {"changed": False, "cycle": None}
        if path := self.path(on, id):
            return {"changed": False, "cycle": [id, *path[:-1]]}
        if on in task["depends_on"] or task["status"] not in (BLOCKED, READY):
            return {"changed": False}
        task["depends_on"].append(on)
        if self.tasks[on]["status"] != SUCCEEDED:
            task["status"] = BLOCKED
        return {"changed": True, "cycle": None}

    def next(self) -> dict[str, int | None]:
        ready = [(task["priority"], task["id"]) for task in self.tasks.values() if task["status"] == READY]
        return {"id": min(ready)[1] if ready else None}

    def claim(self) -> dict[str, int | None]:
        chosen = self.next()
        if chosen["id"]:
            self.tasks[chosen["id"]]["status"] = STARTED
        return chosen

    def render(self) -> Message:
        statuses = [task["status"] for task in self.tasks.values()]
        counts = [f"{status}={statuses.count(status)}" for status in STATUSES if status in statuses]
        rows = [[" ".join([f"# tasks={len(statuses)}", *counts])], ["id", "status", "depends_on", "description"]]
        for task in self.tasks.values():
            needs = ",".join(map(str, task["depends_on"])) or "-"
            rows.append([str(task["id"]), task["status"], needs, json.dumps(task["description"])])
        return {"text": "\n".join(map("\t".join, rows))}

    def list(self) -> Message:
        return {"tasks": [*self.tasks.values()]}
