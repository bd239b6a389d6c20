"""The benchmark's Python baseline: an event-driven tracker on dicts and lists, as an adapter."""

from __future__ import annotations

import json
import sys
import time
from collections import Counter

STATUSES = ["BLOCKED", "READY_TO_EXECUTE", "IN_PROGRESS", "SUCCEEDED", "FAILED"]


class Entry:
    def __init__(self, number: int, text: str, needs: list[Entry]) -> None:
        self.number = number
        self.text = text
        self.needs = needs
        self.needed_by: list[Entry] = []
        self.waiting_for = sum(need.status != "SUCCEEDED" for need in needs)
        self.status: str = "BLOCKED" if self.waiting_for else "READY_TO_EXECUTE"
        if any(need.status == "FAILED" for need in needs):
            self.status = "FAILED"

    def on_wire(self) -> dict[str, object]:
        needs = [need.number for need in self.needs]
        return {"id": self.number, "description": self.text, "status": self.status, "depends_on": needs}


class Tracker:
    """Each method but `insert` is the request of the same name, and returns its result."""

    def __init__(self) -> None:
        self.entries: dict[int, Entry] = {}

    def new(self) -> dict[str, object]:
        self.entries = {}
        return {}

    def insert(self, description: str, depends_on: list[int]) -> Entry:
        needs = [self.entries[number] for number in dict.fromkeys(depends_on)]
        entry = Entry(len(self.entries) + 1, description, needs)
        self.entries[entry.number] = entry
        for need in needs:
            need.needed_by.append(entry)
        return entry

    def add(self, description: str, depends_on: list[int]) -> dict[str, object]:
        try:
            return {"task": self.insert(description, depends_on).on_wire()}
        except KeyError:
            return {"refused": True, "reason": "unknown"}

    def get(self, id: int) -> dict[str, object]:
        return {"task": self.entries[id].on_wire() if id in self.entries else None}

    def list(self) -> dict[str, object]:
        return {"tasks": [entry.on_wire() for entry in self.entries.values()]}

    def change(self, id: int, status: str) -> dict[str, object]:
        entry = self.entries.get(id)
        if not entry or entry.status == "SUCCEEDED" or STATUSES.index(status) <= STATUSES.index(entry.status):
            return {"changed": False}
        entry.status = status
        if status == "SUCCEEDED":
            for waiter in entry.needed_by:
                waiter.waiting_for -= 1
                if not waiter.waiting_for and waiter.status == "BLOCKED":
                    waiter.status = "READY_TO_EXECUTE"
        elif status == "FAILED":
            lost = [entry]
            for failed in lost:
                for waiter in failed.needed_by:
                    if waiter.status == "BLOCKED":
                        waiter.status = "FAILED"
                        lost.append(waiter)
        return {"changed": True}

    def render(self) -> dict[str, object]:
        tally = Counter(entry.status for entry in self.entries.values())
        text = [f"# tasks={len(self.entries)}", *(f" {name}={tally[name]}" for name in STATUSES if tally[name])]
        text.append("\nid\tstatus\tdepends_on\tdescription")
        for entry in self.entries.values():
            needs = ",".join(str(need.number) for need in entry.needs)
            text.append(f"\n{entry.number}\t{entry.status}\t{needs or '-'}\t{json.dumps(entry.text)}")
        return {"text": "".join(text)}


def serve() -> None:
    tracker = Tracker()
    hello = {"protocol": 1, "name": "dicts", "version": "1", "profiles": {"tracker": ["forced", "render", "scale"]}}
    spent = 0
    for line in sys.stdin.buffer:
        request = json.loads(line)
        profile, _, name = request["method"].partition(".")
        start = time.process_time_ns()
        if name:
            result = getattr(tracker, name)(**request["params"])
            spent += time.process_time_ns() - start
        else:
            result = hello if profile == "hello" else {"processor_ns": spent}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)


if __name__ == "__main__":
    serve()
