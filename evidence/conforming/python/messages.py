"""The types of what the harness sends."""

from __future__ import annotations

from typing import Callable, TypedDict

Message = dict[str, object]
Ask = Callable[[str, Message], Message]


class Node(TypedDict):
    id: str
    depends_on: list[str]


class PlanStep(Node):
    tool: str
    arguments: Message


class GraphStep(Node, total=False):
    input_map: Message
    attempts: int
    allow_failure: bool
    always: bool
    join: bool
    empty: bool
    templates: dict[str, list[str | dict[str, str]]]


class Graph(TypedDict, total=False):
    run: int
    steps: list[GraphStep]
    input: object
    concurrency: int
    targets: list[str]
    resumes: int
    changed: list[str]
    path: str
