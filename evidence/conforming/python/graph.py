"""The graph profile on a pool of real threads, with every capability."""

from __future__ import annotations

import json
import os
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import ClassVar

from messages import Ask, Graph, Message
from steps import sort_nodes

WORKERS = 8
pool = ThreadPoolExecutor(WORKERS)


def follow(found: object, parts: list[str]) -> object:
    """Raises LookupError for a missing path."""
    for part in parts:
        if isinstance(found, list) and re.fullmatch("0|[1-9][0-9]*", part):
            found = found[int(part)]
        elif isinstance(found, dict):
            found = found[part]
        else:
            raise LookupError(part)
    return found


class Run:
    """Without `continue` it answers at the first failure, and unless it fails fast its threads go on starting steps."""

    latest: ClassVar[Run | None] = None

    def __init__(self, params: Graph, order: list[str], claims: list[str], ask: Ask) -> None:
        self.params, self.claims, self.ask = params, claims, ask
        self.steps = {step["id"]: step for step in params["steps"]}
        needed = set(params.get("targets", order))
        for name in reversed(order):
            if name in needed:
                needed.update(self.steps[name]["depends_on"])
        self.file = os.path.join(params["path"], "results.json") if "path" in params else None
        self.results = self.earlier_results() if "resumes" in params else {}
        stale = set(params.get("changed", []))
        for name in order:
            if name in stale or not stale.isdisjoint(self.steps[name]["depends_on"]):
                stale.add(name)
                self.results.pop(name, None)
        self.passed_over: set[str] = set()
        self.waiting = [name for name in order if name in needed and name not in self.results]
        self.busy = 0
        self.failed = self.cancelled = False
        self.lock = threading.Lock()
        self.answer: Message | None = None
        self.answered = threading.Event()
        self.save()

    def earlier_results(self) -> dict[str, Message]:
        """What came after the answer was decided counts too, since a start can overtake that answer on the wire."""
        results: dict[str, Message] = {}
        if Run.latest:
            with Run.latest.lock:
                results = dict(Run.latest.results)
        elif self.file:
            with open(self.file, encoding="ascii") as stored:
                results = json.load(stored)
        return {name: result for name, result in results.items() if result["status"] == "ok"}

    def end_step(self, name: str, status: str, output: object = None) -> None:
        self.results[name] = {"status": status, "output": output}
        self.failed |= status == "error" and not self.steps[name].get("allow_failure")
        self.save()

    def save(self) -> None:
        if self.file and not self.answer:
            with open(f"{self.file}.new", "w", encoding="ascii") as stored:
                json.dump(self.results, stored)
            os.replace(f"{self.file}.new", self.file)

    def passes(self, name: str) -> bool:
        status = self.results[name]["status"]
        return status == "ok" or (status == "error" and bool(self.steps[name].get("allow_failure")))

    def resolve(self, value: object) -> object:
        if not (isinstance(value, str) and value.startswith("$")):
            return value
        name, *parts = value[1:].split(".")
        return follow(self.params["input"] if name == "input" else self.results[name]["output"], parts)

    def fill(self, parts: list[str | dict[str, str]]) -> str:
        """The literals need no escaping for `format`."""
        template = "".join(part if isinstance(part, str) else "{:s}" for part in parts)
        return template.format(*(self.results[part["output"]]["output"] for part in parts if isinstance(part, dict)))

    def consider(self, name: str) -> bool:
        """Ends or starts a waiting step if it can, and says whether it did."""
        step = self.steps[name]
        ended = [needed for needed in step["depends_on"] if needed in self.results]
        gone = [needed in self.passed_over for needed in step["depends_on"]]
        if not step.get("always"):
            if all(gone) if step.get("join") else any(gone):
                self.passed_over.add(name)
            if name in self.passed_over or not all(self.passes(on) or on in self.passed_over for on in ended):
                self.end_step(name, "skipped")
                return True
        if len(ended) < len(step["depends_on"]) or self.busy >= self.params.get("concurrency", WORKERS):
            return False
        if step.get("empty"):
            self.end_step(name, "ok", "nothing to do")
            return True
        try:
            inputs = {key: self.resolve(value) for key, value in step.get("input_map", {}).items()}
        except LookupError as error:
            self.end_step(name, "error", repr(error))
            return True
        inputs.update({key: self.fill(parts) for key, parts in step.get("templates", {}).items()})
        self.busy += 1
        pool.submit(self.work, name, inputs)
        return True

    def schedule(self) -> None:
        if not (self.cancelled or (self.failed and "fail-fast" in self.claims)):
            self.waiting = [name for name in self.waiting if not self.consider(name)]
        if not self.answer and (self.busy == 0 or (self.failed and "continue" not in self.claims)):
            self.answer = {"ok": not (self.failed or self.cancelled), "results": dict(self.results)}
            self.answered.set()

    def work(self, name: str, inputs: Message) -> None:
        for _ in range(self.steps[name].get("attempts", 1)):
            reply = self.ask("step.run", {"run": self.params["run"], "id": name, "inputs": inputs})
            if not reply.get("error"):
                break
        with self.lock:
            status = "error" if reply.get("error") else "skipped" if reply.get("skipped") else "ok"
            if status == "skipped":
                self.passed_over.add(name)
            self.end_step(name, status, reply.get("output"))
            self.busy -= 1
            self.schedule()


def run_graph(params: Graph, claims: list[str], ask: Ask) -> Message:
    answer = sort_nodes(params["steps"], stable=False)
    if answer["refused"]:
        return dict(answer)
    run = Run.latest = Run(params, answer["order"] or [], claims, ask)
    with run.lock:
        run.schedule()
    run.answered.wait()
    assert run.answer
    return run.answer


def cancel_graph(params: Graph) -> Message:
    run = Run.latest
    assert run and run.params["run"] == params["run"]
    with run.lock:
        run.cancelled = True
    return {}
